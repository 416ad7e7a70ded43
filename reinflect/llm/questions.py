"""What a method asks of a model: a question, perhaps after a first call that writes notes for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from reinflect.llm.model import Reply, Request
from reinflect.llm.options import ModelOptions
from reinflect.llm.providers.endpoint import Endpoint
from reinflect.llm.reply_log import Asked


class Respondent:
    """A model on its server, at one temperature. `temperature` is the method's own, which users override."""

    def __init__(self, name: str, options: ModelOptions, temperature: float | None = None) -> None:
        self.endpoint = Endpoint(name, options)
        choices = options.temperature, temperature, self.endpoint.vendor.temperature
        self.temperature = next(choice for choice in choices if choice is not None)


@dataclass(frozen=True)
class Question[Answer]:
    respondent: Respondent
    prompt: str
    read: Callable[[Reply], Answer]
    """Finds the answer. It must cope with any text."""
    max_tokens: int
    """The method's own limit, which users override."""
    likely_tokens: int
    """The usual length of the reply, for a dry run's estimate."""
    about: Mapping[str, object] = field(default_factory=dict)
    """What the reply log should say of it."""

    @property
    def asked(self) -> Asked:
        endpoint = self.respondent.endpoint
        return endpoint.name, endpoint.options.repeat, self.prompt

    @property
    def limit(self) -> int:
        return self.respondent.endpoint.options.max_tokens or self.max_tokens

    @cached_property
    def request(self) -> Request:
        endpoint = self.respondent.endpoint
        parameters = endpoint.parameters(self.respondent.temperature, self.limit)
        return Request(endpoint.cache_key(self.prompt, parameters), self.prompt, parameters, self.read)


@dataclass(frozen=True)
class Dialogue[Answer]:
    question: Callable[[str], Question[Answer]]
    """Makes the question from the notes, which are empty if none were asked for."""
    notes: Question[str] | None = None
