"""The method of Haley (2024): a hosted model completes a CSV of similar examples."""

from collections.abc import Sequence
from functools import partial

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.llm.client import Client, Question
from reinflect.llm.cost import estimate_tokens
from reinflect.prompting.csv_prompt import CsvPrompter, csv_row
from reinflect.prompting.replies import parse_reply
from reinflect.systems.protocol import Settings

TOKEN_STEP = 256


class Hosted:
    def __init__(self, client: Client, training: TrainingSet) -> None:
        self._client = client
        self._prompter = CsvPrompter(training.examples)
        self._spelling = training.spelling

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        answers = self._client.answers([self._question(query) for query in queries])
        return [
            Prediction(answer or query.source, unparsed=answer is None)
            for answer, query in zip(answers, queries, strict=True)
        ]

    def _question(self, query: Query) -> Question[str | None]:
        prompt = self._prompter.prompt(query)
        # A model may repeat the whole row, and in an unfamiliar script each byte can be a token.
        row = len(csv_row(query, query.source).encode())
        return Question(
            prompt.text,
            partial(parse_reply, prompt=prompt, spelling=self._spelling),
            most_tokens=TOKEN_STEP * (1 + (row + TOKEN_STEP // 4) // TOKEN_STEP),
            likely_tokens=estimate_tokens(query.source),
            about={"source": query.source, "change": str(query.change)},
        )


def build(name: str, training: TrainingSet, settings: Settings) -> Hosted:
    return Hosted(Client(name, settings), training)
