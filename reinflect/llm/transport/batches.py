"""OpenAI's Batch API. The cache knows of a batch before the server does, so that none is sent twice."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, Final, cast

from reinflect.errors import RunError
from reinflect.llm.cache import Batch, Cache
from reinflect.llm.errors import NotFoundError, RejectedError, RequestError, error_for, is_error_message
from reinflect.llm.model import Reply, Request, messages
from reinflect.llm.providers.openai_model import OpenAIModel, read_completion
from reinflect.llm.providers.registry import open_model
from reinflect.llm.transport.adaptation import is_unfinished
from reinflect.llm.transport.sender import Sender

PATH: Final = "/v1/chat/completions"
# OpenAI's limits.
MAX_REQUESTS = 50_000
MAX_BYTES = 200_000_000
KEPT_SECONDS = 31 * 86_400

CLOCK_SKEW = 86_400
FIRST_POLL, MAX_POLL = 0.5, 60.0
ENDED = ("completed", "failed", "expired", "cancelled")


log = logging.getLogger(__name__)


class Batches:
    def __init__(self, sender: Sender, cache: Cache, paid: Callable[[Reply], None]) -> None:
        self._sender, self._cache, self._paid = sender, cache, paid
        self._model = cast(OpenAIModel, open_model(sender.endpoint))
        self._sdk = self._model.sdk
        self.unfinished: set[str] = set()
        """The keys of replies that were empty, cut off or rejected. Another batch would fare no better."""
        self.reason: str | None = None
        """Why some request got no reply."""
        self.cancelled = False

    def submit(self, requests: Sequence[Request]) -> None:
        """Send the requests that are neither answered nor in a batch already."""
        with self._cache.alone():
            taken = self._cache.batched_keys()
            new = [r for r in requests if r.key not in taken and not self._cache.get(r.key)]
            sent = {request.key: self._sender.adaptation.apply(request.parameters) for request in new}
            lines = {r.key: _line(r.key, {**sent[r.key], "messages": messages(r.prompt)}) for r in new}
            for keys in _files(lines):
                file = self._call(partial(self._upload, b"".join(lines[key] for key in keys)))
                batch = Batch(file, None, time.time(), {key: sent[key] for key in keys})
                self._cache.remember(batch)
                self._start(batch, maybe_started=False)

    def collect(self, requests: Sequence[Request]) -> None:
        """Wait for every batch that holds one of these requests, and store its replies."""
        pause, wanted = FIRST_POLL, {request.key: request for request in requests}
        while batches := [b for b in self._cache.batches() if not b.sent.keys().isdisjoint(wanted)]:
            if not all([self._check(batch, wanted) for batch in batches]):  # noqa: C419  Each is checked.
                time.sleep(pause)
                pause = min(pause * 1.5, MAX_POLL)

    def _check(self, batch: Batch, wanted: Mapping[str, Request]) -> bool:
        """Whether to look again at once, because the batch has just been started or has ended."""
        with self._cache.alone():
            if batch not in self._cache.batches():
                return True  # Another run has dealt with it.
            try:
                if batch.id is None:
                    self._start(batch, maybe_started=True)
                    return True
                state = self._call(partial(self._state, batch.id), may_be_gone=True)
                if state.status not in ENDED:
                    done = state.request_counts.completed if state.request_counts else 0
                    counts = f"{done:,} of {len(batch.sent):,} done"
                    log.info("Waiting for %s: %s. It goes on if you stop this run.", batch.id, counts)
                    return False
                self._store(batch, state, wanted)
            except NotFoundError:
                if time.time() - batch.created < KEPT_SECONDS:
                    raise RunError(
                        f"{self._sender.endpoint.server} does not know {batch.id}, which holds these "
                        "requests. Use the key that sent it, or another --cache to pay for them again"
                    ) from None
                self._cache.forget(batch)
            return True

    def _start(self, batch: Batch, maybe_started: bool) -> None:
        def start() -> str:
            nonlocal maybe_started
            if maybe_started:
                listed = self._sdk.batches.list(limit=100)  # Newest first.
                for state in takewhile(lambda s: s.created_at > batch.created - CLOCK_SKEW, listed):
                    if state.input_file_id == batch.file:
                        return state.id
            maybe_started = True  # The server may act on this call and still fail to answer it.
            return self._sdk.batches.create(
                input_file_id=batch.file, endpoint=PATH, completion_window="24h"
            ).id

        id = self._call(start, refused=partial(self._cache.forget, batch))
        self._cache.remember(replace(batch, id=id))
        log.info("Sent %s requests as %s.", f"{len(batch.sent):,}", id)

    def _store(self, batch: Batch, state: Any, wanted: Mapping[str, Request]) -> None:
        files = [file for file in (state.output_file_id, state.error_file_id) if file]
        results = [r for file in files for r in self._call(partial(self._results, file), may_be_gone=True)]
        replies: dict[str, Reply] = {}
        self.reason = f"{batch.id} ended as {state.status}"
        for result in results:
            if (key := result.get("custom_id")) not in batch.sent:
                continue
            try:
                reply = self._read(result, batch.sent[key])
            except RequestError as fault:
                self.reason = self._sender.explain(fault)
                if isinstance(fault, RejectedError):
                    self.unfinished.add(key)
                continue
            self._paid(reply)
            # Another run's reply is kept as it is. That run judges it when it finds it in the cache.
            request = wanted.get(key)
            if request and (is_unfinished(reply, request) or is_error_message(reply.text, request.prompt)):
                self.unfinished.add(key)
            else:
                replies[key] = reply
        self._cache.put(replies)
        self._cache.forget(batch)
        for file in (batch.file, *files):
            with suppress(RequestError), self._model.faults():
                self._sdk.files.delete(file)
        self.cancelled |= state.status == "cancelled"
        if state.status == "failed":
            errors = state.errors.data if state.errors and state.errors.data else []
            detail = " ".join(str(error.message) for error in errors)
            raise RunError(self._sender.explain(RequestError(f"failed {batch.id}", detail)))

    def _read(self, result: Any, sent: dict[str, Any]) -> Reply:
        with self._model.faults():
            response = result.get("response") or {"status_code": 500, "body": result.get("error")}
            if response["status_code"] != 200:
                raise error_for(response["status_code"], {}, response["body"], sent["model"])
            return read_completion(response["body"], sent)

    def _upload(self, content: bytes) -> str:
        return self._sdk.files.create(file=("requests.jsonl", content), purpose="batch").id

    def _state(self, id: str) -> Any:
        state = self._sdk.batches.retrieve(id)
        if not state.status:
            raise ValueError("not a batch")
        return state

    def _results(self, file: str) -> list[dict[str, Any]]:
        lines = self._sdk.files.content(file).content.splitlines()
        return [dict(json.loads(line)) for line in lines if line.strip()]

    def _call[Result](
        self, call: Callable[[], Result], may_be_gone: bool = False, refused: Callable[[], None] | None = None
    ) -> Result:
        def attempt() -> Result:
            with self._model.faults():
                return call()

        try:
            return self._sender.persist(attempt, threading.Event())
        except RequestError as fault:
            if isinstance(fault, NotFoundError):
                if may_be_gone:
                    raise
                fault = NotFoundError("has no Batch API; leave out --batch")
            if refused and isinstance(fault, NotFoundError | RejectedError):
                refused()
            raise RunError(self._sender.explain(fault)) from None


def _line(key: str, body: dict[str, Any]) -> bytes:
    return json.dumps({"custom_id": key, "method": "POST", "url": PATH, "body": body}).encode() + b"\n"


def _files(lines: dict[str, bytes]) -> Iterator[list[str]]:
    """The keys, in groups that each fit into one batch."""
    keys: list[str] = []
    size = 0
    for key, line in lines.items():
        if len(keys) == MAX_REQUESTS or size + len(line) > MAX_BYTES:
            yield keys
            keys, size = [], 0
        keys.append(key)
        size += len(line)
    if keys:
        yield keys
