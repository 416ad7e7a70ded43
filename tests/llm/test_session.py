import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import reinflect
from reinflect import RunError, Settings, read_table
from reinflect.llm.cost import DryRun
from reinflect.llm.questions import Dialogue, Question, Respondent
from reinflect.llm.session import Session
from tests.llm.batch_server import BatchServer
from tests.llm.runs import ROWS, model, predict, written
from tests.loopback import as_json, completion, error, serve


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("system", ["openai/m", "cohere/m", "edit-trees"])
def test_a_dry_run_needs_no_key_and_sends_and_writes_nothing(cli, system):
    with serve(model) as server:
        result = cli(*predict(server, "--dry-run", "--system", system, "--api-key-env", "UNSET"))
    assert result.code == 0 and "unparsed" not in result.err and not server.requests and not files()


def test_a_dry_run_counts_what_the_run_then_sends(cli):
    with serve(model) as server:
        cli(*predict(server, "--limit", 10))
        before = files()
        counts = cli(*predict(server, "--dry-run")).out.splitlines()[-1].split()
        assert files() == before
        server.requests.clear()
        cli(*predict(server))
    requests, cached, to_send, tokens = map(int, counts[1:5])
    assert (requests, cached, to_send) == (ROWS, 10, len(server.requests))
    assert 2 < sum(len(request.prompt) for request in server.requests) / tokens < 4


def test_a_dry_run_warns_of_coheres_monthly_allowance(cli, official):
    command = "submit", "--data", official, "--dry-run", "--system"
    assert "1,887 calls, but Cohere allows 1,000 a month" in cli(*command, "cohere/m").err
    assert "a month" not in cli(*command, "openai/m", "cohere/m", "--limit", 100).err


def test_a_run_ends_with_the_tokens_that_the_server_counted(cli, provider):
    with serve(lambda request: "" if len(server.requests) == 1 else "hola") as server:
        result = cli(*predict(server, "--limit", 5, "--concurrency", 1, provider=provider))
    read = sum(len(request.prompt) for request in server.requests)
    assert f"6 new replies and 0 stored; used {read:,} input and 20 output tokens" in result.err


def test_replies_without_a_count_are_not_passed_off_as_free(cli, provider):
    with serve(lambda request: as_json(completion(request, "hola") | {"usage": None})) as server:
        assert "2 replies that gave no count" in cli(*predict(server, "--limit", 2, provider=provider)).err


def test_the_log_is_enough_to_parse_again_with_no_model_and_no_cache(cli, provider):
    with serve(lambda request: f"Answer: **{model(request)}**") as server:
        cli(*predict(server, provider=provider))
        rows = [json.loads(line) for line in written("out.replies.jsonl").splitlines()]
        assert [row["answer"] for row in rows] == read_table("out.tsv").column("Predicted Target")
        assert {(row["prompt"], row["reply"]) for row in rows} == {
            (request.prompt, server.answer(request)) for request in server.requests
        }
        Path("kept.jsonl").write_text("".join(json.dumps(row | {"answer": None}) + "\n" for row in rows))
        replay = "--replay", "kept.jsonl", "--cache", "none"
        assert cli(*predict(server, *replay, provider=provider, output="again.tsv")).code == 0
        assert "has no reply" in cli(*predict(server, *replay, "--system", "openai/other")).err
    assert written("again.tsv") == written() and len(server.requests) == ROWS and not Path("none").exists()


def test_a_replay_leaves_its_own_log_whole(cli):
    with serve(model) as server:
        cli(*predict(server, "--limit", 3))
        before = written("out.replies.jsonl")
        assert cli(*predict(server, "--limit", 1, "--replay", "out.replies.jsonl")).code == 0
    assert written("out.replies.jsonl") == before


@pytest.mark.parametrize(
    ("line", "cause"), [("ID\tSource", "line 1"), ("[]", "line 1"), ('{"format": 2}', "newer")]
)
def test_a_file_that_is_no_log_is_named(cli, line, cause):
    Path("odd").write_text(line)
    with serve(model) as server:
        result = cli(*predict(server, "--replay", "odd"))
    assert result.code == 2 and cause in result.err


def two_stages(settings, languages=("maya", "bribri")):
    """For each language, asks about three words, and then about the first word of each reply."""

    model, session = Respondent("openai/m", settings, temperature=0.7), Session(settings)

    def question(prompt):
        return Question(model, prompt, lambda reply: reply.text.split()[0], 3000, 100)

    pending = [
        session.ask(
            [Dialogue(lambda notes: question(f"then {notes}"), question(language + n)) for n in "123"]
        )
        for language in languages
    ]
    session.complete()
    return [answers() for answers in pending]


def test_a_python_caller_gets_a_log_that_can_be_replayed():
    with serve(model) as server:
        system = reinflect.train(
            reinflect.SAMPLE / "spanish-train.tsv", "openai/m", Settings(base_url=server.url)
        )
        first = system.predict("Yo canto.", "TYPE:NEG")
    system.replies.write("log.jsonl")
    replay = Settings(replay=Path("log.jsonl"), cache=Path("none"))
    again = reinflect.train(reinflect.SAMPLE / "spanish-train.tsv", "openai/m", replay)
    assert again.predict("Yo canto.", "TYPE:NEG") == first and len(server.requests) == 1


def shouting(request):
    return re.sub(r"\W", "", request.prompt).upper() + " and so on"


ANSWERS = [[f"THEN{language}{n}" for n in "123"] for language in ("MAYA", "BRIBRI")]


def test_a_caller_chooses_the_token_limit_and_the_default_temperature():
    with serve(shouting) as server:
        assert two_stages(Settings(base_url=server.url)) == ANSWERS
        two_stages(Settings(base_url=server.url, temperature=0))
    sent = [
        (request.body["max_completion_tokens"], request.body["temperature"]) for request in server.requests
    ]
    assert sent == [(3000, 0.7)] * 12 + [(3000, 0)] * 12


def test_a_dry_run_counts_prompts_that_depend_on_replies():
    with serve(shouting) as server:
        settings = Settings(base_url=server.url)
        two_stages(settings, ["maya"])
        with pytest.raises(DryRun) as dry_run:
            two_stages(replace(settings, dry_run=True))
    [estimate] = dry_run.value.estimates
    assert (estimate.cached, estimate.to_send, estimate.output_tokens) == (6, 6, 600)


def test_each_stage_is_one_batch_for_all_languages_and_no_guess_is_sent():
    api = BatchServer(shouting)
    with serve(api) as server:
        assert two_stages(Settings(base_url=server.url, batch=True)) == ANSWERS
    assert len(api.batches) == 2 and len(api.live + api.batched) == 12


def test_a_failed_first_stage_sends_no_guess_and_other_rows_go_on():
    with (
        serve(lambda request: error(400, "No") if request.prompt == "maya2" else shouting(request)) as server,
        pytest.raises(RunError, match="unanswered"),
    ):
        two_stages(Settings(base_url=server.url))
    second = sorted(request.prompt for request in server.requests if "then" in request.prompt)
    assert second == [*(f"then BRIBRI{n}" for n in "123"), "then MAYA1", "then MAYA3"]
