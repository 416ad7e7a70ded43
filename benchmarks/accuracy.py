"""The learner on every data set, over two seeds: dev accuracy, coverage, time and calibration.

As an ablation, it also gives the accuracy of each proposer alone, and of their vote with no reranker.
"""

import time
from itertools import product
from statistics import mean

import numpy as np
import pandas as pd

from benchmarks import on_every_core
from benchmarks.data_sets import DataSet, data_sets
from reinflect.corpus.paradigms import paradigms
from reinflect.corpus.training import TrainingSet
from reinflect.learner.model import Learner
from reinflect.scoring.bootstrap import bootstrap, widened_to_wilson

SEEDS = 0, 1
ALONE = {"networks": "networks", "editing": "editing", "analogy": "analogy", "vote": "any proposer"}
"""By column, a feature that is left to choose the answer by itself."""


def measure(job: tuple[DataSet, int]) -> dict:
    data, seed = job
    training, dev = TrainingSet(data.train()), data.dev()
    queries = [training.adapt(row.query) for row in dev]
    start = time.process_time()
    learner = Learner(training.examples, seed)
    _ = learner.weights  # It waits for the training.
    trained = time.process_time()
    answers = list(learner.answer_all(queries, [()] * len(dev)))
    answered = time.process_time()
    rankings = [learner.ranked(query, each).ranking for query, each in zip(queries, answers, strict=True)]
    right = [ranking[0][0] == row.target for ranking, row in zip(rankings, dev, strict=True)]
    [resampled] = bootstrap(
        [[[hit, 1] for hit in right]], lambda sums: 100 * sums[:, :1] / sums[:, 1:], paradigms(dev)
    )
    interval = widened_to_wilson(resampled.intervals()[0], len(dev))

    def alone(feature: str) -> float:
        chosen = (each.candidates[np.argmax(each.nbest.features[feature])] for each in answers)
        write = learner.orthography.write
        return 100 * mean(
            write(words, row.source) == row.target for words, row in zip(chosen, dev, strict=True)
        )

    return {
        "dev": interval.value,
        "low": interval.low,
        "high": interval.high,
        "among candidates": 100 * mean(row.target in dict(r) for r, row in zip(rankings, dev, strict=True)),
        **{column: alone(feature) for column, feature in ALONE.items()},
        "training s": trained - start,
        "ms a query": 1000 * (answered - trained) / len(dev),
        "confidences": [(ranking[0][1], hit) for ranking, hit in zip(rankings, right, strict=True)],
    }


def show(jobs: list[tuple[DataSet, int]], records: list[dict]) -> None:
    index = pd.MultiIndex.from_tuples([data[:2] for data, _ in jobs])
    table = pd.DataFrame(records, index)
    official = sorted(table.pop("confidences")["official"].sum())
    by_set = table.groupby(level=[0, 1], sort=False).mean()
    print(
        by_set.round(1).to_string(),
        by_set.groupby(level=0, sort=False).mean().round(1).to_string(),
        sep="\n\n",
    )
    fifths = np.array([100 * part.mean(axis=0) for part in np.array_split(np.array(official), 5)])
    print("\nOfficial dev sets, in fifths by confidence")
    print(pd.DataFrame(fifths.T, ["confidence", "accuracy"]).round(1).to_string(header=False))


if __name__ == "__main__":
    jobs = list(product(data_sets(), SEEDS))
    show(jobs, list(on_every_core(measure, jobs)))
