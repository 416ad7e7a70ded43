"""Run training in the background, one core a job, and keep the arithmetic libraries to one thread."""

import os
import queue
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import chain

from threadpoolctl import ThreadpoolController

from reinflect.progress import track

_SPARE_CORES = threading.Semaphore(max(1, (os.cpu_count() or 1) - 1))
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


class Training:
    """The jobs start at once. They report `total` times in all, and stop early if the program ends."""

    def __init__(self, jobs: Sequence[Iterable[object]], total: int) -> None:
        self._reports: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._jobs, self._total, self._failure = iter(list(jobs)), total, list[BaseException]()
        self._threads = [self._start(_SPARE_CORES) for _ in jobs]

    def wait(self) -> None:
        """With a progress bar. An interruption stops the jobs."""
        if self._threads:
            self._threads.append(self._start(nullcontext()))
        try:
            for _ in track(range(self._total), "Training") if self._threads else ():
                if not self._reports.get():
                    break
        except BaseException as error:
            self._failure.append(error)
        while self._threads:
            self._threads.pop().join()
        if self._failure:
            raise self._failure[0]

    def _start(self, core: AbstractContextManager[object]) -> threading.Thread:
        thread = threading.Thread(target=self._run, args=[core], daemon=False)
        thread.start()
        return thread

    def _run(self, core: AbstractContextManager[object]) -> None:
        try:
            with core, one_thread():
                steps = chain.from_iterable(self._jobs)
                while not self._failure and next(steps, None) is not None:
                    if not threading.main_thread().is_alive():
                        raise SystemExit
                    self._reports.put(True)
        except BaseException as error:
            self._failure.append(error)
            self._reports.put(False)
