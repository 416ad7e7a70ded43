"""`learner+MODEL`: the learner answers, and consults a hosted model on the rows where it is unsure."""

import logging
from collections.abc import Mapping, Sequence

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.llm.session import Pending, Session
from reinflect.systems.combining import Combiner
from reinflect.systems.hosted import Hosted
from reinflect.systems.protocol import HostedSystem
from reinflect.systems.settings import Settings

UNSURE = 1 / 3
"""The model is asked below this confidence. It was chosen while looking at the official dev sets."""

log = logging.getLogger(__name__)


class Consulting:
    def __init__(self, combiner: Combiner, model: HostedSystem) -> None:
        self._combiner, self._model = combiner, model

    def request(
        self, queries: Sequence[Query], session: Session, about: Mapping[str, object]
    ) -> Pending[list[Prediction]]:
        found = dict(zip(queries, self._combiner.learner.predict_all(queries), strict=True))
        unsure = [
            query
            for query in queries
            if self._combiner.is_open(query) and (found[query].confidence or 0) < UNSURE
        ]
        pending = self._model.request(unsure, session, about)

        def combined() -> list[Prediction]:
            replies = pending()
            if unparsed := sum(reply.unparsed for reply in replies):
                log.warning("%d unparsed replies; those rows keep the learner's answer", unparsed)
            chosen = self._combiner.predict_all(unsure, [[reply.text] for reply in replies])
            found.update(zip(unsure, chosen, strict=True))
            return [found[query] for query in queries]

        return combined


def build(name: str, training: TrainingSet, settings: Settings) -> Consulting:
    model = Hosted(name.partition("+")[2], training, settings)  # Bad options fail before training.
    return Consulting(Combiner(training, settings.seed), model)
