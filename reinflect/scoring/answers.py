"""One system's answers to rows whose targets are known, with what a report needs to know of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from reinflect.corpus.example import Query
from reinflect.corpus.io.table import Table
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet

BASELINE = "edit-trees"
SEEN, UNPARSED = "Change Seen", "Unparsed"
YES, NO = "yes", "no"


@dataclass(frozen=True)
class Answers:
    language: str
    system: str
    table: Table
    permutation: int | None = None
    """Numbers the alphabet that the system saw. The table may be in that one, or mapped back."""
    repeat: int = 0


def changes_seen(training: TrainingSet, queries: Sequence[Query]) -> list[bool]:
    """Whether each query's whole Change is some training row's."""
    known = {row.change for row in training.examples}
    return [training.adapt(query).change in known for query in queries]


def answered(table: Table, predictions: Sequence[Prediction], seen: Sequence[bool]) -> Table:
    flags = {SEEN: seen, UNPARSED: [prediction.unparsed for prediction in predictions]}
    columns = {name: [YES if flag else NO for flag in column] for name, column in flags.items()}
    return table.with_predictions(predictions).with_columns(columns)
