"""What a system is, and the settings that any system may read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.llm.model import ModelOptions
from reinflect.options import option


class System(Protocol):
    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        """One prediction a query. Each depends on the training rows and its own query alone."""


@dataclass(frozen=True, kw_only=True)
class Settings(ModelOptions):
    seed: int = option("every random choice follows it (default: 0)", 0, metavar="N")
