"""Estimate what a run would use, and count what it did."""

import logging
import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from reinflect.llm.model import Reply
from reinflect.llm.questions import Question

BYTES_PER_TOKEN = 2.5
"""A guess for large vocabularies. SmolLM2's small one gives 1.8 to 2.1 on the official test sets' prompts."""
COHERE_CALLS_A_MONTH = 1000

log = logging.getLogger(__name__)


def estimate_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


@dataclass
class Estimate:
    """For one model. Equal prompts are one request, and the tokens are those of the requests to send."""

    model: str
    requests: int = 0
    cached: int = 0
    """Stored, or in a batch that has been sent."""
    to_send: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    output_limit: int = 0

    def add(self, question: Question[Any], cached: bool) -> None:
        self.requests += 1
        if cached:
            self.cached += 1
        else:
            self.to_send += 1
            self.input_tokens += estimate_tokens(question.prompt)
            self.output_tokens += min(question.likely_tokens, question.limit)
            self.output_limit += question.limit


def warn_of_allowance(estimates: Iterable[Estimate]) -> None:
    calls = sum(estimate.to_send for estimate in estimates if estimate.model.startswith("cohere/"))
    if calls > COHERE_CALLS_A_MONTH:
        log.warning(
            "this needs %s calls, but Cohere allows %s a month on trial keys and for some models",
            *(f"{calls:,}", f"{COHERE_CALLS_A_MONTH:,}"),
        )


class DryRun(Exception):
    """Ends a dry run, before anything is written."""

    def __init__(self, estimates: list[Estimate]) -> None:
        super().__init__(estimates)
        self.estimates = estimates


class Usage:
    """What one model was paid for in this run, replies that had to be asked for again included."""

    def __init__(self) -> None:
        self._replies = self._input = self._output = self._uncounted = 0
        self._lock = threading.Lock()
        self.cached = 0

    def __bool__(self) -> bool:
        return bool(self._replies or self.cached)

    def add(self, reply: Reply) -> None:
        with self._lock:
            self._replies += 1
            self._input += reply.input_tokens or 0
            self._output += reply.output_tokens or 0
            self._uncounted += reply.input_tokens is None

    def __str__(self) -> str:
        text = f"{self._replies:,} new replies and {self.cached:,} stored; "
        text += f"used {self._input:,} input and {self._output:,} output tokens"
        return text + (f", without {self._uncounted:,} replies that gave no count" if self._uncounted else "")
