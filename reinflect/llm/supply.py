"""Where one run's replies come from: a log, the cache, a batch or the server."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from reinflect.errors import InputError
from reinflect.llm.cache import Cache, default_path
from reinflect.llm.cost import Usage
from reinflect.llm.live import GivenUp, send_live
from reinflect.llm.model import ModelOptions, Reply, Request
from reinflect.llm.reply_log import Asked, read_log
from reinflect.llm.sender import Sender

BATCH_TRIES = 3


class Supply:
    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self.usage: defaultdict[str, Usage] = defaultdict(Usage)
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

    def shared(self, sender: Sender) -> Sender:
        """One sender a model, so that what it learnt of pace and parameters serves every language."""
        return self._senders.setdefault((sender.endpoint.name, sender.endpoint.url), sender)

    def stored(self, asked: Asked, request: Request) -> Reply | None:
        model = asked[0]
        reply = self._log.get(asked) if self._options.replay else self.cache.get(request.key)
        if self._options.replay and reply is None:
            raise InputError(
                f"{self._options.replay} has no reply from {model} to one of the prompts; "
                "replay it with the run's own system, data and options"
            )
        if request.key not in (usage := self.usage[model]).needed:
            usage.needed.add(request.key)
            usage.cached += reply is not None
        return reply

    def send(self, sender: Sender, requests: Sequence[Request]) -> None:
        """Fetch replies into the cache now. A batch that holds some is awaited, not paid for again."""
        keys = {request.key for request in requests}
        if keys & self.cache.batched_keys():
            from reinflect.llm.batches import Batches

            Batches(sender, self.cache, self.usage[sender.endpoint.name].add).collect(keys)
        if requests and sender not in self._given_up:
            try:
                reason = send_live(sender, requests, self.cache, self.usage[sender.endpoint.name].add)
            except GivenUp as given_up:
                self._given_up.add(sender)
                reason = str(given_up)
            self.reason = reason or self.reason

    def send_batches(self, wanted: Mapping[Sender, Mapping[str, Request]]) -> bool:
        """Send every model's batch, then wait for them all. False if nothing is left to try."""
        from reinflect.llm.batches import Batches

        under_way = []
        for sender, by_key in wanted.items():
            requests = [request for key, request in by_key.items() if self._batched[key] < BATCH_TRIES]
            if requests and sender not in self._given_up and self._works(sender, requests):
                self._batched.update(request.key for request in requests)
                batches = Batches(sender, self.cache, self.usage[sender.endpoint.name].add)
                batches.submit(requests)
                under_way.append((sender, batches, requests))
        for sender, batches, requests in under_way:
            batches.collect({request.key for request in requests})
            self.reason = batches.reason or self.reason
            self.send(sender, [request for request in requests if request.key in batches.unfinished])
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
            if not sender.has_replied:
                self.send(sender, [request])
        return sender.has_replied or not trials or any(self.cache.get(request.key) for request in trials)
