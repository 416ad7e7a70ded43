"""Open a model by name, and send it many prompts at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from reinflect.errors import InputError
from reinflect.llm.model import Model, ModelOptions
from reinflect.progress import track


class Client:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self._name = name
        self._model = _open(name, options)
        self._concurrency = options.concurrency

    def replies(self, prompts: Sequence[str]) -> list[str]:
        pool = ThreadPoolExecutor(self._concurrency)
        try:
            return list(track(pool.map(self._model.reply, prompts), self._name, len(prompts)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _open(name: str, options: ModelOptions) -> Model:
    provider, _, model = name.partition("/")
    if provider == "openai" and model:
        from reinflect.llm.openai_model import OpenAIModel

        return OpenAIModel(model, options)
    if provider == "cohere" and model:
        from reinflect.llm.cohere_model import CohereModel

        return CohereModel(model, options)
    raise InputError(f"{name} is not a model: write openai/MODEL or cohere/MODEL")
