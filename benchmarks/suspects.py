"""How many right rows of the sample `check` doubts, how many planted slips it finds, and how long it takes.

The peer is one training of the learner on the same file, with a prediction for each of its rows.
"""

import logging
import os
import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import data_folder, seconds
from reinflect import SAMPLE, Example, check, read_examples, train
from reinflect.checks.suspects import suspects

SLIPS, DRAWS = 6, 4


def slip(row: Example, rows: Sequence[Example], kind: int, chance: random.Random) -> str:
    """A lost letter, a lost word, or the target of another row of the same source."""
    if kind == 2:
        return chance.choice([o.target for o in rows if o.source == row.source and o.target != row.target])
    space = " " * kind
    parts = row.target.split() if space else list(row.target)
    del parts[chance.randrange(len(parts))]
    return space.join(parts)


def doubted(rows: Sequence[Example]) -> set[int]:
    return {odd.lines[0] for odd in suspects(list(enumerate(rows)), 0)}


def train_and_predict(path: Path) -> None:
    train(path).predict_all([row.query for row in read_examples([path])])


def main() -> None:
    logging.disable(logging.WARNING)
    rows = read_examples([sample := SAMPLE / "spanish-train.tsv"])
    print(f"right rows doubted: {len(doubted(rows))} of {len(rows)}", flush=True)
    caught = 0
    for chance in map(random.Random, range(DRAWS)):
        planted, indices = list(rows), chance.sample(range(len(rows)), SLIPS)
        for number, index in enumerate(indices):
            planted[index] = replace(rows[index], target=slip(rows[index], rows, number % 3, chance))
        caught += len(doubted(planted) & set(indices))
    print(f"slips found: {caught} of {SLIPS * DRAWS}", flush=True)
    for path in (sample, data_folder() / "americasnlp/2025/maya-train.tsv"):
        peer, whole = seconds(partial(train_and_predict, path)), seconds(partial(check, path))
        quick = seconds(partial(check, path, quick=True))
        print(f"{path.name}: {whole:.1f} s, {whole / peer:.1f} of the peer; quick {quick:.2f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # Or a second run would time the training cache.
        main()
