"""Call a function in a process of its own, where it cannot keep the GIL from the pages or from other work."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection

from reinflect.errors import RunError

AFTER_PAGES, LAST = 5, 19
"""The niceness of a call: its place in the queue for the cores."""


class Worker[**Arguments, Result]:
    """The function keeps its state between calls. The process ends when the worker is dropped."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        with theirs:
            context.Process(target=_serve, args=[theirs, gc.get_threshold()], daemon=True).start()
        self._connection.send(function)

    def call(self, niceness: int, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            self._connection.send((niceness, arguments, named))
            result, failure = self._connection.recv()
        except EOFError, OSError:
            raise RunError("its process was stopped") from None
        if failure:
            raise RunError(failure)
        return result


def _serve(connection: Connection, gc_thresholds: tuple[int, int, int]) -> None:
    """It ends at an `EOFError`. Ctrl-C and the terminal are the parent's."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(*gc_thresholds)
    function = connection.recv()
    while True:
        niceness, arguments, named = connection.recv()
        try:
            with ThreadPoolExecutor(1, initializer=_give_way, initargs=(niceness,)) as thread:
                connection.send((thread.submit(function, *arguments, **named).result(), ""))
        except Exception as error:
            connection.send((None, str(error) or type(error).__name__))


def _give_way(niceness: int) -> None:
    """Niceness cannot be taken back. Only on Linux does it end with the thread and those that it starts."""
    if sys.platform == "linux":
        os.nice(niceness)


def _end_with_parent() -> None:
    """Even in the middle of a call, and however the parent ends."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
