"""The method of Haley (2024): a hosted model completes a CSV of similar examples."""

from collections.abc import Sequence

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.llm.client import Client
from reinflect.prompting.csv_prompt import CsvPrompter
from reinflect.prompting.replies import parse_reply
from reinflect.systems.protocol import Settings


class Hosted:
    def __init__(self, client: Client, training: TrainingSet) -> None:
        self._client = client
        self._prompter = CsvPrompter(training.examples)
        self._spelling = training.spelling

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        prompts = [self._prompter.prompt(query) for query in queries]
        replies = self._client.replies([prompt.text for prompt in prompts])
        answers = (parse_reply(r, prompt, self._spelling) for r, prompt in zip(replies, prompts, strict=True))
        return [
            Prediction(answer or query.source, unparsed=answer is None)
            for answer, query in zip(answers, queries, strict=True)
        ]


def build(name: str, training: TrainingSet, settings: Settings) -> Hosted:
    return Hosted(Client(name, settings), training)
