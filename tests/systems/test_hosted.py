import csv
import unicodedata
import zlib

import pytest

from reinflect import SAMPLE, read_table
from tests.loopback import Raw, serve
from tests.prompting.shapes import SHAPES

PROVIDERS = pytest.mark.parametrize("provider", ["openai", "cohere"])
FILES = (
    "--train",
    SAMPLE / "spanish-train.tsv",
    "--input",
    SAMPLE / "spanish-dev.tsv",
    "--output",
    "out.tsv",
)


@PROVIDERS
def test_untidy_right_answers_are_all_scored_right(cli, official, provider):
    dev = read_table(official / "maya-dev.tsv").examples()
    answers = {(row.source, "; ".join(row.change)): row.target for row in dev}

    def untidy(request):
        [(source, change, _)] = csv.reader(request.prompt.splitlines()[-1:])
        target = unicodedata.normalize("NFD", answers[source, change]).replace("'", "’")
        return SHAPES[zlib.crc32(request.prompt.encode()) % len(SHAPES)].format(s=source, c=change, t=target)

    with serve(untidy) as server:
        files = (
            "--train",
            official / "maya-train.tsv",
            "--input",
            official / "maya-dev.tsv",
            "--output",
            "out.tsv",
        )
        assert cli("predict", *files, "--system", f"{provider}/m", "--base-url", server.url).code == 0
    predicted = read_table("out.tsv").column("Predicted Target")
    assert predicted == [answers[row.source, "; ".join(row.change)] for row in dev]
    assert sum(row.target != text for row, text in zip(dev, predicted, strict=True)) == 3
    assert {request.body["temperature"] for request in server.requests} == {
        {"openai": 0.1, "cohere": 0.3}[provider]
    }


@PROVIDERS
def test_a_vendors_key_reaches_another_server_only_when_named(cli, monkeypatch, provider):
    for name in ("OPENAI_API_KEY", "CO_API_KEY", "COHERE_API_KEY"):
        monkeypatch.setenv(name, "secret")
    with serve(lambda request: "hola") as server:
        command = ("predict", *FILES, "--system", f"{provider}/m", "--base-url", server.url)
        cli(*command, "--limit", 1)
        assert "secret" not in str(server.requests[0].headers)
        cli(*command, "--limit", 2, "--api-key-env", "CO_API_KEY")
        assert server.requests[-1].headers["authorization"] == "Bearer secret"


@PROVIDERS
def test_a_missing_key_is_one_line(cli, provider):
    result = cli("predict", *FILES, "--system", f"{provider}/m")
    assert result.code == 2 and "_API_KEY" in result.err and result.err.count("\n") == 1


@PROVIDERS
def test_an_unknown_model_is_one_line(cli, provider):
    with serve(lambda request: Raw(404)) as server:
        result = cli("predict", *FILES, "--system", f"{provider}/nonesuch", "--base-url", server.url)
    assert result.code == 1 and "nonesuch" in result.err and result.err.count("\n") == 1


def test_an_unparsed_reply_is_counted_and_its_row_keeps_the_source(cli):
    with serve(lambda request: "I am sorry, but I do not know what you want from me.") as server:
        result = cli("predict", *FILES, "--system", "openai/m", "--base-url", server.url, "--limit", 2)
    table = read_table("out.tsv")
    assert "2 unparsed" in result.err
    assert table.column("Predicted Target") == table.column("Source")
    assert table.column("Confidence") == ["", ""]
