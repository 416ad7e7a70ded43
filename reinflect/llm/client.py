"""Put many questions to a model, and read an answer from each reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from reinflect.llm.calls import Attempt, calling_models, current
from reinflect.llm.cost import BYTES_PER_TOKEN, Estimate, estimate_tokens
from reinflect.llm.endpoint import Endpoint
from reinflect.llm.model import ModelOptions, Reply, Request
from reinflect.llm.reply_log import Exchange
from reinflect.llm.sender import Sender

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Question(Generic[Answer]):
    prompt: str
    read: Callable[[Reply], Answer]
    """Finds the answer. It must cope with any text."""
    most_tokens: int
    likely_tokens: int
    """The usual length of the reply, for a dry run's estimate."""
    about: Mapping[str, object] = field(default_factory=dict)
    """What the reply log should say of it."""


class Client:
    def __init__(self, name: str, options: ModelOptions, temperature: float | None = None) -> None:
        """`temperature` is the method's own default, which the user's option overrides."""
        self._name, self._options = name, options
        self._endpoint = Endpoint(name, options)
        self._sender = Sender(self._endpoint)
        choices = options.temperature, temperature, self._endpoint.vendor.temperature
        self._temperature = next(choice for choice in choices if choice is not None)

    def answers(self, questions: Sequence[Question[Answer]]) -> list[Answer]:
        """One answer a question. Equal prompts are sent once, and a stored one is not sent at all."""
        if (scope := current.get(None)) is None:
            return calling_models(lambda: self.answers(questions), self._options)
        attempt, supply, repeat = scope.attempt, scope.attempt.supply, self._options.repeat
        self._sender = supply.shared(self._sender)
        requests = [
            self._endpoint.request(question.prompt, self._temperature, question.most_tokens, repeat)
            for question in questions
        ]
        replies = {r.key: supply.stored((self._name, repeat, r.prompt), r) for r in requests}
        missing = {request.key: request for request in requests if replies[request.key] is None}
        if missing and not attempt.options.dry_run and not scope.guessing:
            if attempt.options.batch:
                attempt.wanted[self._sender].update(missing)
            else:
                supply.send(self._sender, list(missing.values()))
                replies.update({key: supply.cache.get(key) for key in missing})

        answers = []
        batched = supply.cache.batched_keys() if missing else set()
        for question, request in zip(questions, requests, strict=True):
            reply = replies[request.key]
            self._estimate(attempt, question, request, cached=bool(reply) or request.key in batched)
            answers.append(question.read(reply or _stand_in(request, question.likely_tokens)))
            if reply:
                asked, about = (self._name, repeat, question.prompt), {**scope.about, **question.about}
                attempt.exchanges.append(Exchange(asked, about, reply, answers[-1]))
            else:
                attempt.stand_ins += 1
                scope.guessing = True
        return answers

    def _estimate(self, attempt: Attempt, question: Question[Answer], request: Request, cached: bool) -> None:
        if request.key in attempt.counted:
            return
        attempt.counted.add(request.key)
        estimate = attempt.estimates.setdefault(self._name, Estimate(self._name))
        estimate.requests += 1
        if cached:
            estimate.cached += 1
        else:
            estimate.to_send += 1
            estimate.input_tokens += estimate_tokens(question.prompt)
            estimate.output_tokens += question.likely_tokens
            estimate.output_limit += question.most_tokens


def _stand_in(request: Request, tokens: int) -> Reply:
    """As long as the real reply is likely to be, and as unlike the others: a later prompt may quote it."""
    return Reply(request.key[:16].ljust(round(tokens * BYTES_PER_TOKEN), "x"))
