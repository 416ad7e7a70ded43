"""Weigh the verdicts on a pool's candidates into probabilities."""

import csv
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reinflect.learner.grammar import Pool

WEIGHTS = Path(__file__).with_name("ranking_weights.tsv")
"""A weight for each verdict, the same for every language. `benchmarks/fit_ranking.py` writes it."""
RANKINGS = "edited", "regenerated"
DOUBT = "in the pool"

Numbers = NDArray[np.float64]
Weights = dict[str, dict[str, float]]


@cache
def default_weights() -> Weights:
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return {column: {row["verdict"]: float(row[column]) for row in rows} for column in (*RANKINGS, DOUBT)}


def shares(pool: Pool, weights: Weights) -> Numbers:
    """Each candidate's probability, supposing that one of them is right."""
    chosen = weights[RANKINGS[pool.regenerated]]
    scores = np.sum(
        [chosen.get(name, 0) * np.asarray(verdict) for name, verdict in pool.verdicts.items()], axis=0
    )
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def signs(pool: Pool, found: Numbers) -> dict[str, float]:
    """What tells whether any candidate is right: the verdicts on the best one, and how clear its lead is."""
    best = int(found.argmax())
    verdicts = {name: float(np.asarray(verdict)[best]) for name, verdict in pool.verdicts.items()}
    return verdicts | {"always": 1, "regenerated": pool.regenerated, "lead": float(found[best])}


def probabilities(pool: Pool, weights: Weights) -> Numbers:
    """Each candidate's chance of being right. They add up to less than 1: all may be wrong."""
    found = shares(pool, weights)
    odds = sum(weights[DOUBT].get(name, 0) * sign for name, sign in signs(pool, found).items())
    return found / (1 + np.exp(-np.clip(odds, -30, 30)))
