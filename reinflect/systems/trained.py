"""Train any system, and put queries to it in the training data's spelling."""

import logging
import os
from collections.abc import Iterable, Sequence

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.spelling import tidy
from reinflect.corpus.table import Table, read_examples
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import PathLike
from reinflect.llm.calls import calling_models, provisional
from reinflect.systems.protocol import Settings
from reinflect.systems.registry import DEFAULT_SYSTEM, build

log = logging.getLogger(__name__)


class TrainedSystem:
    def __init__(self, name: str, training: TrainingSet, settings: Settings) -> None:
        self.name = name
        self.training = training
        self.settings = settings
        self.system = build(name, training, settings)

    def predict(self, source: str, change: str | Change) -> Prediction:
        query = Query(tidy(source), Change.parse(tidy(str(change))))
        if not query.source or not query.change:
            raise InputError("a query needs both a source and a change")
        return self.predict_all([query], "query")[0]

    def predict_all(self, queries: Sequence[Query], name: str = "queries") -> list[Prediction]:
        adapted = self.training.adapt_all(queries, name)
        predictions = calling_models(
            lambda: self.system.predict_all(adapted), self.settings, about={"file": os.path.basename(name)}
        )
        if (unparsed := sum(prediction.unparsed for prediction in predictions)) and not provisional():
            log.warning(
                "%s: %d unparsed replies from %s; those rows keep their source", name, unparsed, self.name
            )
        return predictions

    def predict_table(self, table: Table) -> Table:
        """The table's rows and columns, plus `Predicted Target` and `Confidence`."""
        table = table.head(self.settings.limit)
        return table.with_predictions(self.predict_all(table.queries(), table.name))


def train(
    data: PathLike | Iterable[PathLike | Example],
    system: str = DEFAULT_SYSTEM,
    settings: Settings | None = None,
) -> TrainedSystem:
    """Train on a file, several files, or examples."""
    items = [data] if isinstance(data, str | os.PathLike) else list(data)
    paths = [item for item in items if not isinstance(item, Example)]
    examples = read_examples(paths) if paths else []
    examples += [item for item in items if isinstance(item, Example) and item.target]
    return TrainedSystem(system, TrainingSet(examples), settings or Settings())
