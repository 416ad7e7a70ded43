"""What a system is. Each prediction depends on the training rows and its own query alone."""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction
from reinflect.llm.session import Pending, Session


class LocalSystem(Protocol):
    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        """One prediction a query."""


@runtime_checkable
class HostedSystem(Protocol):
    def request(
        self, queries: Sequence[Query], session: Session, about: Mapping[str, object]
    ) -> Pending[list[Prediction]]:
        """Put the queries to a model. `about` is for the reply log."""


System = LocalSystem | HostedSystem
