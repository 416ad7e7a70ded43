"""What every command with a run folder gets from calling its models in one place."""

import shutil
from pathlib import Path

import pytest

from reinflect import SAMPLE
from tests.llm.batch_server import BatchServer
from tests.llm.runs import TRAIN, model
from tests.loopback import error, serve


@pytest.fixture(params=["submit", "ablate", "evaluate"])
def command(request):
    Path("data").mkdir()
    for path in SAMPLE.glob("*.tsv"):
        shutil.copy(path, "data")
    own = {
        "submit": ["--data", "data"],
        "ablate": ["--data", "data", "--permutations", 1, "--repeats", 2],
        "evaluate": ["--train", TRAIN],
    }[request.param]
    shared = "--system", "openai/m", "--out", "run", "--limit", 40
    return lambda server, *more: [request.param, *own, *shared, "--base-url", server.url, *more]


def test_a_dry_run_counts_the_whole_run_which_is_one_batch_and_can_be_replayed(cli, command):
    api = BatchServer(model)
    with serve(api) as server:
        [estimate] = cli(*command(server, "--dry-run", "--json")).json()
        assert not server.requests and not Path("run").exists()
        scores = cli(*command(server, "--batch", "--json")).json()
        assert len(api.batches) == 1 and len(api.live + api.batched) == estimate["to_send"] >= 40
        server.requests.clear()
        assert (
            cli(*command(server, "--replay", "run/replies.jsonl", "--cache", "none", "--json")).json()
            == scores
        )
    assert not server.requests


def test_one_unanswered_row_leaves_no_folder(cli, command):
    with serve(
        lambda request: error(400, "No") if request is server.requests[0] else model(request)
    ) as server:
        result = cli(*command(server))
    assert result.code == 1 and "1 of " in result.err and not Path("run").exists()
