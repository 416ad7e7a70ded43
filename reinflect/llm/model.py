"""What a model is, and the options of every command that calls one."""

import math
import re
from argparse import SUPPRESS
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional, Protocol

from reinflect.errors import InputError
from reinflect.options import option

Parameters = dict[str, Any]
"""The body of a request, without its messages."""

# Some chat templates open the tag in the prompt, so that the reply only closes it.
_THINKING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)


def messages(prompt: str) -> list[Any]:
    return [{"role": "user", "content": prompt}]


@dataclass(frozen=True)
class Request:
    key: str
    """A hash of everything that can change the reply."""
    prompt: str
    parameters: Parameters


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
    def of(cls, text: str, truncated: bool, tokens: tuple[object, object], sent: Parameters) -> "Reply":
        """From a server's JSON, which can hold half of a surrogate pair, and counts of any type."""
        read, written = (int(count) if isinstance(count, int | float) else None for count in tokens)
        return cls(text.encode(errors="replace").decode(), truncated, read, written, sent)

    @property
    def said(self) -> str:
        """The text without the model's thinking."""
        return _THINKING.sub("", self.text)


class Model(Protocol):
    def reply(self, prompt: str, parameters: Parameters) -> Reply:
        """Send one user message, once. Raises a `Fault` if there is no reply."""


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    base_url: Optional[str] = option("another server that speaks the vendor's protocol", None, metavar="URL")
    api_key_env: Optional[str] = option("the environment variable that holds the key", None, metavar="NAME")
    temperature: Optional[float] = option("default: that of the method's paper", None, metavar="T")
    concurrency: int = option("requests in flight at once (default: 8)", 8, metavar="N")
    requests_per_minute: Optional[float] = option(
        "never go faster (default: adapt to the server)", None, metavar="N"
    )
    timeout: float = option("how long to wait for one reply (default: 300)", 300.0, metavar="SECONDS")
    cache: Optional[Path] = option("the reply cache (default: in your cache folder)", None, metavar="FILE")
    replay: Optional[Path] = option("take replies from a run's log, and call no model", None, metavar="FILE")
    batch: bool = option("use OpenAI's Batch API: half the price, and up to a day's wait", False)
    limit: Optional[int] = option("answer only the first N rows of each file", None, metavar="N")
    dry_run: bool = option("count the requests and tokens; send and write nothing", False)
    repeat: int = option(SUPPRESS, 0)
    """Which of several like runs this is. Each repeat gets replies of its own."""

    def __post_init__(self) -> None:
        for name in ("concurrency", "requests_per_minute", "timeout", "limit"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"--{name.replace('_', '-')} must be a number above 0")
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError("--temperature must be a number from 0 up")
