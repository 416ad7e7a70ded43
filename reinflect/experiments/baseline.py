"""The official baseline's answers, which every report shows beside the other systems'."""

from collections.abc import Sequence

from reinflect.corpus.example import Example
from reinflect.corpus.io.table import Table
from reinflect.corpus.training import TrainingSet
from reinflect.scoring.answers import BASELINE, Answers, answered, changes_seen
from reinflect.systems.edit_trees import EditTrees


def baseline(language: str, examples: Sequence[Example], table: Table) -> Answers:
    training, queries = TrainingSet(examples), table.queries()
    found = EditTrees(training.examples).predict_all(list(map(training.adapt, queries)))
    predictions = list(map(training.written, found))
    return Answers(language, BASELINE, answered(table, predictions, changes_seen(training, queries)))
