import subprocess
import sys
import threading
from pathlib import Path

import pytest

from reinflect.llm.transport import batches
from tests.llm.batch_server import BatchServer
from tests.llm.runs import ROWS, Faulty, model, predict, written
from tests.loopback import Raw, error, serve


@pytest.fixture
def api():
    return BatchServer(model)


@pytest.fixture
def server(api):
    with serve(api) as server:
        yield server


def is_as_live(cli):
    with serve(model) as server:
        cli(*predict(server, "--cache", "live", output="live.tsv"))
    return written() == written("live.tsv")


def test_a_batch_gives_the_live_output_and_leaves_no_file_on_the_server(cli, api, server):
    result = cli(*predict(server, "--batch"))
    assert (len(api.batches), len(api.live), len(api.batched)) == (1, 1, ROWS - 1)
    assert f"{ROWS} new replies and 0 stored" in result.err and "unparsed" not in result.err
    assert is_as_live(cli) and not any(api.files.values())
    server.requests.clear()
    assert cli(*predict(server, "--batch")).code == cli(*predict(server)).code == 0 and not server.requests


@pytest.mark.parametrize(("moment", "again"), [("/batches", ["--batch"]), ("/batches/batch_0", [])])
def test_a_killed_run_picks_up_its_batch(cli, api, server, moment, again):
    reached, killed = threading.Event(), threading.Event()

    def stall(request, response):
        if request.path == moment:
            reached.set()
            killed.wait(60)
        return response

    api.after = stall
    with subprocess.Popen([sys.executable, "-m", "reinflect", *predict(server, "--batch")]) as run:
        reached.wait(60)
        run.kill()
    killed.set()
    assert cli(*predict(server, "--dry-run")).out.splitlines()[-1].split()[1:4] == ["60", "60", "0"]
    assert reached.is_set() and cli(*predict(server, *again)).code == 0
    assert (len(api.batches), len(api.live)) == (1, 1) and is_as_live(cli)


def test_losing_the_first_response_to_each_call_makes_no_second_batch(cli, api, server):
    def drop_first(request, response):
        first = (
            sum((sent.method, sent.path) == (request.method, request.path) for sent in server.requests) == 1
        )
        return Raw(200, cut_at=0) if first else response

    api.after = drop_first
    assert cli(*predict(server, "--batch")).code == 0
    assert len(api.batches) == 1 and is_as_live(cli)


def test_only_what_an_expired_batch_left_is_sent_again(cli, api, server):
    api.endings = [("expired", 20)]
    assert cli(*predict(server, "--batch")).code == 0
    assert (len(api.batches), len(api.batched)) == (2, ROWS - 1) and is_as_live(cli)


def test_failed_and_unfinished_results_are_asked_for_again(cli, api, server):
    api.model = Faulty(["server error", "empty", "truncated"], share=0.05)
    assert cli(*predict(server, "--batch")).code == 0
    assert len(api.model.struck) == 3 and is_as_live(cli)


@pytest.mark.parametrize(
    ("endings", "message"),
    [
        ([("cancelled", 9)], "50 of 60 rows are unanswered"),
        ([("failed", 0)], "Enqueued token limit"),
        ([("expired", 1)] * 3, "56 of 60 rows are unanswered"),
    ],
)
def test_a_batch_that_ends_badly_fails_the_run_and_keeps_its_replies(cli, api, server, endings, message):
    api.endings = list(endings)
    result = cli(*predict(server, "--batch"))
    assert result.code == 1 and message in result.err and not Path("out.tsv").exists()
    assert len(api.batches) == len(endings)
    assert cli(*predict(server, "--batch")).code == 0 and len(api.live + api.batched) == ROWS


def test_a_batch_is_split_at_the_servers_limit(cli, api, server, monkeypatch):
    monkeypatch.setattr(batches, "MAX_REQUESTS", 25)
    api.ready = lambda: len(api.batches) == 3
    assert cli(*predict(server, "--batch")).code == 0 and len(api.batched) == ROWS - 1


def test_a_parameter_is_adapted_before_the_batch_is_sent(cli, api, server):
    api.model = lambda r: model(r) if "reasoning_effort" in r.body else error(400, "Unsupported: temperature")
    assert cli(*predict(server, "--batch")).code == 0 and len(api.batches) == 1


@pytest.mark.parametrize("response", [Raw(404), error(400, "The temperature is too high")])
def test_no_batch_is_sent_if_a_live_request_cannot_work(cli, api, server, response):
    api.model = lambda request: response
    assert cli(*predict(server, "--batch")).code == 1 and not api.files


def test_a_batch_that_another_key_cannot_see_is_kept_for_the_right_one(cli, api, server):
    api.after = lambda request, response: Raw(404) if "batch_0" in request.path else response
    result = cli(*predict(server, "--batch"))
    assert result.code == 1 and "does not know batch_0" in result.err
    api.after = lambda request, response: response
    assert cli(*predict(server, "--batch")).code == 0 and len(api.batches) == 1


@pytest.mark.parametrize("missing", ["/files", "/batches"])
def test_a_server_without_batches_says_so_and_works_without_the_option(cli, api, server, missing):
    server.answer = lambda request: Raw(404) if request.path.startswith(missing) else api(request)
    result = cli(*predict(server, "--batch"))
    assert result.code == 1 and "leave out --batch" in result.err
    assert cli(*predict(server)).code == 0


def test_cohere_has_no_batch(cli, server):
    assert cli(*predict(server, "--batch", provider="cohere")).code == 2 and not server.requests
