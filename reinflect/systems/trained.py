"""Train, save and load any system, and put queries to it in the training data's spelling."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace

from reinflect.corpus.example import Change, Query
from reinflect.corpus.io.cells import read_bytes
from reinflect.corpus.io.table import OFFICIAL_COLUMNS, Table, TableLike, Tables, read_examples, read_table
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.saved import Saved, parse_saved
from reinflect.corpus.spelling import normalize
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, write_atomically
from reinflect.grammar.reading import read_grammar
from reinflect.llm.reply_log import ReplyLog
from reinflect.llm.session import Pending, Session
from reinflect.systems.custom import Custom
from reinflect.systems.offline import LOADED_WEIGHTS, Offline
from reinflect.systems.protocol import HostedSystem
from reinflect.systems.registry import DEFAULT_SYSTEM, SystemLike, UntrainedSystem, find
from reinflect.systems.settings import Settings, with_grammar

SELF_CONTAINED = (DEFAULT_SYSTEM, "edit-trees")
"""The systems that a saved file may choose. Any other runs someone's code, or sends sentences to a server."""

log = logging.getLogger(__name__)


class TrainedSystem:
    """What `train` and `load` return."""

    def __init__(self, system: UntrainedSystem, training: TrainingSet, settings: Settings) -> None:
        self.name = system.name
        self.training = training
        self.settings = settings
        self.system = system.build(training, settings)
        self.is_custom = isinstance(self.system, Custom)
        self.replies = ReplyLog(settings.replay)
        """Every exchange with a model so far. `replies.write(path)` makes a log that can be replayed."""

    def predict(self, source: str, change: str | Change) -> Prediction:
        """Change one sentence."""
        query = Query(normalize(source), Change.parse(change), typed_source=source)
        if not query.source or not query.change:
            raise InputError("a query needs both a source and a change")
        return self._answer([query], "query")[0]

    def predict_all(self, queries: TableLike) -> list[Prediction]:
        """One prediction for each row of a table, or for each `(source, change)`."""
        if isinstance(queries, list) and all(isinstance(query, Query) for query in queries):
            return self._answer(queries, "queries")
        table = read_table(queries)
        return self._answer(table.queries(), table.name)

    def _answer(self, queries: Sequence[Query], name: str) -> list[Prediction]:
        session = Session(self.settings)
        predictions = self.request(queries, session, name)
        session.complete()
        self.replies += session.replies
        return predictions()

    def request(self, queries: Sequence[Query], session: Session, name: str) -> Pending[list[Prediction]]:
        """For runs in which several systems or files share one session."""
        adapted = self.training.adapt_all(queries, name)
        if isinstance(self.system, HostedSystem):
            pending = self.system.request(adapted, session, {"file": os.path.basename(name)})
        else:
            pending = self.system.predict_all(adapted).copy
        if self.is_custom:
            return pending
        return lambda: list(map(self.training.written, _counting_unparsed(pending, name, self.name)))

    def predict_table(self, table: TableLike) -> Table:
        """The table's rows and columns, plus `Predicted Target` and `Confidence`."""
        table = read_table(table).head(self.settings.limit)
        return table.with_predictions(self._answer(table.queries(), table.name))

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        """Write one file for `load` and `--model`. It holds the training sentences."""
        rows = [
            [row.id, row.typed_source, str(row.change), row.typed_target] for row in self.training.examples
        ]
        saved = Saved(self.name, self.settings.seed, [list(OFFICIAL_COLUMNS), *rows], self.training.grammar)
        if isinstance(self.system, Offline):
            saved = replace(saved, weights=self.system.weights(), weights_key=self.system.weights_key)
        write_atomically(path, saved.content(), overwrite)


def _counting_unparsed(pending: Pending[list[Prediction]], file: str, system: str) -> list[Prediction]:
    predictions = pending()
    if unparsed := sum(prediction.unparsed for prediction in predictions):
        log.warning("%s: %d unparsed replies from %s; those rows keep their source", file, unparsed, system)
    return predictions


def train(
    data: Tables,
    system: SystemLike = DEFAULT_SYSTEM,
    settings: Settings | None = None,
    *,
    grammar: Paths = (),
) -> TrainedSystem:
    """Train a system on one table or several. `system` is a name, a `.py` file, or your own `train`.

    `grammar` names lexicons, affix tables and sound rules, or folders of them.
    """
    settings = with_grammar(settings, grammar)
    trained = TrainedSystem(
        find(system), TrainingSet(read_examples(data), read_grammar(settings.grammar)), settings
    )
    if isinstance(trained.system, Offline):
        trained.system.weights()
    return trained


def load(path: PathLike, system: SystemLike | None = None, settings: Settings | None = None) -> TrainedSystem:
    """Open a saved system. It is trained again from its rows if another release saved it.

    `system` and `settings` replace the saved system, seed and grammar, if they name one. A hosted or custom
    system must be given again.
    """
    saved = open_saved(path)
    settings = settings or Settings(seed=saved.seed)
    return train(path, system or saved_system(saved, path), settings, grammar=settings.grammar or path)


def open_saved(path: PathLike) -> Saved:
    """From now on, a learner with the file's rows, seed and code takes the file's weights."""
    saved = parse_saved(read_bytes(path), str(path))
    if saved.weights and saved.weights_key:
        LOADED_WEIGHTS[saved.weights_key] = saved.weights
    return saved


def saved_system(saved: Saved, path: PathLike) -> str:
    if saved.system not in SELF_CONTAINED:
        raise InputError(
            f"{path} was saved from {saved.system}. A saved file may not choose code to run "
            "or a server to call, so give --system again, with its options"
        )
    return saved.system
