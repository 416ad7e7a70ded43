"""Count the n-grams that one sentence shares with each of many, in one pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Units = str | tuple[str, ...]
"""A sentence as characters or as words."""


class Overlap(NamedTuple):
    """N-gram counts, with a row for each order and a column for each indexed sentence."""

    shared: NDArray[np.int64]
    indexed: NDArray[np.int64]
    query: NDArray[np.int64]


class NgramIndex:
    """An inverted index of n-grams.

    The second "la" of a sentence is a different key from the first, so that the number of keys two
    sentences share is the clipped count that BLEU and chrF ask for.
    """

    def __init__(self, sentences: Sequence[Units], orders: int) -> None:
        self._orders = orders
        self._totals = self._count(sentences)
        cells: dict[tuple[Units, int], list[int]] = defaultdict(list)
        for column, sentence in enumerate(sentences):
            for key in self._keys(sentence):
                cells[key].append((len(key[0]) - 1) * len(sentences) + column)
        self._cells = {key: np.array(found) for key, found in cells.items()}

    def overlap(self, query: Units) -> Overlap:
        found = [self._cells[key] for key in self._keys(query) if key in self._cells]
        shared = np.bincount(np.concatenate([np.empty(0, int), *found]), minlength=self._totals.size)
        return Overlap(shared.reshape(self._totals.shape), self._totals, self._count([query]))

    def _count(self, sentences: Sequence[Units]) -> NDArray[np.int64]:
        lengths = np.array([len(sentence) for sentence in sentences], dtype=np.int64)
        return np.maximum(lengths - np.arange(self._orders)[:, None], 0)

    def _keys(self, sentence: Units) -> Iterator[tuple[Units, int]]:
        seen: dict[Units, int] = {}
        for order in range(1, self._orders + 1):
            for start in range(len(sentence) - order + 1):
                ngram = sentence[start : start + order]
                seen[ngram] = occurrence = seen.get(ngram, 0) + 1
                yield ngram, occurrence
