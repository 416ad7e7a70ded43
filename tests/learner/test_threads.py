import itertools
import subprocess
import sys
import time

import numpy  # noqa: F401  It loads the library whose threads are counted.
import pytest
from threadpoolctl import threadpool_info

from reinflect.learner.threads import Training, one_thread


def test_waiting_ends_when_all_the_jobs_have():
    done = []
    training = Training([(done.append(n) or 1 for n in own) for own in ("ab", "cd", "ef")], 6)
    training.wait()
    training.wait()
    assert sorted(done) == list("abcdef")


def test_jobs_take_turns_so_that_they_end_together():
    done = []

    def job(name):
        for _ in range(20):
            done.append(name)
            time.sleep(0.001)
            yield 1

    Training(list(map(job, range(40))), 800).wait()
    assert len(set(done[:200])) == 40 and len(done) == 800


def test_a_failure_stops_the_other_jobs_and_reaches_whoever_waits():
    training = Training([(1 / n for n in (1, 0)), itertools.count(1)], 10**9)
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            training.wait()


def test_a_program_that_ends_does_not_wait_for_its_training():
    script = (
        "import itertools as i; from reinflect.learner.threads import Training; Training([i.count(1)], 1)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0


def test_the_libraries_keep_one_thread_until_the_last_user_is_done():
    def threads():
        return [each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]]

    before, first, second = threads(), one_thread(), one_thread()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None)
    assert set(threads()) == {1}
    second.__exit__(None, None, None)
    assert threads() == before
