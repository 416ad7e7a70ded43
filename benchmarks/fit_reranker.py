"""Fit the reranker's weights, once for all languages, and write them into the package.

The n-best lists come from cross-validation on the training files. No dev row is read.
"""

from collections import defaultdict

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import on_every_core
from benchmarks.data_sets import DataSet, data_sets, splits
from reinflect import Example
from reinflect.corpus.training import TrainingSet
from reinflect.learner.model import Learner
from reinflect.learner.reranker.model import (
    ALWAYS,
    CONFIDENCE,
    WEIGHTS,
    NBest,
    Weights,
    confidence_features,
    shares,
)

FOLDS = 4
FOLDS_USED = {"official": 4, "clauses": 2, "paradigms": 4, "words": 2, "words-700": 1}
"""Enough to give each group several hundred lists or more."""
SMALL_SIZES, SMALL_QUERIES = (6, 12, 30), 40
"""So that it also knows files of a few rows."""
PENALTY, CONTEXT_PENALTY, CONFIDENCE_PENALTY = 60, 200, 5
"""The first two did best on languages that were left out of the fit."""

Judged = tuple[NBest, np.ndarray]
"""An n-best list, and which of its candidates are right."""


def told_and_asked(held: list[Example]) -> tuple[list[Example], list[Example]]:
    """Tell the learner two rows of every other source, as a speaker would."""
    by_source = defaultdict(list)
    for row in held:
        by_source[row.source].append(row)
    told = [
        rows[len(rows) * n // 3] for rows in list(by_source.values())[::2] if len(rows) > 4 for n in (1, 2)
    ]
    answers = {row.target for row in told}
    return told, [row for row in held if row.target not in answers]


def judged(learner: Learner, rows: list[Example]) -> list[Judged]:
    answers = learner.answer_all([row.query for row in rows], [()] * len(rows))
    write = learner.orthography.write
    return [
        (each.nbest, np.array([write(words, row.source) == row.target for words in each.candidates]))
        for row, each in zip(rows, answers, strict=True)
    ]


def held_out(job: tuple[DataSet, int]) -> list[Judged]:
    data, fold = job
    rest, held = list(splits(list(TrainingSet(data.train()).examples), FOLDS))[fold]
    told, asked = told_and_asked(held)
    # Answers may be trained on, as from a review sheet, or not yet, as in the studio.
    return judged(Learner(rest + told) if fold % 2 else Learner(rest).with_answers(told), asked)


def from_few_rows(data: DataSet) -> list[Judged]:
    """Only changes whose tags those rows have are asked."""
    rest, held = next(splits(list(TrainingSet(data.train()).examples), FOLDS))
    found = []
    for size in SMALL_SIZES:
        tags = {tag for row in rest[:size] for tag in row.change}
        asked = [row for row in held if tags.issuperset(row.change)]
        found += judged(Learner(rest[:size]), asked[:SMALL_QUERIES])
    return found


def fit_ranking(lists: list[Judged]) -> Weights:
    """A conditional logit, in which each feature's weight is linear in the context."""
    names = list(dict.fromkeys(name for nbest, _ in lists for name in nbest.features))
    lists = [(nbest, right) for nbest, right in lists if right.any()]
    columns = [ALWAYS, *lists[0][0].context]
    sizes = [len(right) for _, right in lists]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    table = np.hstack([[nbest.features.get(name, 0 * right) for name in names] for nbest, right in lists]).T
    table = table - table[starts][owner]
    scale = table.std(axis=0) + 1e-6
    table, right = table / scale, np.concatenate([right for _, right in lists])
    context = np.array([[1, *nbest.context.values()] for nbest, _ in lists])[owner]
    penalty = np.array([PENALTY, *[CONTEXT_PENALTY] * (len(columns) - 1)])

    def loss(flat):
        weights = flat.reshape(len(names), -1)
        scores = (table @ weights * context).sum(axis=1)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = table.T @ (context * (odds / every[owner] - odds * right / good[owner])[:, None])
        cost = (penalty * weights**2).sum() / 2 - np.log(good / every).sum()
        return cost, (slope + penalty * weights).ravel()

    found = _minimum(loss, len(names) * len(columns)).reshape(len(names), -1) / scale[:, None]
    return {name: dict(zip(columns, row, strict=True)) for name, row in zip(names, found, strict=True)}


def fit_confidence(lists: list[Judged], weights: Weights) -> dict[str, float]:
    """Make the best candidate's probability the chance that it is right."""
    found = [shares(nbest, weights) for nbest, _ in lists]
    rows = [confidence_features(nbest, each) for (nbest, _), each in zip(lists, found, strict=True)]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    scale = np.sqrt((table**2).mean(axis=0)) + 1e-6
    table, lead = table / scale, np.array([each.max() for each in found]) * 0.999
    right = np.array([right[each.argmax()] for (_, right), each in zip(lists, found, strict=True)])

    def loss(doubt):
        present = expit(table @ doubt)
        chance = present * lead + 1e-12
        slope = table.T @ (np.where(right, -1, chance / (1 - chance)) * (1 - present))
        cost = CONFIDENCE_PENALTY * doubt @ doubt / 2 - np.log(np.where(right, chance, 1 - chance)).sum()
        return cost, slope + CONFIDENCE_PENALTY * doubt

    return dict(zip(names, _minimum(loss, len(names)) / scale, strict=True))


def _minimum(loss, size: int) -> np.ndarray:
    return minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


def fit(lists: list[Judged]) -> Weights:
    weights = fit_ranking(lists)
    unused = dict.fromkeys(next(iter(weights.values())), 0.0)
    found = fit_confidence(lists, weights)
    return {name: weights.get(name, unused) | {CONFIDENCE: weight} for name, weight in found.items()}


def write(weights: Weights) -> None:
    rows = [[name, *(f"{weight:.3f}" for weight in row.values())] for name, row in weights.items()]
    WEIGHTS.write_text("".join("\t".join(row) + "\n" for row in [["feature", *weights[ALWAYS]], *rows]))


if __name__ == "__main__":
    jobs = [(data, fold) for data in data_sets() for fold in range(FOLDS_USED.get(data.group, 0))]
    small = on_every_core(from_few_rows, [data for data in data_sets() if data.group in FOLDS_USED])
    write(fit([each for found in (*on_every_core(held_out, jobs), *small) for each in found]))
    print(WEIGHTS.read_text())
