"""Cohere, and any server that speaks its protocol."""

import cohere
import httpx
from cohere.core.api_error import ApiError

from reinflect.errors import RunError
from reinflect.llm.keys import api_key
from reinflect.llm.model import ModelOptions

TEMPERATURE = 0.3  # Haley (2024)
MOST_TOKENS = 256


class CohereModel:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self._name = name
        self._temperature = TEMPERATURE if options.temperature is None else options.temperature
        self._server = options.base_url or cohere.ClientEnvironment.PRODUCTION.value
        self._client = cohere.ClientV2(
            api_key(options, "CO_API_KEY", "COHERE_API_KEY"), base_url=self._server
        )

    def reply(self, prompt: str) -> str:
        try:
            response = self._client.chat(
                model=self._name,
                messages=[cohere.UserChatMessageV2(content=prompt)],
                temperature=self._temperature,
                max_tokens=MOST_TOKENS,
            )
        except cohere.NotFoundError:
            raise RunError(f"{self._server} knows no model called {self._name}") from None
        except ApiError as error:
            raise RunError(f"{self._server} answered with status {error.status_code}") from None
        except httpx.TransportError:
            raise RunError(f"could not reach {self._server}") from None
        return "".join(block.text for block in response.message.content or () if block.type == "text")
