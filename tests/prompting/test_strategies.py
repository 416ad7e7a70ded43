import csv
import json
import zlib
from pathlib import Path

import pytest

from reinflect import SAMPLE, read_table
from tests.llm.batch_server import BatchServer
from tests.loopback import Cut, serve

STRATEGIES = pytest.mark.parametrize("strategy", ["analogical", "rules"])
FILES = "--train", "train.tsv", "--input", "dev.tsv", "--output", "out.tsv"


@pytest.fixture(autouse=True)
def tables():
    header = "Source\tChange\tTarget\n"
    Path("train.tsv").write_text(
        f"{header}Yo como.\tTYPE:NEG\tYo no como.\nTú lees.\tTYPE:NEG\tTú no lees.\n"
    )
    Path("dev.tsv").write_text(f"{header}Yo bebo.\tTYPE:NEG\tYo no bebo.\nTú vas.\tTYPE:NEG\tTú no vas.\n")


def is_second_stage(request):
    return "Now fill in the third column:" in request.prompt


def notes_for(request):
    return f"Notes {{{zlib.crc32(request.prompt.encode())}}}"


def negating(request):
    if not is_second_stage(request):
        return notes_for(request)
    [(source, _, _)] = csv.reader(request.prompt.splitlines()[-1:])
    target = source.replace(" ", " no ", 1)
    return f"The source is:\n{source}\nSo: **[{target}]**" if "**[answer]**" in request.prompt else target


@STRATEGIES
@pytest.mark.parametrize("provider", ["openai", "cohere"])
def test_the_second_call_gets_the_firsts_notes_and_neither_gets_a_target(cli, provider, strategy):
    with serve(negating) as server:
        cli("predict", *FILES, "--system", f"{provider}/m", "--base-url", server.url, "--prompt", strategy)
    assert read_table("out.tsv").column("Predicted Target") == ["Yo no bebo.", "Tú no vas."]
    first = [request for request in server.requests if not is_second_stage(request)]
    second = list(filter(is_second_stage, server.requests))
    assert first and len(second) == 2
    for request in server.requests:
        assert "Yo como.,TYPE:NEG,Yo no como." in request.prompt
        assert "no bebo" not in request.prompt and "no vas" not in request.prompt
        assert not ("bebo" in request.prompt and "vas" in request.prompt)
    for request in first:
        assert ("family" in request.prompt, "Rules:" in request.prompt) == (
            strategy == "analogical",
            strategy == "rules",
        )
    for request in second:
        [origin] = [earlier for earlier in first if notes_for(earlier) in request.prompt]
        assert (request.prompt.splitlines()[-1] in origin.prompt) == (strategy == "analogical")


def test_reasoning_that_is_cut_short_is_no_answer(cli):
    with serve(lambda request: Cut("The source is:\nYo bebo mucho.\nSo")) as server:
        result = cli(
            "predict", *FILES, "--system", "openai/m", "--base-url", server.url, "--prompt", "analogical"
        )
    assert "2 unparsed" in result.err


@STRATEGIES
@pytest.mark.parametrize("command", [("submit",), ("ablate", "--permutations", 1)])
def test_a_run_records_its_prompt_and_is_not_overwritten_by_another(cli, command, strategy):
    with serve(negating) as server:
        options = "--data", SAMPLE, "--system", "openai/m", "--base-url", server.url, "--limit", 2
        assert cli(*command, *options, "--out", "run", "--prompt", strategy).code == 0
        assert "a different run" in cli(*command, *options, "--out", "run").err
    second = list(filter(is_second_stage, server.requests))
    assert len(second) == 4 and all("Notes {" in request.prompt for request in second)
    assert json.loads(Path("run/manifest.json").read_text())["options"]["prompt"] == strategy


def test_an_unknown_prompt_lists_the_known_ones(cli):
    result = cli("predict", *FILES, "--prompt", "magic")
    assert result.code == 2 and "csv, analogical, rules" in result.err


def test_each_stage_is_a_batch_of_its_own(cli):
    api = BatchServer(negating)
    with serve(api) as server:
        model = "--system", "openai/m", "--base-url", server.url
        cli("predict", *FILES, *model, "--prompt", "analogical", "--batch")
    assert len(api.batches) == 2 and len(api.live) + len(api.batched) == 4
    assert read_table("out.tsv").column("Predicted Target") == ["Yo no bebo.", "Tú no vas."]
