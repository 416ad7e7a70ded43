"""Recognise a change from its effect: guess the tags from what a sentence gained and lost."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from reinflect.learner.reranker.features import FeatureValues
from reinflect.learner.text.numbering import Floats, Numbering, indicators, spread
from reinflect.learner.text.pairs import Pair, Tags, Words, value_parts

PENALTY = 3.0
ROUNDS = 20


class Recogniser:
    """Ridge regression from runs of letters to tags. It needs no analysis, so it serves bare tags too.

    From `canto` to `no cantaba`, gaining `no` and `aba` suggests the negative and the imperfect. If only
    the negative was asked for, that candidate has made some other change as well.
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._effects, self._label_numbers = Numbering(), Numbering()
        rows = [[self._effects[effect] for effect in _effect(pair.source, pair.target)] for pair in pairs]
        matrix = indicators(rows, len(self._effects))
        cells = [
            (row, self._label_numbers[label])
            for row, pair in enumerate(pairs)
            for label in _labels(pair.change)
        ]
        wanted = np.zeros((len(pairs), len(self._label_numbers)), np.float32)
        wanted[tuple(zip(*cells, strict=True))] = 1
        self._usual = wanted.mean(axis=0)
        spreads = spread(matrix, np.array([pair.paradigm for pair in pairs]))
        trust = sparse.diags_array(spreads / (spreads + 3))
        self._weights = np.ascontiguousarray(trust @ _ridge(matrix @ trust, wanted - self._usual))

    def features_of(self, query: Pair, candidates: Sequence[Words]) -> FeatureValues:
        rows = [
            [self._effects[effect] for effect in _effect(query.source, words) if effect in self._effects]
            for words in candidates
        ]
        guessed = (indicators(rows, len(self._effects)) @ self._weights + self._usual).clip(0, 1)
        wanted = np.zeros(len(self._label_numbers), bool)
        wanted[
            [self._label_numbers[label] for label in _labels(query.change) if label in self._label_numbers]
        ] = True
        return {
            "change recognised": np.log(guessed[:, wanted] + 0.1).sum(axis=1),
            "other change": (guessed[:, ~wanted] ** 2).sum(axis=1),
        }


def _labels(change: Tags) -> list[Hashable]:
    """Each tag, its category, and the parts of its value."""
    parts = [(category, part, "part") for category, value in change for part in value_parts(value)]
    return [*change, *(category for category, _ in change if category), *parts]


def _effect(source: Words, target: Words) -> list[str]:
    old, new = (
        dict.fromkeys(run for word in one if word not in other for run in _runs(word))
        for one, other in ((source, target), (target, source))
    )
    return [*("+" + run for run in new if run not in old), *("-" + run for run in old if run not in new)]


@lru_cache(maxsize=1 << 16)
def _runs(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return padded, *(padded[start : start + n] for n in range(2, 5) for start in range(len(padded) - n + 1))


def _ridge(matrix: sparse.csr_array, wanted: Floats) -> Floats:
    """Preconditioned conjugate gradients. scipy's solvers take only one column at a time."""
    diagonal = (matrix * matrix).sum(axis=0)[:, None] + PENALTY
    residual = matrix.T @ wanted
    weights, direction = np.zeros_like(residual), residual / diagonal
    size = (residual * direction).sum(axis=0) + 1e-12
    for _ in range(ROUNDS):
        image = matrix.T @ (matrix @ direction) + PENALTY * direction
        step = size / ((direction * image).sum(axis=0) + 1e-12)
        weights += step * direction
        residual -= step * image
        scaled, before = residual / diagonal, size
        size = (residual * scaled).sum(axis=0) + 1e-12
        direction = scaled + size / before * direction
    return weights
