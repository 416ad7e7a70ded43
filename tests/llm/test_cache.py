import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

import reinflect
from reinflect.llm.cost import DryRun
from tests.llm.runs import ROWS, TRAIN, model, predict, written
from tests.loopback import serve

COMMAND = [sys.executable, "-m", "reinflect"]


def test_a_finished_run_repeats_no_request(cli, provider):
    with serve(model) as server:
        cli(*predict(server, provider=provider))
        again = cli(*predict(server, "--concurrency", 2, provider=provider, output="again.tsv"))
    assert len(server.requests) == ROWS and written("again.tsv") == written()
    assert f"0 new replies and {ROWS} stored" in again.err


def test_whatever_can_change_a_reply_gets_a_request_of_its_own():
    with serve(model) as server, serve(model) as other:

        def ask(system="openai/m", source="Yo canto.", **settings):
            settings = reinflect.Settings(**{"base_url": server.url, **settings})
            reinflect.train(TRAIN, system, settings).predict(source, "TYPE:NEG")
            return len(server.requests) + len(other.requests)

        assert ask() == ask(temperature=0.1) == ask(base_url=server.url + "/") == ask(seed=4) == 1
        changes = [{"system": "openai/n"}, {"system": "cohere/m"}, {"source": "Yo bailo."}]
        changes += [{"temperature": 0}, {"repeat": 1}, {"base_url": other.url}]
        assert [ask(**change) for change in changes] == [2, 3, 4, 5, 6, 7]


def test_a_cache_of_format_1_still_answers():
    with closing(sqlite3.connect("old.sqlite")) as old:
        old.executescript(Path(__file__).with_name("cache_format_1.sql").read_text())
    settings = reinflect.Settings(cache=Path("old.sqlite"), base_url="http://127.0.0.1:8000/v1", dry_run=True)
    examples = [reinflect.Example("canto", reinflect.Change.parse("NEG"), "no canto")]
    with pytest.raises(DryRun) as dry_run:
        reinflect.train(examples, "openai/m", settings).predict("bailo", "NEG")
    assert [(estimate.cached, estimate.to_send) for estimate in dry_run.value.estimates] == [(1, 0)]


def stopped_by(stop, arguments, stalled):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would pass on ignoring it.
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as run:
        try:
            assert stalled.wait(60)
            run.send_signal(stop)
            return run.wait(20), run.stderr.read()
        finally:
            run.kill()


@pytest.mark.parametrize(("provider", "stop"), [("openai", signal.SIGKILL), ("cohere", signal.SIGINT)])
def test_a_stopped_run_resumes_and_repeats_only_what_was_in_flight(cli, provider, stop):
    stalled, released = threading.Event(), threading.Event()

    def stalling(request):
        if len(server.requests) > 20:
            if len(server.requests) >= 24:
                stalled.set()
            released.wait(60)
        return model(request)

    with serve(stalling) as server:
        arguments = predict(server, "--concurrency", 4, provider=provider)
        code, said = stopped_by(stop, arguments, stalled)  # The server is still holding four requests.
        released.set()
        assert not Path("out.tsv").exists()
        assert cli(*arguments).code == 0
        assert len(server.requests) == ROWS + 4
        cli(*predict(server, "--cache", "fresh", provider=provider, output="unbroken.tsv"))
    assert written() == written("unbroken.tsv")
    if stop == signal.SIGINT:
        assert code == 130 and "Run the same command again" in said and "Traceback" not in said


def test_two_runs_at_once_share_the_work_and_agree():
    both, numbers = threading.Barrier(2), iter(range(10**6))

    def varying(request):
        if (number := next(numbers)) < 2:
            both.wait(60)
        time.sleep(0.01)
        return f"n{number} {model(request)}"

    with serve(varying) as server:
        commands = [predict(server, "--concurrency", 1, output=name) for name in ("a.tsv", "b.tsv")]
        runs = [subprocess.Popen([*COMMAND, *command]) for command in commands]
        assert [run.wait(90) for run in runs] == [0, 0]
    assert written("a.tsv") == written("b.tsv")
    assert len(server.requests) < 1.5 * ROWS


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


def overwrite_the_middle(path):
    content = path.read_bytes()
    path.write_bytes(content[:4096] + b"\xff" * 4096 + content[8192:])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(TRAIN.read_bytes()), "not a reply cache"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (overwrite_the_middle, "damaged"),
        (lambda path: run_sql(path, "UPDATE replies SET reply = '{'"), "damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "newer release"),
        (lambda path: path.unlink() or run_sql(path, "CREATE TABLE notes (text)"), "not a reply cache"),
    ],
    ids=["a table", "cut short", "a bad page", "a bad row", "newer", "another program's"],
)
def test_a_cache_that_cannot_be_used_is_named_and_left_as_it_is(cli, spoil, cause):
    path = Path("mine.sqlite")
    with serve(model) as server:
        cli(*predict(server, "--cache", path, "--limit", 1))
        spoil(path)
        before = path.read_bytes()
        result = cli(*predict(server, "--cache", path))
    assert result.code == 2 and result.err.count("\n") == 1
    assert "mine.sqlite" in result.err and cause in result.err
    assert path.read_bytes() == before and len(server.requests) == 1


def test_the_cache_is_never_the_output(cli):
    with serve(model) as server:
        assert cli(*predict(server, "--cache", "out.tsv")).code == 2
    assert not server.requests


def test_the_cache_is_private_and_the_offline_systems_make_none(cli):
    with serve(model) as server:
        cli(*predict(server, "--system", "edit-trees"))
        assert not Path("cache").exists()
        cli(*predict(server, "--limit", 1))
    assert Path("cache/reinflect/replies.sqlite").stat().st_mode & 0o077 == 0
