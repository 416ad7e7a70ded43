"""`learner+MODEL`: the learner answers, and consults a hosted model on the rows where it is unsure."""

import logging
import random
from collections.abc import Mapping, Sequence
from functools import cached_property

from reinflect.corpus.example import Example, Query
from reinflect.corpus.paradigms import folds
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.llm.session import Pending, Session
from reinflect.systems.combining import Combiner
from reinflect.systems.hosted import Hosted
from reinflect.systems.settings import Settings
from reinflect.systems.trust import MAX_TRIALS, fit_trust

UNSURE = 0.25
"""The model is asked below this confidence. It was chosen while looking at the official dev sets."""
TRIALS, FOLDS = 10, 4
"""The model is tried on so many training rows, from one of so many folds."""

log = logging.getLogger(__name__)


class Consulting:
    def __init__(self, name: str, training: TrainingSet, settings: Settings) -> None:
        self._name, self._training, self._settings = name, training, settings
        self._model = Hosted(name, training, settings)  # Bad options fail before training.
        self._combiner = Combiner(training, settings.seed)

    def request(
        self, queries: Sequence[Query], session: Session, about: Mapping[str, object]
    ) -> Pending[list[Prediction]]:
        found = dict(zip(queries, self._combiner.learner.predict_all(queries), strict=True))
        unsure = [query for query in queries if _is_unsure(self._combiner, query, found[query])]
        trust = self._trials.request(session) if unsure else _usual_trust
        pending = self._model.request(unsure, session, about)

        def combined() -> list[Prediction]:
            replies = pending()
            if unparsed := sum(reply.unparsed for reply in replies):
                log.warning("%d unparsed replies; those rows keep the learner's answer", unparsed)
            chosen = self._combiner.predict_all(unsure, [[reply.text] for reply in replies], trust())
            found.update(zip(unsure, chosen, strict=True))
            return [found[query] for query in queries]

        return combined

    @cached_property
    def _trials(self) -> Trials:
        return Trials(self._name, self._training, self._settings)


class Trials:
    """Training rows that show how far to trust the model. Neither it nor the learner sees their paradigms."""

    def __init__(self, name: str, training: TrainingSet, settings: Settings) -> None:
        fold_of = folds(training.examples, FOLDS)
        held = [row for row, fold in zip(training.examples, fold_of, strict=True) if fold == 0]
        rest = [row for row, fold in zip(training.examples, fold_of, strict=True) if fold != 0]
        self._rows: list[Example] = []
        if rest and len(held) >= TRIALS:
            hidden = TrainingSet(rest, training.grammar)
            self._model, self._combiner = Hosted(name, hidden, settings), Combiner(hidden, settings.seed)
            held = random.Random(settings.seed).sample(held, min(len(held), MAX_TRIALS))
            found = zip(held, self._combiner.learner.predict_all([row.query for row in held]), strict=True)
            self._rows = [row for row, own in found if _is_unsure(self._combiner, row.query, own)][:TRIALS]

    def request(self, session: Session) -> Pending[list[float]]:
        """The model's trust, or nothing if no row can try it."""
        if not self._rows:
            return _usual_trust
        queries = [row.query for row in self._rows]
        pending = self._model.request(queries, session, {"file": "trials"})

        def trust() -> list[float]:
            polls = list(self._combiner.polls(queries, [[reply.text] for reply in pending()]))
            return fit_trust(polls, [{row.target} for row in self._rows], tried=[0])

        return trust


def _usual_trust() -> list[float]:
    return []


def _is_unsure(combiner: Combiner, query: Query, prediction: Prediction) -> bool:
    return combiner.is_open(query) and (prediction.confidence or 0) < UNSURE


def build(name: str, training: TrainingSet, settings: Settings) -> Consulting:
    return Consulting(name.partition("+")[2], training, settings)
