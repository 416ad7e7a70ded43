import zipfile
from pathlib import Path

import pytest

import reinflect
from reinflect import SAMPLE

TEST = reinflect.read_table(SAMPLE / "spanish-test.tsv")


def test_a_runs_own_predictions_give_the_same_zip(cli):
    first = reinflect.submit(SAMPLE, "edit-trees", out="first")
    assert cli("submit", "--sample", "--predictions", "first/edit-trees", "--out", "second").code == 0
    assert Path("second/reinflect.zip").read_bytes() == first.zip.read_bytes()
    assert sorted(path.name for path in Path("second").iterdir()) == ["manifest.json", "reinflect.zip"]


def test_folders_follow_the_systems_and_may_answer_under_target():
    TEST.with_columns({"Target": [" a’"] * len(TEST)}).write("theirs/spanish-test.xlsx")
    archive = zipfile.ZipFile(reinflect.submit(SAMPLE, "edit-trees", predictions="theirs").zip)
    assert set(reinflect.read_table(archive.extract("spanish.results.2.tsv")).column("Target")) == {" a’"}


@pytest.mark.parametrize(
    ("name", "indices", "answer", "message"),
    [
        ("spanish-dev.tsv", range(60), "a", "there is no spanish-test.tsv"),
        ("spanish-test.tsv", range(59), "a", "59 rows, but"),
        ("spanish-test.tsv", range(60)[::-1], "a", "line 2: not the same source"),
        ("spanish-test.tsv", range(60), "", "line 2: Predicted Target is empty"),
    ],
)
def test_predictions_that_do_not_answer_the_test_file_are_refused(cli, name, indices, answer, message):
    TEST.take(indices).with_columns({"Predicted Target": [answer] * len(indices)}).write(f"theirs/{name}")
    result = cli("submit", "--sample", "--predictions", "theirs", "--out", "run")
    assert result.code == 2 and message in result.err and not Path("run").exists()
