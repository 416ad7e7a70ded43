"""Weigh the features of an n-best list into probabilities."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reinflect.learner.reranker.features import FeatureValues

WEIGHTS = Path(__file__).with_name("weights.tsv")
"""The same for every language. `benchmarks/fit_reranker.py` writes it."""
ALWAYS, CONFIDENCE = "always", "confidence"

Numbers = NDArray[np.float64]
Weights = dict[str, dict[str, float]]
"""By feature: its weight `ALWAYS`, what each context adds to that, and its weight for the `CONFIDENCE`."""


class NBest(NamedTuple):
    features: FeatureValues
    context: dict[str, float]
    """What is known of the query and the file. It decides how far each feature is trusted."""


@cache
def default_weights() -> Weights:
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        rows = {row.pop("feature"): row for row in csv.DictReader(file, delimiter="\t")}
    return {name: {column: float(cell) for column, cell in row.items()} for name, row in rows.items()}


def shares(nbest: NBest, weights: Weights) -> Numbers:
    """Each candidate's probability, supposing that one of them is right."""
    context = {ALWAYS: 1.0, **nbest.context}
    trust = [sum(weights[name][key] * value for key, value in context.items()) for name in nbest.features]
    scores = np.array(trust) @ np.array(list(nbest.features.values()), float)
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def confidence_features(nbest: NBest, found: Numbers) -> dict[str, float]:
    """What tells whether any candidate is right: the best one's features, its lead, and the context."""
    best = int(found.argmax())
    features = {name: float(np.asarray(values)[best]) for name, values in nbest.features.items()}
    context = {f"context: {name}": value for name, value in nbest.context.items()}
    return features | context | {ALWAYS: 1, "lead": float(found[best])}


def probabilities(nbest: NBest, weights: Weights) -> Numbers:
    """Each candidate's probability of being right. They add up to less than 1: all may be wrong."""
    found = shares(nbest, weights)
    odds = sum(weights[name][CONFIDENCE] * value for name, value in confidence_features(nbest, found).items())
    return found / (1 + np.exp(-np.clip(odds, -30, 30)))
