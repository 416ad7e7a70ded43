import itertools
import json
from pathlib import Path

import pytest

from reinflect.puzzles.methods import METHODS
from tests.loopback import serve

RIGHT = {
    "Tavi into English: mo pa'lu tiso": "She sees a stone",
    "Tavi into English: ke doku rema": "English: You carry the river [away].",
    "English into Tavi: You.SG see the stone.": "“ke pa’lu tiso”",
}
ANALOGY = "Family: Tavic.\nRuma: ni solo\nEnglish: **[I run]**"


def is_first_stage(request):
    return "leave it unanswered" in request.prompt


def solver(request):
    if is_first_stage(request):
        return f"<think>hmm</think>{ANALOGY}"
    right = RIGHT[request.prompt.rpartition("Translate from ")[2]]
    return f"Perhaps **[a draft]**. No:\n**[{right}]**\nDone."


@pytest.fixture
def run(cli, puzzle_file):
    def run(*options, answer=solver, system="openai/m"):
        with serve(answer) as server:
            result = cli(
                "puzzle", puzzle_file, "--system", system, "--base-url", server.url, "--json", *options
            )
        return result, server.requests

    return run


@pytest.mark.parametrize("provider", ["openai", "cohere"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_sent_its_own_material_and_no_answer(run, tavi, provider, method):
    result, requests = run("--method", method, system=f"{provider}/m")
    assert result.json() == [{"file": "tavi.json", "rows": 3, "accuracy": 100, "bleu": 100, "chrf": 100}]
    assert len(requests) == (6 if method == "analogical" else 3)
    for request in requests:
        prompt, first = request.prompt, is_first_stage(request)
        assert request.body["temperature"] == 0.3
        asked = [row for row in tavi["test"] if row[row[2] == "<"] in prompt]
        assert len(asked) == 1 and not any(row[row[2] == ">"] in prompt for row in tavi["test"])
        shown = [text in prompt for text in (tavi["meta"], *itertools.chain(*tavi["train"]))]
        assert set(shown) == {method != "zero-shot"}
        assert ("one step at a time" in prompt) == (method not in ("zero-shot", "few-shot") and not first)
        assert ("Spanish" in prompt) == (method == "rationale")
        assert ("family of Tavi" in prompt) == (first or method == "analogical-one-stage")
        assert (ANALOGY in prompt) == (method == "analogical" and not first) and "hmm" not in prompt


def test_another_model_writes_the_analogies_for_a_given_family(run):
    _, requests = run("--method", "analogical", "--generator", "cohere/g", "--family", "Rumic")
    seen = {(is_first_stage(r), r.body["model"], "Rumic" in r.prompt) for r in requests}
    assert seen == {(True, "g", True), (False, "m", False)}


def test_the_token_limit_holds_for_both_stages(run):
    _, requests = run("--method", "analogical", "--max-tokens", 512)
    assert [request.body["max_completion_tokens"] for request in requests] == [512] * 6


def test_the_solvers_key_never_reaches_the_generators_server(run, monkeypatch):
    monkeypatch.setenv("MINE", "secret")
    with serve(solver) as other:
        _, requests = run(
            "--method", "analogical", "--api-key-env", "MINE", "--generator-base-url", other.url
        )
    assert len(other.requests) == 3 and not any("secret" in str(r.headers) for r in other.requests)
    assert {request.headers["authorization"] for request in requests} == {"Bearer secret"}


def test_repeats_are_fresh_requests_and_an_unmarked_reply_is_wrong(run):
    turns = itertools.count()
    result, requests = run(
        *("--repeats", 2, "--output", "answers.tsv", "--concurrency", 1),
        answer=lambda request: solver(request) if next(turns) < 3 else "She sees a stone",
    )
    assert len(requests) == 6 and "3 of 6 replies mark no answer" in result.err
    assert (result.json()[0]["rows"], result.json()[0]["accuracy"]) == (3, pytest.approx(50))
    assert [line[-1] for line in Path("answers.tsv").read_text().splitlines()[1:]] == list("111000")


def test_a_run_is_replayed_from_its_log(run, cli):
    options = "--method", "analogical", "--limit", 2
    first, _ = run(*options, "--output", "answers.tsv")
    again, requests = run(*options, "--replay", "answers.replies.jsonl")
    assert again.json() == first.json() and first.json()[0]["rows"] == 2 and not requests


def test_a_dry_run_counts_both_stages_of_every_repeat(run):
    result, requests = run("--method", "analogical", "--repeats", 3, "--dry-run", "--output", "answers.tsv")
    assert result.json()[0]["requests"] == 18 and not requests and not Path("answers.tsv").exists()


def test_a_puzzle_without_its_solution_is_answered_but_not_scored(run, tavi, puzzle_file):
    Path(puzzle_file).write_text(json.dumps(tavi | {"test": [["mo pa'lu tiso", "", ">"]]}))
    result, _ = run("--output", "answers.csv")
    assert result.json()[0]["accuracy"] is None
    assert "mo pa'lu tiso,,She sees a stone," in Path("answers.csv").read_text()


def test_the_table_pools_the_questions_of_all_puzzles(cli, tavi, puzzle_file):
    Path("hard.json").write_text(json.dumps(tavi | {"test": [["mo pa'lu tiso", "It rains.", ">"]]}))
    with serve(solver) as server:
        result = cli("puzzle", puzzle_file, "hard.json", "--system", "openai/m", "--base-url", server.url)
    assert result.out.splitlines()[-1].split()[:3] == ["all", "4", "75.00"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--method", "magic"), "zero-shot, few-shot"),
        (("--generator", "openai/g"), "needs --method analogical"),
        (("--method", "analogical", "--family", "A", "B"), "one for each"),
        (("--repeats", 0), "at least 1"),
        (("--output", "tavi.json"), "also an input"),
        (("--system", "learner"), "openai/MODEL"),
    ],
)
def test_bad_usage_is_refused_before_any_request(run, options, message):
    result, requests = run(*options)
    assert result.code == 2 and message in result.err and not requests
