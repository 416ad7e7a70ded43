"""Turn features into the numbers and sparse matrices that the learner's models work on."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Numbering(dict[Hashable, int]):
    """Numbers things by first appearance, so that nothing depends on their spelling or on hashing."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self)
        return number


def indicators(rows: list[list[int]], width: int) -> sparse.csr_array:
    """A matrix with ones in the columns that each row lists."""
    columns, ends = np.array([column for row in rows for column in row], int), np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), width))


def spread(matrix: sparse.csr_array, paradigms: Ints) -> Floats:
    """For each column, the number of paradigms whose rows have it."""
    rows = np.arange(len(paradigms))
    members = sparse.csr_array(
        (np.ones(len(rows), np.float32), (paradigms, rows)), (paradigms.max(initial=0) + 1, len(rows))
    )
    return np.bincount((members @ matrix).indices, minlength=matrix.shape[1]).astype(np.float32)
