"""The method of Haley (2024): a hosted model completes a CSV of similar examples, perhaps with notes."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.llm.cost import estimate_tokens
from reinflect.llm.questions import Dialogue, Question, Respondent
from reinflect.llm.session import Pending, Session
from reinflect.prompting.csv_prompt import CsvPrompter, Prompt, csv_row
from reinflect.prompting.excerpts import Excerpts
from reinflect.prompting.prose import LIKELY_PROSE_TOKENS, MAX_PROSE_TOKENS, asking_for_notes
from reinflect.prompting.replies import parse_reasoned_reply, parse_reply
from reinflect.prompting.strategies import STRATEGIES
from reinflect.systems import offline
from reinflect.systems.protocol import LocalSystem
from reinflect.systems.settings import HostedSettings, Settings

TOKEN_STEP = 256

log = logging.getLogger(__name__)


class Hosted:
    def __init__(self, name: str, training: TrainingSet, settings: HostedSettings) -> None:
        self._stages = STRATEGIES[settings.prompt]
        self._model = Respondent(name, settings, self._stages.temperature if self._stages else None)
        self._prompter = CsvPrompter(training.examples, Excerpts(training) if settings.send_grammar else None)
        self._spelling = training.spelling

    def request(
        self, queries: Sequence[Query], session: Session, about: Mapping[str, object]
    ) -> Pending[list[Prediction]]:
        answers = session.ask([self._dialogue(self._prompter.prompt(query)) for query in queries], about)
        return lambda: [
            Prediction(answer or query.source, unparsed=answer is None)
            for answer, query in zip(answers(), queries, strict=True)
        ]

    def _dialogue(self, prompt: Prompt) -> Dialogue[str | None]:
        question = partial(self._question, prompt)
        if not self._stages:
            return Dialogue(question)
        return Dialogue(
            question, asking_for_notes(self._model, self._stages.first(prompt), _about(prompt.query))
        )

    def _question(self, prompt: Prompt, notes: str) -> Question[str | None]:
        query, reasons = prompt.query, bool(self._stages and self._stages.reasons)
        # A model may repeat the whole row, and in an unfamiliar script each byte can be a token.
        row = len(csv_row(query, query.source).encode())
        return Question(
            self._model,
            self._stages.second(prompt, notes) if self._stages else prompt.text,
            partial(parse_reasoned_reply if reasons else parse_reply, prompt=prompt, spelling=self._spelling),
            MAX_PROSE_TOKENS if reasons else TOKEN_STEP * (1 + (row + TOKEN_STEP // 4) // TOKEN_STEP),
            LIKELY_PROSE_TOKENS if reasons else estimate_tokens(query.source),
            _about(query),
        )


class WithFallback:
    """The learner answers the rows that the model does not. It is trained only if there are any."""

    def __init__(self, name: str, training: TrainingSet, settings: Settings) -> None:
        self._name, self._training, self._seed = name, training, settings.seed
        self._model = Hosted(name, training, settings)

    @cached_property
    def _learner(self) -> LocalSystem:
        return offline.learner(self._training.examples, self._seed, self._training.grammar)

    def request(
        self, queries: Sequence[Query], session: Session, about: Mapping[str, object]
    ) -> Pending[list[Prediction]]:
        pending = self._model.request(queries, session, about)

        def completed() -> list[Prediction]:
            predictions = pending()
            if rows := [row for row, prediction in enumerate(predictions) if prediction.unparsed]:
                log.warning(
                    "%s: %d of %d rows have the learner's answer, not that of %s",
                    *(about["file"], len(rows), len(queries), self._name),
                )
                for row, found in zip(
                    rows, self._learner.predict_all([queries[row] for row in rows]), strict=True
                ):
                    predictions[row] = replace(found, fallback=True)
            return predictions

        return completed


def _about(query: Query) -> dict[str, object]:
    return {"source": query.source, "change": str(query.change)}


def build(name: str, training: TrainingSet, settings: Settings) -> Hosted | WithFallback:
    return WithFallback(name, training, settings) if settings.fallback else Hosted(name, training, settings)
