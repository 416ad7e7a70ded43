from pathlib import Path

import pytest

from reinflect import SAMPLE

RECORDED = {
    "gpt-4-csv-prompt": [15.57, 45.57, 53.69, 2.27],
    "gpt-4-chat-prompt": [10.85, 45.57, 53.02, 1.70],
    "gpt-4o-20-shot": [15.57, 40.51, 58.39, 1.14],
    "deepseek-chat-20-shot": [18.87, 44.30, 56.38, 5.11],
}


@pytest.mark.parametrize("run", RECORDED)
def test_recorded_runs_have_their_known_accuracies(cli, data, run):
    scores = cli("score", *sorted((data / "recorded" / run).iterdir()), "--json").json()
    assert [row["accuracy"] for row in scores] == pytest.approx(RECORDED[run], abs=0.005)


def test_accuracy_is_strict_and_normalized_accuracy_forgives(cli):
    pairs = [("é", "é"), ("é", "e\u0301"), ("a'", "a’ "), ("a", "A")]
    Path("p.tsv").write_text(
        "Source\tChange\tTarget\tPredicted Target\n" + "".join(f"s\tX\t{a}\t{b}\n" for a, b in pairs)
    )
    [scores] = cli("score", "p.tsv", "--json").json()
    assert (scores["rows"], scores["accuracy"], scores["normalized_accuracy"]) == (4, 25, 75)


def test_a_perfect_file_scores_exactly_100(cli):
    Path("p.tsv").write_text("Source\tChange\tTarget\tPredicted Target\ns\tX\ta b c d e\ta b c d e\n")
    [scores] = cli("score", "p.tsv", "--json").json()
    assert scores["accuracy"] == scores["bleu"] == scores["chrf"] == 100


def test_a_file_without_targets_cannot_be_scored(cli):
    result = cli("score", SAMPLE / "spanish-test.tsv")
    assert result.code == 2 and "Target is empty" in result.err
