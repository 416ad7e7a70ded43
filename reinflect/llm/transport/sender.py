"""Get one reply out of a server, whatever it takes: the one place that paces, retries and adapts."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from functools import partial

from reinflect.llm.errors import (
    FatalError,
    NoRoomError,
    RateLimitError,
    RejectedError,
    RequestError,
    TransientError,
    UnreachableError,
    is_error_message,
    one_line,
)
from reinflect.llm.model import Model, Parameters, Reply, Request
from reinflect.llm.providers.endpoint import Endpoint
from reinflect.llm.providers.registry import open_model
from reinflect.llm.transport.adaptation import Adaptation, is_cut_early, is_unfinished, token_limit
from reinflect.llm.transport.pacing import Pacer

WAITS = (0.25, 0.5, 1, 2, 4, 8, 15)
"""Seconds before each retry."""
WAITS_TO_RECONNECT = (*WAITS, 30, 30, 30)
"""A laptop that has slept needs longer to find its network again."""
TRIES_TO_REACH = 3
"""A server that has never been reached is more likely a wrong address than a passing fault."""
PATIENCE = 600.0
"""Seconds of nothing but rate limits after which a run stops."""
TRIES_TO_FINISH = 5
MORE_TOKENS = 4
MAX_TOKENS = 16_384
WAKE_SECONDS = 0.1
"""On Windows, Ctrl-C does not end a wait for a queue or an event, so no such wait is longer than this."""


log = logging.getLogger(__name__)


class Stopped(Exception):
    """The run no longer wants this reply."""


class Sender:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.adaptation = Adaptation(endpoint)
        self.rejected: dict[str, str] = {}
        """By a request's key, why the server will not answer it."""
        self._pacer = Pacer(endpoint.options.requests_per_minute)
        self.has_replied = self._reached = False
        self._limited_since: float | None = None
        self._idle: queue.LifoQueue[Model] = queue.LifoQueue()
        self._opening = threading.Lock()

    def reply(self, request: Request, paid: Callable[[Reply], None], stop: threading.Event) -> Reply:
        """Ask until the reply is whole. One that never is becomes the model's answer, to be paid for once."""
        try:
            reply = self._accepted_reply(request, 0, stop)
        except RejectedError as rejection:
            self.rejected[request.key] = self.explain(rejection)
            raise
        paid(reply)
        self.has_replied = True
        thinks = reply.truncated and not is_cut_early(reply)
        ceiling = self.endpoint.options.max_tokens or MAX_TOKENS
        for _ in range(TRIES_TO_FINISH - 1):
            limit = token_limit(reply.sent)
            thought_too_long = reply.truncated and limit >= ceiling and not is_cut_early(reply)
            if thought_too_long or not is_unfinished(reply, request):
                break
            if reply.truncated:
                limit = min(limit * MORE_TOKENS, ceiling)
            try:
                reply = self._accepted_reply(request, limit, stop)
            except RejectedError:
                break  # The model allows no more tokens.
            paid(reply)
            if thinks and not reply.truncated and reply.said.strip():
                self.adaptation.needs_tokens(limit)
        if reply.truncated and is_unfinished(reply, request):
            log.warning("%s ran out of tokens before it answered; see --max-tokens", self.endpoint.name)
        return reply

    def persist[Result](self, call: Callable[[], Result], stop: threading.Event) -> Result:
        """Make a call in its turn, and again after each fault that may pass."""
        failures = 0
        while True:
            while not stop.is_set() and (delay := self._pacer.delay(time.monotonic())):
                _pause(delay, stop)
            if stop.is_set():
                raise Stopped
            sent = time.monotonic()
            try:
                result = call()
            except TransientError as fault:
                self._reached |= not isinstance(fault, UnreachableError)
                if (fault.wait or 0) > PATIENCE:
                    raise FatalError(f"asks for a wait of {fault.wait:,.0f} seconds", fault.detail) from None
                if isinstance(fault, RateLimitError):
                    self._slow_down(fault, sent)
                    continue
                failures += 1
                if not self._reached and failures == TRIES_TO_REACH:
                    raise FatalError(str(fault), fault.detail) from None
                waits = WAITS_TO_RECONNECT if isinstance(fault, UnreachableError) else WAITS
                if failures > len(waits):
                    raise
                if failures == len(WAITS) - 1:
                    log.info("%s %s; still trying.", self.endpoint.server, fault)
                _pause(max(waits[failures - 1], fault.wait or 0), stop)
            else:
                self._reached, self._limited_since = True, None
                self._pacer.accepted(sent)
                return result

    def explain(self, fault: RequestError) -> str:
        detail = one_line(self.endpoint.without_secrets(fault.detail))
        return f"{self.endpoint.server} {fault}" + (f": {detail}" if detail else "")

    def _accepted_reply(self, request: Request, min_tokens: int, stop: threading.Event) -> Reply:
        while True:
            sent = self.adaptation.apply(request.parameters, min_tokens)
            try:
                return self.persist(partial(self._send, request.prompt, sent), stop)
            except NoRoomError:
                return Reply("", truncated=True, sent=sent)
            except RejectedError as rejection:
                if not self.adaptation.learn(request.parameters, sent, rejection.detail):
                    raise

    def _send(self, prompt: str, parameters: Parameters) -> Reply:
        """Each request in flight has a client to itself: in a shared one, each checks every connection."""
        try:
            model = self._idle.get_nowait()
        except queue.Empty:
            with self._opening:
                model = open_model(self.endpoint)
        try:
            reply = model.reply(prompt, parameters)
        finally:
            self._idle.put(model)
        if is_error_message(reply.text, prompt):
            raise TransientError("sent an error message in place of a reply", reply.text)
        return reply

    def _slow_down(self, fault: RateLimitError, sent: float) -> None:
        now = time.monotonic()
        since = self._limited_since = self._limited_since or now
        if now - since > PATIENCE:
            raise FatalError(
                f"has limited every request for {PATIENCE / 60:.0f} minutes", fault.detail
            ) from None
        log.info("%s limits the rate of requests; slowing down.", self.endpoint.server)
        self._pacer.limited(sent, now, fault.wait)


def _pause(seconds: float, stop: threading.Event) -> None:
    end = time.monotonic() + seconds
    while not stop.is_set() and (left := end - time.monotonic()) > 0:
        stop.wait(min(left, WAKE_SECONDS))
