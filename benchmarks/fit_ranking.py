"""Fit the ranker's weights, once for all languages, and write them into the package.

The candidates come from cross-validation on the fourteen training files. No dev row is read.
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.data_sets import DataSet, data_sets, splits
from reinflect import Example
from reinflect.learner.grammar import Pool
from reinflect.learner.model import Learner
from reinflect.learner.ranking import DOUBT, RANKINGS, WEIGHTS, Weights, shares, signs

FOLDS = 4
PENALTY = 5

Judged = tuple[Pool, np.ndarray]
"""A pool, and which of its candidates are right."""


def with_siblings(rest: list[Example], held: list[Example]) -> tuple[list[Example], list[Example]]:
    """Tell the learner two rows of every other source, as a speaker would."""
    by_source = defaultdict(list)
    for row in held:
        by_source[row.source].append(row)
    told = [
        rows[len(rows) * n // 3] for rows in list(by_source.values())[::2] if len(rows) > 4 for n in (1, 2)
    ]
    answers = {row.target for row in told}
    return rest + told, [row for row in held if row.target not in answers]


def judged_pools(data: DataSet) -> list[Judged]:
    found = []
    for split in splits(data.train(), FOLDS):
        rest, held = with_siblings(*split)
        learner = Learner(rest)
        for row, pool in zip(held, learner.pools([row.query for row in held], [()] * len(held)), strict=True):
            texts = [learner.orthography.write(words, row.source) for words in pool.candidates]
            found.append((pool, np.array([text == row.target for text in texts])))
    return found


def fit_rankings(judged: list[Judged], names: list[str]) -> Weights:
    """A conditional logit. The two rankings share their weights, and each may stray from the other."""
    judged = [(pool, right) for pool, right in judged if right.any()]
    sizes = [len(right) for _, right in judged]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    verdicts = np.hstack([[pool.verdicts.get(name, 0 * right) for name in names] for pool, right in judged]).T
    side = np.array([0.5 if pool.regenerated else -0.5 for pool, _ in judged])[owner, None]
    table, right = np.hstack([verdicts, side * verdicts]), np.concatenate([right for _, right in judged])

    def loss(weights):
        scores = table @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = table.T @ (odds / every[owner] - odds * right / good[owner])
        return PENALTY * weights @ weights / 2 - np.log(good / every).sum(), slope + PENALTY * weights

    shared, apart = np.split(minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x, 2)
    return {
        ranking: dict(zip(names, shared + sign * apart, strict=True))
        for ranking, sign in zip(RANKINGS, (-0.5, 0.5), strict=True)
    }


def fit_doubt(judged: list[Judged], weights: Weights) -> dict[str, float]:
    """Make the best candidate's probability the chance that it is right."""
    found = [shares(pool, weights) for pool, _ in judged]
    rows = [signs(pool, each) for (pool, _), each in zip(judged, found, strict=True)]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    lead = np.array([each.max() for each in found]) * 0.999
    right = np.array([right[each.argmax()] for (_, right), each in zip(judged, found, strict=True)])

    def loss(doubt):
        present = expit(table @ doubt)
        chance = present * lead + 1e-12
        slope = table.T @ (np.where(right, -1, chance / (1 - chance)) * (1 - present))
        return PENALTY * doubt @ doubt / 2 - np.log(
            np.where(right, chance, 1 - chance)
        ).sum(), slope + PENALTY * doubt

    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x, strict=True))


def write_weights(judged: list[Judged]) -> None:
    weights = fit_rankings(judged, list(dict.fromkeys(name for pool, _ in judged for name in pool.verdicts)))
    weights[DOUBT] = fit_doubt(judged, weights)
    rows = [[name, *(f"{column.get(name, 0):.2f}" for column in weights.values())] for name in weights[DOUBT]]
    WEIGHTS.write_text("".join("\t".join(row) + "\n" for row in [["verdict", *weights], *rows]))


if __name__ == "__main__":
    with ProcessPoolExecutor() as workers:
        write_weights([each for found in workers.map(judged_pools, data_sets()) for each in found])
    print(WEIGHTS.read_text())
