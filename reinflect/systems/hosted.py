"""The method of Haley (2024): a hosted model completes a CSV of similar examples, perhaps with notes."""

from collections.abc import Sequence
from functools import partial

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.llm.client import Client, Question
from reinflect.llm.cost import estimate_tokens
from reinflect.prompting.csv_prompt import CsvPrompter, Prompt, csv_row
from reinflect.prompting.prose import LIKELY_PROSE_TOKENS, MOST_PROSE_TOKENS, asking_for_notes
from reinflect.prompting.replies import parse_reasoned_reply, parse_reply
from reinflect.prompting.strategies import STRATEGIES, TwoStages
from reinflect.systems.protocol import Settings

TOKEN_STEP = 256


class Hosted:
    def __init__(self, client: Client, training: TrainingSet, stages: TwoStages | None = None) -> None:
        self._client = client
        self._prompter = CsvPrompter(training.examples)
        self._spelling = training.spelling
        self._stages = stages

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        prompts = list(map(self._prompter.prompt, queries))
        answers = self._client.answers(list(map(self._question, prompts, self._texts(prompts))))
        return [
            Prediction(answer or query.source, unparsed=answer is None)
            for answer, query in zip(answers, queries, strict=True)
        ]

    def _texts(self, prompts: Sequence[Prompt]) -> list[str]:
        if not self._stages:
            return [prompt.text for prompt in prompts]
        notes = self._client.answers(
            [asking_for_notes(self._stages.first(prompt), _about(prompt.query)) for prompt in prompts]
        )
        return list(map(self._stages.second, prompts, notes))

    def _question(self, prompt: Prompt, text: str) -> Question[str | None]:
        query, reasons = prompt.query, bool(self._stages and self._stages.reasons)
        # A model may repeat the whole row, and in an unfamiliar script each byte can be a token.
        row = len(csv_row(query, query.source).encode())
        return Question(
            text,
            partial(parse_reasoned_reply if reasons else parse_reply, prompt=prompt, spelling=self._spelling),
            MOST_PROSE_TOKENS if reasons else TOKEN_STEP * (1 + (row + TOKEN_STEP // 4) // TOKEN_STEP),
            LIKELY_PROSE_TOKENS if reasons else estimate_tokens(query.source),
            _about(query),
        )


def _about(query: Query) -> dict[str, object]:
    return {"source": query.source, "change": str(query.change)}


def build(name: str, training: TrainingSet, settings: Settings) -> Hosted:
    stages = STRATEGIES[settings.prompt]
    return Hosted(Client(name, settings, stages.temperature if stages else None), training, stages)
