"""OpenAI, and any server that speaks its protocol."""

import openai

from reinflect.errors import RunError
from reinflect.llm.keys import api_key
from reinflect.llm.model import ModelOptions

TEMPERATURE = 0.1  # Haley (2024)
MOST_TOKENS = 256


class OpenAIModel:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self._name = name
        self._temperature = TEMPERATURE if options.temperature is None else options.temperature
        self._client = openai.OpenAI(
            api_key=api_key(options, "OPENAI_API_KEY"),
            base_url=options.base_url or "https://api.openai.com/v1",
        )

    def reply(self, prompt: str) -> str:
        try:
            completion = self._client.chat.completions.create(
                model=self._name,
                messages=[{"role": "user", "content": prompt}],
                temperature=self._temperature,
                max_completion_tokens=MOST_TOKENS,
            )
        except openai.NotFoundError:
            raise RunError(f"{self._client.base_url} knows no model called {self._name}") from None
        except openai.APIStatusError as error:
            raise RunError(f"{self._client.base_url} answered with status {error.status_code}") from None
        except openai.APIConnectionError:
            raise RunError(f"could not reach {self._client.base_url}") from None
        if isinstance(completion, str):
            raise RunError(f"{self._client.base_url} did not answer in JSON")
        return (completion.choices[0].message.content or "") if completion.choices else ""
