"""What a model is."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

Parameters = dict[str, Any]
"""The body of a request, without its messages."""

# Some chat templates open the tag in the prompt, so that the reply only closes it.
_THINKING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_DELIBERATION = re.compile(
    r"\b(?:okay,|alright,|hmm+|wait,|maybe|let me(?! know)|let['’]s|the user|(?:I|we) need to)(?!\w)",
    re.IGNORECASE,
)


def messages(prompt: str) -> list[Any]:
    return [{"role": "user", "content": prompt}]


@dataclass(frozen=True)
class Request:
    key: str
    """A hash of everything that can change the reply."""
    prompt: str
    parameters: Parameters
    read: Callable[[Reply], object]
    """Gives something false for a reply that holds no answer."""


@dataclass(frozen=True)
class Reply:
    text: str
    truncated: bool = False
    """The token limit cut it short."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    sent: Parameters = field(default_factory=dict)
    """The parameters that were really sent."""

    @classmethod
    def of(cls, text: str, truncated: bool, tokens: tuple[object, object], sent: Parameters) -> Reply:
        """From a server's JSON, which can hold half of a surrogate pair, and counts of any type."""
        read, written = (int(count) if isinstance(count, int | float) else None for count in tokens)
        return cls(text.encode(errors="replace").decode(), truncated, read, written, sent)

    @property
    def may_be_thinking(self) -> bool:
        """Thinking that the prompt opened and the token limit cut off has no tag at all."""
        return self.truncated and "</think>" not in self.text

    @property
    def said(self) -> str:
        """The text without the model's thinking."""
        if self.may_be_thinking and _DELIBERATION.search(self.text):
            return ""
        return _THINKING.sub("", self.text)


class Model(Protocol):
    def reply(self, prompt: str, parameters: Parameters) -> Reply:
        """Send one user message, once. Raises a `RequestError` if there is no reply."""
