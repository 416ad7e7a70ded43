"""How much two answers a source teach, with the dev targets standing in for the speaker.

"Lift" is the gain in accuracy on the rows whose target appears nowhere in the answers, so nothing is gained
by copying. "Wrong" counts the dev rows that are still wrong after the answers, answered ones included.
"""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

from benchmarks import data_folder
from reinflect import Example, read_examples, read_table, train
from reinflect.teaching.review import ask

PER_SOURCE = 2
RANDOM_DRAWS = 3
AVERAGED = ("bribri", "guarani", "maya")
APART = ("nahuatl_omitlan",)
"""Its rows share targets, so few are left whose target no answer holds."""


def right(examples: Sequence[Example], dev: Sequence[Example]) -> list[bool]:
    predictions = train(examples).predict_all([row.query for row in dev])
    return [prediction.text == row.target for prediction, row in zip(predictions, dev, strict=True)]


def at_random(dev: Sequence[Example], seed: int) -> list[Example]:
    by_source: dict[str, dict[object, Example]] = defaultdict(dict)
    for row in dev:
        by_source[row.source].setdefault(row.change, row)
    draw = random.Random(seed).sample
    return [
        row for rows in by_source.values() for row in draw(list(rows.values()), min(PER_SOURCE, len(rows)))
    ]


def measure(language: str) -> list[float]:
    train_file, dev_file = (
        data_folder() / f"americasnlp/2025/{language}-{part}.tsv" for part in ("train", "dev")
    )
    examples, dev = read_examples([train_file]), read_table(dev_file).examples()
    before = right(examples, dev)

    def outcome(answers: list[Example]) -> tuple[int, float, float, int]:
        after, told = right(examples + answers, dev), {row.target for row in answers}
        untold = [index for index, row in enumerate(dev) if row.target not in told]
        was, now = (100 * mean(results[index] for index in untold) for results in (before, after))
        return len(untold), was, now - was, after.count(False)

    asked = set(ask(train_file, dev_file, per_source=PER_SOURCE).ids())
    drawn = [outcome(at_random(dev, seed)) for seed in range(RANDOM_DRAWS)]
    chosen = outcome([row for row in dev if row.id in asked])
    return [len(asked), *chosen, mean(row[2] for row in drawn), mean(row[3] for row in drawn)]


def main() -> None:
    logging.disable(logging.WARNING)

    def show(name: str, cells: Sequence[object]) -> None:
        print(
            f"{name:16}" + "".join(f"{c:>14}" if isinstance(c, str) else f"{c:14.1f}" for c in cells),
            flush=True,
        )

    show("", ["asked", "other rows", "before", "lift", "wrong", "random: lift", "random: wrong"])
    rows = []
    for language in AVERAGED:
        rows.append(measure(language))
        show(language, rows[-1])
    show("mean", [mean(column) for column in zip(*rows, strict=True)])
    for language in APART:
        show(language, measure(language))


if __name__ == "__main__":
    main()
