"""Cross each context of a decision with the query features of its tier: "after `t`" with "plural"."""

from collections.abc import Hashable
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from reinflect.learner.proposers.loglinear.contexts import Contexts
from reinflect.learner.proposers.loglinear.query_features import PLAIN
from reinflect.learner.text.numbering import Ints, Numbering, spread


class Crossing:
    """Makes the rows of a sparse matrix, with a column for each crossed feature that training has."""

    def __init__(self) -> None:
        self.learning = True
        self._tiers = np.empty(0, int)
        self._contexts: list[list[dict[Hashable, int]]] = []
        self.columns = sparse.csr_array((0, 0))
        """By context and query feature, one more than their column. A new context has the last, empty row."""

    def number(self, tiers: Contexts, side: int) -> list[int]:
        """The numbers of a decision's contexts, each among its own kind and side, or -1 for a new one."""
        if not self._contexts and self.learning:
            self._tiers = np.repeat(np.arange(len(tiers)), [len(tier) for tier in tiers])
            self._contexts = [[Numbering() for _ in self._tiers] for _ in range(2)]
        if self.learning:
            return list(map(Numbering.__getitem__, self._contexts[side], chain(*tiers), strict=True))
        return list(map(dict.get, self._contexts[side], chain(*tiers), repeat(-1)))

    def learn(
        self, numbers: Ints, sides: Ints, bundles: Ints, pool: sparse.csr_array, paradigms: Ints
    ) -> None:
        contexts = self._contexts_of(numbers, sides)
        ends = np.arange(0, contexts.size + 1, len(self._tiers))
        # Crossing a context that one paradigm alone has would only memorise that paradigm.
        self._crossed = (
            spread(sparse.csr_array((np.ones(contexts.size), contexts.ravel(), ends)), paradigms) > 1
        )
        cells = contexts.ravel(), self._bundles_of(contexts, bundles)
        met = sparse.csr_array((np.ones(contexts.size, bool), cells), (len(self._crossed) + 1, pool.shape[0]))
        self.columns = (met @ pool.astype(bool)).sorted_indices()
        self.columns.data = np.arange(1, self.columns.nnz + 1, dtype=np.int32)
        self.learning = False

    def matrix(self, numbers: Ints, sides: Ints, bundles: Ints, pool: sparse.csr_array) -> sparse.csr_array:
        contexts = self._contexts_of(numbers, sides)
        cells = pool[self._bundles_of(contexts, bundles)]
        columns = self.columns[contexts.astype(np.int32).repeat(np.diff(cells.indptr)), cells.indices]
        known = np.flatnonzero(columns)
        ends = np.searchsorted(known, cells.indptr[:: len(self._tiers)]).astype(np.int32)
        return sparse.csr_array(
            (cells.data[known], columns[known] - 1, ends), (len(numbers), self.columns.nnz)
        )

    def _contexts_of(self, numbers: Ints, sides: Ints) -> Ints:
        """Numbers that differ across kinds and sides. A new context's is negative."""
        if self.learning:
            sizes = np.array([[len(kind) for kind in side] for side in self._contexts])
            self._offsets = (np.cumsum(sizes) - sizes.ravel()).reshape(sizes.shape)
        return np.where(numbers < 0, -1, numbers + self._offsets[sides])

    def _bundles_of(self, contexts: Ints, bundles: Ints) -> Ints:
        """For each of the contexts in turn, its row of the pool."""
        tiers = np.where(self._crossed[contexts] & (contexts >= 0), self._tiers, PLAIN)
        return np.take_along_axis(bundles, tiers, 1).ravel()
