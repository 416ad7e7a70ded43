"""Cross each context of a decision with the query features of its tier: "after `t`" with "plural"."""

from collections.abc import Hashable, Sequence
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from reinflect.learner.proposers.loglinear.contexts import Contexts
from reinflect.learner.proposers.loglinear.query_features import PLAIN, Bundle
from reinflect.learner.text.numbering import Floats, Ints, Numbering, spread

FEATURE_BITS = 24
"""A crossed feature's key is its context's number, and then its query feature's in so many bits."""


class Crossing:
    """Makes the rows of a sparse matrix, with a column for each crossed feature that training has."""

    def __init__(self) -> None:
        self.learning = True
        self._tiers = np.empty(0, int)
        self._contexts: list[list[dict[Hashable, int]]] = []
        self.keys = np.empty(0, int)

    def number(self, tiers: Contexts, side: int) -> list[int]:
        """The numbers of a decision's contexts, each among its own kind and side, or -1 for a new one."""
        if not self._contexts and self.learning:
            self._tiers = np.repeat(np.arange(len(tiers)), [len(tier) for tier in tiers])
            self._contexts = [[Numbering() for _ in self._tiers] for _ in range(2)]
        if self.learning:
            return list(map(Numbering.__getitem__, self._contexts[side], chain(*tiers)))
        return list(map(dict.get, self._contexts[side], chain(*tiers), repeat(-1)))

    def learn(
        self, numbers: Ints, sides: Ints, bundles: Sequence[Sequence[Bundle]], paradigms: Ints
    ) -> sparse.csr_array:
        contexts = self._contexts_of(numbers, sides)
        ends = np.arange(0, contexts.size + 1, len(self._tiers))
        # Crossing a context that one paradigm alone has would only memorise that paradigm.
        self._crossed = (
            spread(sparse.csr_array((np.ones(contexts.size), contexts.ravel(), ends)), paradigms) > 1
        )
        keys, strengths, ends = self._cross(contexts, bundles)
        self.keys, columns = np.unique(keys, return_inverse=True)
        self.learning = False
        return sparse.csr_array((strengths, columns, ends), (len(numbers), len(self.keys)))

    def matrix(self, numbers: Ints, sides: Ints, bundles: Sequence[Sequence[Bundle]]) -> sparse.csr_array:
        keys, strengths, ends = self._cross(self._contexts_of(numbers, sides), bundles)
        columns = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        known = np.flatnonzero(self.keys[columns] == keys)
        shape = len(numbers), len(self.keys)
        return sparse.csr_array((strengths[known], columns[known], np.searchsorted(known, ends)), shape)

    def _contexts_of(self, numbers: Ints, sides: Ints) -> Ints:
        """Numbers that differ across kinds and sides. A new context's is negative."""
        if self.learning:
            sizes = np.array([[len(kind) for kind in side] for side in self._contexts])
            self._offsets = (np.cumsum(sizes) - sizes.ravel()).reshape(sizes.shape)
        return np.where(numbers < 0, -1, numbers + self._offsets[sides])

    def _cross(self, contexts: Ints, bundles: Sequence[Sequence[Bundle]]) -> tuple[Ints, Floats, Ints]:
        distinct = {id(tiers): tiers for tiers in bundles}
        first = dict(zip(distinct, range(0, len(distinct) * len(bundles[0]), len(bundles[0])), strict=True))
        pool = list(chain(*distinct.values()))
        lengths = np.array([len(bundle.numbers) for bundle in pool])
        tiers = np.where(self._crossed[contexts], self._tiers, PLAIN)
        owners = (np.array([first[id(each)] for each in bundles])[:, None] + tiers).ravel()
        counts = lengths[owners] * (contexts.ravel() >= 0)
        ends = np.concatenate([[0], np.cumsum(counts)])
        cells = np.arange(ends[-1]) + np.repeat((np.cumsum(lengths) - lengths)[owners] - ends[:-1], counts)
        features, strengths = (np.concatenate(arrays)[cells] for arrays in zip(*pool, strict=True))
        return (
            np.repeat(contexts.ravel() << FEATURE_BITS, counts) + features,
            strengths,
            ends[:: len(self._tiers)],
        )
