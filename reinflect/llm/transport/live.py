"""Send many requests at once, and store each reply the moment it arrives."""

import queue
import random
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from reinflect.errors import RunError
from reinflect.llm.cache import Cache
from reinflect.llm.errors import FatalError, RejectedError, RequestError
from reinflect.llm.model import Reply, Request
from reinflect.llm.providers.registry import open_model
from reinflect.llm.transport.sender import WAKE_SECONDS, Sender
from reinflect.progress import track

FAILURES_IN_A_ROW = 8
"""After this many requests are given up with no reply in between, the rest are not tried."""
LAST_REPLIES_SECONDS = 3.0
LAST_REPLIES_SECONDS_IF_INTERRUPTED = 0.3
"""Requests in flight are paid for, so a run that is stopping waits a little for them."""


class GivenUp(Exception):
    """So many requests failed that the others would too."""


def send_live(
    sender: Sender, requests: Sequence[Request], cache: Cache, paid: Callable[[Reply], None]
) -> str | None:
    """Put the replies into the cache. If some are missing, returns the reason."""
    open_model(sender.endpoint)  # The SDK's slow import happens here, where Ctrl-C can stop it.
    waiting = list(reversed(requests))
    outcomes: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
    stop, turn = threading.Event(), threading.Lock()
    rival = threading.Event()

    def work() -> None:
        while not stop.is_set():
            with turn:
                if not waiting:
                    return
                # Another run is at work on the same requests. In step, both would pay for each.
                index = random.randrange(len(waiting)) if rival.is_set() else -1
                request = waiting.pop(index)
            try:
                if cache.get(request.key) or not cache.put({request.key: sender.reply(request, paid, stop)}):
                    rival.set()
                outcomes.put(None)
            except Exception as error:
                outcomes.put(error)
                if isinstance(error, FatalError) or not isinstance(error, RequestError):
                    stop.set()

    # Python waits for the threads of an executor at exit, and Ctrl-C must not wait for a slow server.
    count = min(sender.endpoint.options.concurrency, len(requests))
    workers = [threading.Thread(target=work, daemon=True) for _ in range(count)]
    reason, failures, grace = None, 0, LAST_REPLIES_SECONDS
    try:
        for worker in workers:
            worker.start()
        for _request in track(requests, sender.endpoint.name, len(requests)):
            error = _next(outcomes)
            if error is None or (isinstance(error, RejectedError) and sender.endpoint.options.fallback):
                failures = 0
            elif not isinstance(error, RequestError):
                raise error
            else:
                reason, failures = sender.explain(error), failures + 1
                if isinstance(error, FatalError):
                    raise RunError(reason)
                if failures == FAILURES_IN_A_ROW:
                    raise GivenUp(reason)
        return reason
    except KeyboardInterrupt:
        grace = LAST_REPLIES_SECONDS_IF_INTERRUPTED
        raise
    finally:
        stop.set()
        deadline = time.monotonic() + grace
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join(max(0.0, deadline - time.monotonic()))


def _next(outcomes: queue.SimpleQueue[Exception | None]) -> Exception | None:
    while True:
        with suppress(queue.Empty):
            return outcomes.get(timeout=WAKE_SECONDS)
