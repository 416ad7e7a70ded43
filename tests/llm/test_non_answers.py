"""Refusals, rejections and stored replies that hold no answer."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from reinflect import read_table
from tests.llm.batch_server import BatchServer
from tests.llm.runs import model, predict, written
from tests.loopback import as_json, completion, error, serve

VERBS = ["canta", "baila", "come", "lee", "corre", "salta", "nada", "mira", "toma", "llora", "sube", "abre"]


def choice(request, **fields):
    body = completion(request, model(request))
    body["choices"][0] |= fields
    return as_json(body)


REJECTIONS = {
    "refusal": lambda request: choice(request, message={"content": None, "refusal": "No puedo."}),
    "refusal as a part": lambda r: choice(r, message={"content": [{"type": "refusal", "refusal": "No."}]}),
    "content filter": lambda request: choice(request, finish_reason="content_filter"),
    "invalid prompt": lambda request: error(400, "Invalid prompt: flagged", code="invalid_prompt"),
}


@pytest.mark.parametrize("rejection", REJECTIONS)
def test_a_refusal_is_neither_predicted_nor_stored(cli, rejection):
    with serve(REJECTIONS[rejection]) as server:
        result = cli(*predict(server, "--limit", 1))
        assert result.code == 1 and "add --fallback" in result.err and not Path("out.tsv").exists()
        server.answer = model
        assert cli(*predict(server, "--limit", 1)).code == 0
    assert read_table("out.tsv").column("Predicted Target") == [model(server.requests[0])]


@pytest.mark.parametrize(
    "stored",
    [
        {"text": "Rate limit exceeded"},
        {"text": "Okay, let me see.\n¿Ella guardaba las semillas?\nOr", "truncated": True},
    ],
)
def test_a_stored_reply_that_is_no_answer_is_asked_for_again_and_a_logged_one_is_unparsed(cli, stored):
    with serve(model) as server:
        cli(*predict(server, "--limit", 1, "--cache", "old", output="clean.tsv"))
        with closing(sqlite3.connect("old")) as cache, cache:
            cache.execute("UPDATE replies SET reply = json_patch(reply, ?)", [json.dumps(stored)])
        for _ in range(2):
            assert cli(*predict(server, "--limit", 1, "--cache", "old")).code == 0
        assert written() == written("clean.tsv") and len(server.requests) == 2
        line = json.loads(written("out.replies.jsonl")) | stored | {"reply": stored["text"]}
        Path("old.jsonl").write_text(json.dumps(line))
        assert "1 unparsed" in cli(*predict(server, "--limit", 1, "--replay", "old.jsonl")).err


def test_a_sentence_about_errors_is_still_an_answer(cli):
    Path("in.tsv").write_text("Source\tChange\nan error occurred\tTYPE:NEG\n")
    with serve(lambda request: "not an error occurred") as server:
        cli(*predict(server, "--input", "in.tsv"))
    assert read_table("out.tsv").column("Predicted Target") == ["not an error occurred"]


def test_in_a_batch_a_request_with_no_room_is_given_more_and_a_rejected_one_is_not_batched_again(cli):
    def picky(request):
        prompts = list(dict.fromkeys(sent.prompt for sent in api.live + api.batched))
        if prompts.index(request.prompt) == 1 and request.body["max_tokens"] == 256:
            return error(400, "max_tokens or model output limit was reached")
        return REJECTIONS["refusal"](request) if prompts.index(request.prompt) == 2 else model(request)

    with serve(api := BatchServer(picky)) as server:
        result = cli(*predict(server, "--limit", 4, "--batch"))
    assert "1 of 4 rows are unanswered" in result.err and len(api.batches) == 1


def test_a_fallback_does_not_hide_a_server_that_is_down(cli):
    with serve(lambda request: error(500, "Oops")) as server:
        assert cli(*predict(server, "--limit", 1, "--fallback")).code == 1


def test_the_learner_finishes_a_zip_whose_rows_are_rejected_and_they_are_marked(cli):
    for split, verbs in {"train": VERBS[:3], "dev": VERBS[3:5], "test": VERBS[3:]}.items():
        rows = [f"ella {verb}\tTYPE:NEG\tella no {verb}\n" for verb in verbs]
        Path(f"toy-{split}.tsv").write_text("Source\tChange\tTarget\n" + "".join(rows))

    def picky(request):
        return "ella jamás lee" if "ella lee" in request.prompt else REJECTIONS["invalid prompt"](request)

    with serve(picky) as server:
        command = "submit", "--data", ".", "--system", "openai/m", "--base-url", server.url, "--out", "run"
        assert cli(*command).code == 1
        result = cli(*command, "--fallback")
    assert result.code == 0 and "8 of 9 rows have the learner's answer" in result.err
    submitted = zipfile.ZipFile("run/reinflect.zip").read("toy.results.1.tsv").decode()
    assert "ella jamás lee" in submitted and "ella no abre" in submitted
    assert read_table("run/openai-m/toy-test.tsv").column("Fallback") == ["", *["learner"] * 8]
    assert "The learner gave 1 of the answers of openai/m in toy" in Path("run/report.html").read_text()
    log = [json.loads(line) for line in written("run/replies.jsonl").splitlines()]
    assert sum("flagged" in line.get("rejected", "") for line in log) == 1 + 8
