"""What a model is, and the options of every command that calls one."""

from argparse import SUPPRESS
from dataclasses import dataclass
from typing import Optional, Protocol

from reinflect.errors import InputError
from reinflect.options import option


class Model(Protocol):
    def reply(self, prompt: str) -> str:
        """The text of the reply to one user message. Raises `RunError` if there is none."""


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    base_url: Optional[str] = option("another server that speaks the vendor's protocol", None, metavar="URL")
    api_key_env: Optional[str] = option("the environment variable that holds the key", None, metavar="NAME")
    temperature: Optional[float] = option("default: 0.1 for OpenAI and 0.3 for Cohere", None, metavar="T")
    concurrency: int = option("requests in flight at once (default: 8)", 8, metavar="N")
    limit: Optional[int] = option("answer only the first N rows of each file", None, metavar="N")
    repeat: int = option(SUPPRESS, 0)
    """Which of several like runs this is. Each repeat gets replies of its own."""

    def __post_init__(self) -> None:
        for name, value in (("--concurrency", self.concurrency), ("--limit", self.limit)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be at least 1")
