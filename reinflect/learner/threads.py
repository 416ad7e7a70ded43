"""Share the cores among training jobs, and keep the arithmetic libraries to one thread."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count

from threadpoolctl import ThreadpoolController

from reinflect.progress import track

_SPARE_CORES = threading.Semaphore(max(1, (os.process_cpu_count() or 1) - 1))
"""One is left to the program itself, until it waits."""


class _OneThread:
    """The matrices are small, and on a busy computer more threads are far slower.

    The limit is the whole process's, so it is lifted only when its last user is done.
    """

    def __init__(self) -> None:
        self._libraries, self._lock = ThreadpoolController(), threading.Lock()
        self._users, self._limit = 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._libraries.limit(limits=1))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.close()


one_thread = _OneThread()


@dataclass(eq=False)
class _Job:
    training: Training
    steps: Iterator[object]
    turns: int = 0
    is_running: bool = False


_jobs: list[_Job] = []
"""Those that have not ended, of every training."""
_changed, _numbers = threading.Condition(), count()


class Training:
    """The jobs start at once. They report `total` times in all, and stop early if the program ends.

    Whichever core is free takes a job to its next report: one of the oldest training, and the least advanced.
    """

    def __init__(self, jobs: Sequence[Iterable[object]], total: int) -> None:
        self.number, self.reports, self.failures = next(_numbers), 0, list[BaseException]()
        self._total = total
        with _changed:
            _jobs.extend(_Job(self, iter(job)) for job in jobs)
            _changed.notify_all()
        for _ in jobs:
            threading.Thread(target=_work_in_background, daemon=False).start()

    def wait(self) -> None:
        """With a progress bar. Whoever waits lends a core, and an interruption stops the jobs."""
        try:
            for reports in track(range(self._total), "Training") if not self._has_ended() else ():
                _work(partial(self._has_passed, reports))
                if self.failures:
                    break
        except BaseException as error:
            self.failures.append(error)
        _work(self._has_ended)
        if self.failures:
            raise self.failures[0]

    def _has_passed(self, reports: int) -> bool:
        return self.reports > reports or self._has_ended()

    def _has_ended(self) -> bool:
        with _changed:
            return not any(job.training is self for job in _jobs)


def _work_in_background() -> None:
    with _SPARE_CORES:
        _work(lambda: not _jobs or not threading.main_thread().is_alive())


def _work(until: Callable[[], bool]) -> None:
    while True:
        with _changed:
            _changed.wait_for(lambda: until() or not all(job.is_running for job in _jobs))
            if until():
                return
            job = min(_jobs, key=lambda job: (job.is_running, job.training.number, job.turns))
            job.is_running = True
        _take_turn(job)


def _take_turn(job: _Job) -> None:
    goes_on = False
    try:
        with one_thread():
            goes_on = not job.training.failures and next(job.steps, None) is not None
    except BaseException as error:
        job.training.failures.append(error)
        if not isinstance(error, Exception):
            raise
    finally:
        with _changed:
            job.is_running, job.turns = False, job.turns + 1
            job.training.reports += goes_on
            if not goes_on:
                _jobs.remove(job)
            _changed.notify_all()
