"""Dev accuracy with and without a grammar, the cost of a wrong lexicon, and the time of a large one.

Name some of `gain`, `folds`, `wrong` and `time` to run only those.
"""

import random
import sys
from pathlib import Path
from statistics import fmean
from time import process_time

from benchmarks import data_folder
from benchmarks.data_sets import DataSet, data_sets, splits
from reinflect import Example
from reinflect.corpus.training import TrainingSet
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.tables import respelt
from reinflect.learner.informed import InformedLearner
from reinflect.learner.model import Learner
from reinflect.systems.offline import learner

WORKED = Path(__file__).parents[1] / "data" / "grammars"
LEXEMES, FOLDS = 10_000, 5


def grammar_of(data: DataSet) -> dict:
    places = [
        data.train_file.with_name(f"{data.name}-lexicon.tsv"),
        data_folder() / "lexicons" / f"{data.name}-verbs.csv",
        WORKED / data.name,
    ]
    return read_grammar([path for path in places if path.exists()])


def hits(train: list[Example], held: list[Example], grammar: dict) -> list[bool]:
    training = TrainingSet(train)
    found = learner(training.examples, 0, grammar).predict_all([training.adapt(row.query) for row in held])
    return [training.written(p).text == row.target for p, row in zip(found, held, strict=True)]


def accuracy(data: DataSet, grammar: dict) -> float:
    return 100 * fmean(hits(data.train(), data.dev(), grammar))


def cross_validated(data: DataSet, grammar: dict) -> float:
    return 100 * fmean(hit for fold in splits(data.train(), FOLDS) for hit in hits(*fold, grammar))


def with_slips(grammar: dict) -> dict:
    """A tenth of the forms are some other cell's."""
    forms, rng = [], random.Random(0)
    respelt(grammar, lambda form: forms.append(form) or form)
    return respelt(grammar, lambda form: rng.choice(forms) if rng.random() < 0.1 else form)


def enlarged(grammar: dict) -> dict:
    """The further lexemes are real ones with four more letters."""
    [(name, (header, *rows))], rng = grammar.items(), random.Random(0)
    letters = [letter for row in rows for letter in row[1] if letter.isalpha()]
    more = (("".join(rng.choices(letters, k=4)), rng.choice(rows)) for _ in range(LEXEMES - len(rows)))
    return {
        name: [header, *rows, *([cell and cell[:1] + new + cell[1:] for cell in row] for new, row in more)]
    }


def time_ratio(data: DataSet, grammar: dict) -> float:
    examples, queries = TrainingSet(data.train()).examples, [row.query for row in data.dev()]
    times = []
    for train in (lambda: Learner(examples), lambda: InformedLearner(examples, 0, None, grammar)) * 2:
        start = process_time()
        train().predict_all(queries)
        times.append(process_time() - start)
    return times[3] / times[2]  # The first two include compiling the networks.


def main(parts: list[str]) -> None:
    sets = {data: grammar_of(data) for data in data_sets() if data.group in ("official", "paradigms")}
    lexicons = [data for data, grammar in sets.items() if grammar and not (WORKED / data.name).exists()]
    if "gain" in parts:
        for data, grammar in sets.items():
            if grammar:
                print(f"{data.name}: {accuracy(data, {}):.1f} alone, {accuracy(data, grammar):.1f} with it")
    if "folds" in parts:
        alone, informed = (cross_validated(lexicons[0], grammar) for grammar in ({}, sets[lexicons[0]]))
        print(
            f"{lexicons[0].name}: {alone:.1f} alone, {informed:.1f} with it, on held-out training paradigms"
        )
    if "wrong" in parts:
        for data, other in zip(lexicons, lexicons[1:] + lexicons[:1], strict=True):
            print(
                f"{data.name}: {accuracy(data, {}):.1f} alone, {accuracy(data, sets[other]):.1f} with the "
                f"lexicon of {other.name}, {accuracy(data, with_slips(sets[data])):.1f} with a tenth wrong"
            )
    if "time" in parts:
        for data in lexicons[:2]:
            print(
                f"{data.name}: {time_ratio(data, enlarged(sets[data])):.2f} times as long, {LEXEMES} lexemes"
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ["gain", "folds", "wrong", "time"])
