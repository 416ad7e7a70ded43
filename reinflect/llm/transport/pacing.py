"""Space out requests, slowing down when the server objects and speeding up while it does not."""

import math
import threading

FIRST_PAUSE = 0.25
MAX_PAUSE = 16.0
FIRST_GAP = 0.01
MAX_GAP = 6.0
SLOWER, FASTER = 2.0, 0.9


class Pacer:
    """Shared by all the requests to one model. The caller gives it the time, in seconds."""

    def __init__(self, per_minute: float | None) -> None:
        self._min_gap = self._gap = 60 / per_minute if per_minute else 0.0
        self._next = self._slowed = -math.inf
        self._pause = FIRST_PAUSE
        self._lock = threading.Lock()

    def delay(self, now: float) -> float:
        """How long to wait before asking again, or 0 to send now."""
        with self._lock:
            if now < self._next:
                return self._next - now
            self._next = now + self._gap
            return 0.0

    def accepted(self, sent: float) -> None:
        with self._lock:
            if sent >= self._slowed:
                self._gap = max(self._min_gap, self._gap * FASTER)
                self._pause = FIRST_PAUSE

    def limited(self, sent: float, now: float, retry_after: float | None) -> None:
        with self._lock:
            # Requests that were in flight together are refused together, and that counts once.
            if sent >= self._slowed:
                self._slowed = now
                self._gap = max(self._min_gap, FIRST_GAP, min(self._gap * SLOWER, MAX_GAP))
                if retry_after is None:
                    retry_after = self._pause
                    self._pause = min(self._pause * 2, MAX_PAUSE)
            self._next = max(self._next, now + (retry_after or 0.0))
