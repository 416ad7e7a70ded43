from pathlib import Path

from reinflect import SAMPLE, read_table
from tests.loopback import serve

STEMS = ["bal", "dor", "fim", "gus", "hep", "jaw"]


def write(rows):
    Path("toy.tsv").write_text("Source\tChange\tTarget\n" + "".join("\t".join(row) + "\n" for row in rows))


def test_every_row_is_answered_once_in_order_and_scored(cli):
    train = SAMPLE / "spanish-train.tsv"
    [scores] = cli("evaluate", "--train", train, "--system", "edit-trees", "--out", "run", "--json").json()
    table = read_table("run/edit-trees/spanish-folds.tsv")
    assert [row[:4] for row in table.rows] == list(read_table(train).rows)
    assert set(table.column("Fold")) == set("12345")
    assert scores["accuracy"] == round(cli("score", table.name, "--json").json()[0]["accuracy"], 9)
    assert scores["low"] < scores["accuracy"] < scores["high"]
    assert f"{scores['accuracy']:.2f}" in Path("run/report.html").read_text()


def test_a_system_never_sees_the_paradigm_that_it_is_asked_about(cli):
    write([row for s in STEMS for row in ((s, "PL", s + "es"), (s + "es", "NEG", f"no {s}es"))])
    with serve(lambda request: "x") as server:
        assert (
            cli("evaluate", "--train", "toy.tsv", "--system", "openai/m", "--base-url", server.url).code == 0
        )
    assert len(server.requests) == 12
    for request in server.requests:
        shown, _, query = request.prompt.rpartition("\n")
        assert query[:3] not in shown and any(stem in shown for stem in STEMS)


def test_a_regular_rule_is_learnt_whichever_apostrophe_was_typed(cli):
    write([(s, "PL", s + ("’ob" if s == "bal" else "'ob")) for s in STEMS] + [("kit", "PL", "")])
    [scores] = cli("evaluate", "--train", "toy.tsv", "--system", "edit-trees", "--folds", 50, "--json").json()
    assert (scores["rows"], scores["accuracy"]) == (6, 100) and scores["low"] < 70


def test_one_paradigm_cannot_be_cross_validated(cli):
    write([("a", "X", "b"), ("b", "Y", "c")])
    result = cli("evaluate", "--train", "toy.tsv")
    assert result.code == 2 and "one paradigm" in result.err
