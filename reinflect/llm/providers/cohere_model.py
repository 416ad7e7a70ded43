"""Cohere, and any server that speaks its protocol."""

import cohere
import httpx
from cohere.core.api_error import ApiError
from cohere.core.parse_error import ParsingError

from reinflect.llm.errors import TransientError, connection_error, error_for, unreadable
from reinflect.llm.model import Parameters, Reply, messages
from reinflect.llm.providers.endpoint import Endpoint
from reinflect.llm.providers.http import http_client


class CohereModel:
    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._name = endpoint.model
        self._sdk = cohere.ClientV2(
            key, base_url=endpoint.url, max_retries=0, httpx_client=http_client(endpoint)
        )

    def reply(self, prompt: str, parameters: Parameters) -> Reply:
        try:
            response = self._sdk.chat(messages=messages(prompt), **parameters)
            if response.finish_reason in ("ERROR", "TIMEOUT"):
                raise TransientError("broke off its reply")
            text = "".join(block.text for block in response.message.content or () if block.type == "text")
            usage = response.usage and (response.usage.billed_units or response.usage.tokens)
            tokens = (usage.input_tokens, usage.output_tokens) if usage else (None, None)
            return Reply.of(text, response.finish_reason == "MAX_TOKENS", tokens, parameters)
        except (ApiError, ParsingError) as error:
            if not error.status_code or error.status_code < 300:
                raise unreadable() from None
            raise error_for(error.status_code, error.headers or {}, error.body, self._name) from None
        except httpx.RequestError as error:
            raise connection_error(error) from None
        except ValueError, TypeError, AttributeError:
            raise unreadable() from None
