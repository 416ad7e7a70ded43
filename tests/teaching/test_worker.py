"""The process in which a project's learner runs."""

import multiprocessing
import os
import subprocess
import sys

import pytest

from reinflect.errors import RunError
from reinflect.teaching.project.worker import Worker
from tests.studio.running import ROOT

ABANDON = """
import os, signal
from reinflect.teaching.project.worker import Worker
Worker(exec).call(0, f"import os, time; os.kill({os.getpid()}, {signal.SIGKILL:d}); time.sleep(300)")
"""


def test_a_worker_keeps_its_state_outlives_an_error_and_ends_when_dropped():
    others = set(multiprocessing.active_children())
    worker = Worker(["a", "b"].pop)
    [process] = set(multiprocessing.active_children()) - others
    assert worker.call(0) == "b"
    with pytest.raises(RunError, match="out of range"):
        worker.call(0, 1)
    assert worker.call(0) == "a"
    del worker
    process.join(60)
    assert not process.is_alive()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a niceness for each thread")
def test_niceness_lasts_for_one_call():
    worker = Worker(os.nice)
    assert [worker.call(niceness, 0) for niceness in (19, 0)] == [19, os.nice(0)]


def test_a_worker_that_dies_is_reported():
    with pytest.raises(RunError, match="stopped"):
        Worker(os._exit).call(0, 1)


def test_a_busy_worker_ends_when_its_parent_is_killed():
    # The output is open until both have ended.
    result = subprocess.run([sys.executable, "-c", ABANDON], cwd=ROOT, capture_output=True, timeout=60)
    assert result.returncode < 0
