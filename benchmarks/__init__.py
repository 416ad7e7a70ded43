"""Timings as ratios to a peer in the same run, and accuracy. Run one with `python -m benchmarks.NAME`."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def data_folder() -> Path:
    return Path(os.environ.get("REINFLECT_DATA") or sys.exit("Set REINFLECT_DATA to the evaluation data."))


def on_every_core(work: Callable, jobs: Iterable) -> Iterator:
    with ProcessPoolExecutor() as workers:
        yield from workers.map(work, jobs)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
