"""Take rows with the query's change, and back off to its component changes when they are few."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from selection.similarity import SimilarityIndex

# Haley (2024), section 2.
SAME_CHANGE = 10
ENOUGH = 3
EACH_COMPONENT = 3
SHARING_A_COMPONENT = 8

_NO_ROWS = np.empty(0, int)


class Selector:
    """Picks exemplars from training rows, given as each row's source and feature changes.

    For `TYPE:NEG, PERSON:1_PL`, seen only once in training, it takes that row, then up to three rows
    for `TYPE:NEG` alone, three for `PERSON:1_PL` alone, and eight that hold either.
    """

    def __init__(self, sources: Sequence[str], changes: Sequence[Collection[str]]) -> None:
        # Queries come in paradigms, so the same source is soon asked about again.
        self._scores = lru_cache(maxsize=32)(SimilarityIndex(sources).scores)
        exactly: dict[frozenset[str], list[int]] = defaultdict(list)
        containing: dict[str, list[int]] = defaultdict(list)
        for row, change in enumerate(changes):
            exactly[frozenset(change)].append(row)
            for feature in set(change):
                containing[feature].append(row)
        self._exactly = {change: np.array(rows) for change, rows in exactly.items()}
        self._containing = {feature: np.array(rows) for feature, rows in containing.items()}

    def select(self, source: str, change: Sequence[str]) -> list[int]:
        """Row numbers in prompt order. The most similar source comes first, and ties keep file order."""
        scores = self._scores(source)
        free = np.ones(len(scores), bool)
        taken: list[int] = []

        def take(rows: NDArray[np.int64], most: int) -> None:
            rows = rows[free[rows]]
            if len(rows) > most:
                rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
            best = rows[np.argsort(-scores[rows], kind="stable")[:most]]
            free[best] = False
            taken.extend(best.tolist())

        take(self._exactly.get(frozenset(change), _NO_ROWS), SAME_CHANGE)
        if len(taken) >= ENOUGH:
            return taken
        sharing = np.zeros(len(scores), bool)
        for feature in change:
            containing = self._containing.get(feature, _NO_ROWS)
            sharing[containing] = True
            if (alone := self._exactly.get(frozenset([feature]))) is not None:
                take(alone, EACH_COMPONENT)
            else:
                take(containing, 1)
        take(np.flatnonzero(sharing), SHARING_A_COMPONENT)
        if not taken:
            take(np.arange(len(scores)), SHARING_A_COMPONENT)
        return taken
