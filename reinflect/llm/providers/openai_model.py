"""OpenAI, and any server that speaks its protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openai

from reinflect.llm.errors import RejectedError, connection_error, error_for, unreadable
from reinflect.llm.model import Parameters, Reply, messages
from reinflect.llm.providers.endpoint import Endpoint
from reinflect.llm.providers.http import http_client


class OpenAIModel:
    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._name = endpoint.model
        transport: Any = http_client(endpoint)  # The SDK takes httpx's client, but its types name httpx2's.
        self.sdk = openai.OpenAI(
            api_key=key,
            base_url=endpoint.url,
            max_retries=0,
            http_client=transport,
            # Without this, an Authorization in OPENAI_CUSTOM_HEADERS would replace the key.
            default_headers={"Authorization": f"Bearer {key}"},
        )

    def reply(self, prompt: str, parameters: Parameters) -> Reply:
        # Plain JSON, so that one function reads these replies and a batch's.
        with self.faults():
            body = {**parameters, "messages": messages(prompt)}
            return read_completion(self.sdk.post("/chat/completions", body=body, cast_to=object), parameters)

    @contextmanager
    def faults(self) -> Iterator[None]:
        """Turn the SDK's errors, and those of reading a response of the wrong shape, into faults."""
        try:
            yield
        except openai.APIStatusError as error:
            raise error_for(error.status_code, error.response.headers, error.body, self._name) from None
        except openai.APIConnectionError as error:
            raise connection_error(error.__cause__) from None
        except ValueError, LookupError, TypeError, AttributeError:
            raise unreadable() from None


def read_completion(completion: Any, sent: Parameters) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    if choice.get("finish_reason") in ("error", "abort"):
        raise unreadable()
    if choice.get("finish_reason") == "content_filter":
        raise RejectedError("stopped the reply with its content filter")
    content, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
    if isinstance(content, list):
        refusal = refusal or "".join(part["refusal"] for part in content if part["type"] == "refusal")
        content = "".join(part["text"] for part in content if part["type"] == "text")
    if refusal:
        raise RejectedError("says that the model refused", str(refusal))
    tokens = usage.get("prompt_tokens"), usage.get("completion_tokens")
    return Reply.of(content, choice.get("finish_reason") == "length", tokens, sent)
