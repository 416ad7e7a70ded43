"""Recognise a change from its effect: guess the tags from what a pair gained and lost."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from reinflect.learner.numbering import Floats, Numbering, spread
from reinflect.learner.pairs import Pair, Tags, Words, value_parts

PENALTY = 3.0
ROUNDS = 25


def _signs(change: Tags) -> list[Hashable]:
    return [sign for c, v in change for sign in [(c, v), *[c] * bool(c), *((c, p, 0) for p in value_parts(v))]]


@lru_cache(maxsize=1 << 16)
def _runs(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return (padded, *(padded[start : start + size] for size in range(2, 5) for start in range(len(padded) - size + 1)))


class Recogniser:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._cues, self._signs = Numbering(), Numbering()
        matrix = self._matrix([(p.source, p.target) for p in pairs], True)
        spreads = spread(matrix, np.array([p.paradigm for p in pairs]))
        scale = sparse.diags_array(spreads / (spreads + 3))
        matrix = matrix @ scale
        cells = [(row, self._signs[sign]) for row, pair in enumerate(pairs) for sign in _signs(pair.change)]
        wanted = np.zeros((len(pairs), len(self._signs)), np.float32)
        wanted[tuple(zip(*cells, strict=True))] = 1
        self._usual = wanted.mean(axis=0)
        # Conjugate gradients, for all the signs at once.
        duals = np.zeros_like(wanted)
        residual = wanted - self._usual
        direction = residual.copy()
        for _ in range(ROUNDS):
            image = matrix @ (matrix.T @ direction) + PENALTY * direction
            size = (residual**2).sum(axis=0) + 1e-12
            step = size / ((direction * image).sum(axis=0) + 1e-12)
            duals += step * direction
            residual -= step * image
            direction = residual + (residual**2).sum(axis=0) / size * direction
        self._weights = np.ascontiguousarray(scale @ (matrix.T @ duals))

    def judge(self, query: Pair, candidates: Sequence[Words]) -> dict[str, Floats]:
        guessed = self._matrix([(query.source, words) for words in candidates], False) @ self._weights + self._usual
        wanted = np.zeros(len(self._signs), bool)
        wanted[[self._signs[sign] for sign in _signs(query.change) if sign in self._signs]] = True
        guessed = guessed.clip(0, 1)
        return {
            "change recognised": np.log(guessed[:, wanted] + 0.1).sum(axis=1),
            "change missed": ((1 - guessed[:, wanted]) ** 2).sum(axis=1),
            "other change": (guessed[:, ~wanted] ** 2).sum(axis=1),
        }

    def _matrix(self, pairs, learn):
        columns, ends = [], [0]
        for source, target in pairs:
            old, new = (dict.fromkeys(run for word in one if word not in other for run in _runs(word)) for one, other in ((source, target), (target, source)))
            cues = [*("+" + run for run in new if run not in old), *("-" + run for run in old if run not in new)]
            columns += [self._cues[cue] for cue in cues if learn or cue in self._cues]
            ends.append(len(columns))
        return sparse.csr_array((np.ones(len(columns), np.float32), np.array(columns, int), ends), (len(pairs), len(self._cues)))
