"""The data sets on which the learner is measured."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import data_folder
from reinflect import Example, read_examples
from reinflect.corpus.paradigms import folds

GROUPS = {"official": "americasnlp/2025"} | {
    name: name for name in ("clauses", "paradigms", "words", "words-700", "large")
}


class DataSet(NamedTuple):
    group: str
    name: str
    train_file: Path

    def train(self) -> list[Example]:
        return read_examples([self.train_file])

    def dev(self) -> list[Example]:
        return read_examples([self.train_file.with_name(f"{self.name}-dev.tsv")])


def data_sets() -> list[DataSet]:
    return [
        DataSet(group, path.name.removesuffix("-train.tsv"), path)
        for group, folder in GROUPS.items()
        for path in sorted((data_folder() / folder).glob("*-train.tsv"))
    ]


def splits(rows: list[Example], count: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """Rows to train on and rows held out, for each fold. Paradigms stay whole."""
    fold_of = folds(rows, count)
    for fold in range(count):
        rest, held = (
            [row for row, its in zip(rows, fold_of, strict=True) if (its == fold) == out]
            for out in (False, True)
        )
        yield rest, held
