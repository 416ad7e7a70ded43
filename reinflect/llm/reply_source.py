"""Where one run's replies come from: a log, the cache, a batch or the server."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from reinflect.errors import InputError
from reinflect.llm.cache import Cache, default_path
from reinflect.llm.cost import Estimate, Usage
from reinflect.llm.errors import is_error_message
from reinflect.llm.model import Reply, Request
from reinflect.llm.options import ModelOptions
from reinflect.llm.providers.endpoint import Endpoint
from reinflect.llm.questions import Question
from reinflect.llm.reply_log import Asked, read_log
from reinflect.llm.transport.adaptation import token_limit
from reinflect.llm.transport.live import GivenUp, send_live
from reinflect.llm.transport.sender import Sender
lazy from reinflect.llm.transport.batches import Batches

BATCH_TRIES = 3


class ReplySource:
    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self.usage: defaultdict[str, Usage] = defaultdict(Usage)
        self.estimates: dict[str, Estimate] = {}
        self.reason: str | None = None
        """Why the last request that went unanswered did."""
        self._senders: dict[tuple[str, str], Sender] = {}
        self._given_up: set[Sender] = set()
        self._batched: Counter[str] = Counter()

    @cached_property
    def cache(self) -> Cache:
        path = Path(self._options.cache or default_path()).expanduser()
        return Cache(path, create=not self._options.dry_run)

    @cached_property
    def _log(self) -> dict[Asked, Reply]:
        return read_log(self._options.replay or "")

    def replies(self, questions: Sequence[Question[Any]]) -> list[Reply | None]:
        """None where no reply could be had. Equal prompts are sent once, and a stored one is not sent."""
        distinct = {question.request.key: question for question in questions}
        found = {key: self._stored(question) for key, question in distinct.items()}
        missing = {key: question for key, question in distinct.items() if found[key] is None}
        if self._options.dry_run:
            paid_for = self.cache.batched_keys() if missing else set()
            for key, question in distinct.items():
                model = question.respondent.endpoint.name
                estimate = self.estimates.setdefault(model, Estimate(model))
                estimate.add(question, cached=key not in missing or key in paid_for)
        elif missing:
            self._fetch(missing.values())
            found |= {key: self.cache.get(key) for key in missing}
        return [found[question.request.key] for question in questions]

    def rejection(self, question: Question[Any]) -> str | None:
        """Why the server will not answer this question, if it has said so."""
        return self._sender(question.respondent.endpoint).rejected.get(question.request.key)

    def _stored(self, question: Question[Any]) -> Reply | None:
        model, key = question.respondent.endpoint.name, question.request.key
        reply = self._log.get(question.asked) if self._options.replay else self.cache.get(key)
        if self._options.replay and reply is None:
            raise InputError(
                f"{self._options.replay} has no reply from {model} to one of the prompts; "
                "replay it with the run's own system, data and options"
            )
        if reply and not self._options.replay and self._is_worth_asking_again(reply, question):
            if not self._options.dry_run:
                self.cache.discard(key)
            return None
        self.usage[model].cached += reply is not None
        return reply

    def _is_worth_asking_again(self, reply: Reply, question: Question[Any]) -> bool:
        """A gateway's complaint, or a reply that was cut off before any answer and never had more room."""
        if reply.truncated and not self._options.max_tokens and token_limit(reply.sent) == question.limit:
            return not (reply.said.strip() and question.read(reply))
        return is_error_message(reply.text, question.prompt)

    def _fetch(self, questions: Iterable[Question[Any]]) -> None:
        wanted: dict[Sender, list[Request]] = defaultdict(list)
        for question in questions:
            wanted[self._sender(question.respondent.endpoint)].append(question.request)
        if self._options.batch:
            while self._send_batches(wanted):
                pass
        else:
            for sender, requests in wanted.items():
                self._send(sender, requests)

    def _sender(self, endpoint: Endpoint) -> Sender:
        """One a model, so that what it learnt of pace and parameters serves every language."""
        if (key := (endpoint.name, endpoint.url)) not in self._senders:
            self._senders[key] = Sender(endpoint)
        return self._senders[key]

    def _send(self, sender: Sender, requests: Sequence[Request]) -> None:
        """Fetch replies into the cache now. A batch that holds some is awaited, not paid for again."""
        if {request.key for request in requests} & self.cache.batched_keys():
            Batches(sender, self.cache, self.usage[sender.endpoint.name].add).collect(requests)
        if requests and sender not in self._given_up:
            try:
                reason = send_live(sender, requests, self.cache, self.usage[sender.endpoint.name].add)
            except GivenUp as given_up:
                self._given_up.add(sender)
                reason = str(given_up)
            self.reason = reason or self.reason

    def _send_batches(self, wanted: Mapping[Sender, Sequence[Request]]) -> bool:
        """Send every model's batch, then wait for them all. False if nothing is left to try."""
        under_way = []
        for sender, asked in wanted.items():
            requests = [r for r in asked if self._batched[r.key] < BATCH_TRIES and not self.cache.get(r.key)]
            if requests and sender not in self._given_up and self._works(sender, requests):
                self._batched.update(request.key for request in requests)
                batches = Batches(sender, self.cache, self.usage[sender.endpoint.name].add)
                batches.submit([request for request in requests if request.key not in sender.rejected])
                under_way.append((sender, batches, requests))
        for sender, batches, requests in under_way:
            batches.collect(requests)
            self.reason = batches.reason or self.reason
            self._send(sender, [request for request in requests if request.key in batches.unfinished])
            if batches.cancelled:
                self._given_up.add(sender)
        return bool(under_way)

    def close(self) -> None:
        if "cache" in vars(self):
            self.cache.close()

    def _works(self, sender: Sender, requests: Sequence[Request]) -> bool:
        """Send one request live: a wrong model or parameter should show now, not tomorrow."""
        taken = self.cache.batched_keys()
        trials = [request for request in requests if request.key not in taken][:BATCH_TRIES]
        for request in trials:
            if not sender.has_replied and request.key not in sender.rejected:
                self._send(sender, [request])
        if self._options.fallback and all(request.key in sender.rejected for request in trials):
            return True
        return sender.has_replied or not trials or any(self.cache.get(request.key) for request in trials)
