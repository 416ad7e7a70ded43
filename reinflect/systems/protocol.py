"""What a system is, and the settings that any system may read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.errors import InputError
from reinflect.llm.model import ModelOptions
from reinflect.options import option
from reinflect.prompting.strategies import STRATEGIES


class System(Protocol):
    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        """One prediction a query. Each depends on the training rows and its own query alone."""


@dataclass(frozen=True, kw_only=True)
class SeededOptions(ModelOptions):
    seed: int = option("every random choice follows it (default: 0)", 0, metavar="N")


@dataclass(frozen=True, kw_only=True)
class Settings(SeededOptions):
    prompt: str = option(
        f"how to ask a hosted model: {', '.join(STRATEGIES)} (default: csv)", "csv", metavar="P"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("--prompt", self.prompt, STRATEGIES)


def require_choice(flag: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"there is no {flag} {value}; choose from {', '.join(choices)}")
