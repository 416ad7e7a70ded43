"""The learner on all fourteen data sets: dev accuracy, cross-validation, coverage, time and calibration.

With `--ablation`, dev accuracy without each proposer instead, on at most 250 rows of each set.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import mean

import numpy as np
import pandas as pd

from benchmarks.data_sets import DataSet, data_sets, splits
from reinflect.corpus.paradigms import paradigms
from reinflect.learner.model import Learner
from reinflect.scoring.bootstrap import bootstrap, widened_to_wilson

FOLDS = 4
ABLATION_ROWS = 250


def measure(data: DataSet) -> dict:
    train, dev = data.train(), data.dev()
    start = time.process_time()
    learner = Learner(train)
    trained = time.process_time()
    rankings = list(learner.rank_all([row.query for row in dev]))
    answered = time.process_time()
    right = [ranking[0][0] == row.target for ranking, row in zip(rankings, dev, strict=True)]
    [resampled] = bootstrap(
        [[[hit, 1] for hit in right]], lambda sums: 100 * sums[:, :1] / sums[:, 1:], paradigms(dev)
    )
    interval = widened_to_wilson(resampled.intervals()[0], len(dev))
    held_out = [
        prediction.text == row.target
        for rest, held in splits(train, FOLDS)
        for prediction, row in zip(Learner(rest).predict_all([row.query for row in held]), held, strict=True)
    ]
    return {
        "dev": interval.value,
        "low": interval.low,
        "high": interval.high,
        "cross-validated": 100 * mean(held_out),
        "among candidates": 100 * mean(row.target in dict(r) for r, row in zip(rankings, dev, strict=True)),
        "training s": trained - start,
        "ms a query": 1000 * (answered - trained) / len(dev),
        "confidences": [(ranking[0][1], hit) for ranking, hit in zip(rankings, right, strict=True)],
    }


def ablate(data: DataSet) -> dict:
    learner, dev = Learner(data.train()), data.dev()
    dev = dev[:: -(-len(dev) // ABLATION_ROWS)]
    pairs = [learner.read(row.query) for row in dev]
    proposals = learner.grammar.propose(pairs)

    def accuracy(without: str) -> float:
        kept = ({name: found for name, found in each.items() if name != without} for each in proposals)
        pools = map(learner.grammar.judge, pairs, kept)
        return 100 * mean(
            learner.ranking(row.query, pool)[0][0] == row.target for row, pool in zip(dev, pools, strict=True)
        )

    return {
        "all": accuracy(""),
        **{
            f"no {name}": accuracy(name)
            for name in ("editing", "editing backwards", "regenerating", "analogy")
        },
    }


def main() -> None:
    sets = data_sets()
    with ProcessPoolExecutor() as workers:
        records = list(workers.map(ablate if "--ablation" in sys.argv else measure, sets))
    confidences = [
        each
        for data, record in zip(sets, records, strict=True)
        for each in record.pop("confidences", ())
        if data.group == "official"
    ]
    table = pd.DataFrame(records, pd.MultiIndex.from_tuples([data[:2] for data in sets]))
    print(
        table.round(1).to_string(), table.groupby(level=0, sort=False).mean().round(1).to_string(), sep="\n\n"
    )
    if confidences:
        fifths = np.array(
            [100 * part.mean(axis=0) for part in np.array_split(np.array(sorted(confidences)), 5)]
        )
        print("\nOfficial dev sets, in fifths by confidence")
        print(pd.DataFrame(fifths.T, ["confidence", "accuracy"]).round(1).to_string(header=False))
        print(f"mean gap: {abs(fifths[:, 0] - fifths[:, 1]).mean():.1f}")


if __name__ == "__main__":
    main()
