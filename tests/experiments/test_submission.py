import json
import zipfile
from pathlib import Path

import pytest

from reinflect import SAMPLE, read_table
from reinflect.corpus.io.table import parse_table

BASELINE = ("submit", "--sample", "--system", "edit-trees")


def test_the_zip_has_every_official_test_row_with_its_cells_as_they_came(cli, official):
    assert (
        cli("submit", "--data", official, "--system", "edit-trees", "--team", "a/b", "--out", "run").code == 0
    )
    rows = 0
    with zipfile.ZipFile("run/a-b.zip") as archive:
        for test in official.glob("*-test.tsv"):
            table = parse_table(archive.read(test.name.replace("-test", ".results.1")), "member")
            assert [row[:3] for row in table.rows] == [row[:3] for row in read_table(test).rows]
            rows += len(table.filled("Target"))
    assert rows == 1274
    assert cli("check", "run/a-b.zip", official).code == 0


@pytest.mark.heavy
def test_the_learner_beats_the_baseline_on_the_sample(cli):
    learner, baseline = cli("submit", "--sample", "--system", "learner", "edit-trees", "--json").json()
    assert learner["accuracy"] > baseline["accuracy"]
    [archive] = Path("outputs").glob("*/reinflect.zip")
    assert zipfile.ZipFile(archive).namelist() == ["spanish.results.1.tsv", "spanish.results.2.tsv"]


def test_a_different_run_is_not_overwritten_unasked(cli):
    assert cli(*BASELINE, "--out", "run").code == 0
    assert cli(*BASELINE, "--out", "run").code == 0
    refused = cli(*BASELINE, "--out", "run", "--seed", 1)
    assert refused.code == 2 and "--overwrite" in refused.err
    assert json.loads(Path("run/manifest.json").read_text())["seed"] == 0
    assert cli(*BASELINE, "--out", "run", "--seed", 1, "--overwrite").code == 0
    assert json.loads(Path("run/manifest.json").read_text())["seed"] == 1


def test_adding_dev_reaches_the_test_predictions_and_not_the_dev_scores(cli):
    for split, row in {"train": "ab\tX\tabc", "dev": "ab\tY\tzab", "test": "cd\tY\t"}.items():
        Path(f"toy-{split}.tsv").write_text(f"Source\tChange\tTarget\n{row}\n")
    [scores] = cli(
        "submit", "--data", ".", "--system", "edit-trees", "--add-dev", "--out", "run", "--json"
    ).json()
    assert scores["accuracy"] == 0
    assert read_table("run/edit-trees/toy-test.tsv").column("Predicted Target") == ["zcd"]


def test_a_limited_run_writes_no_zip(cli):
    assert cli(*BASELINE, "--limit", 3, "--out", "run", "--json").json()[0]["rows"] == 3
    assert not list(Path("run").glob("*.zip"))


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [
        ("spanish.tsv", "1\ta\tX\tb\n", "should be called"),
        ("spanish.results.1.tsv", "1\ta\tX\t\n", "Target is empty"),
        ("spanish.results.1.tsv", "1\ta\tX\tb\n", "1 rows, but"),
    ],
)
def test_check_refuses_a_faulty_zip(cli, name, rows, cause):
    with zipfile.ZipFile("team.zip", "w") as archive:
        archive.writestr(name, "ID\tSource\tChange\tTarget\n" + rows)
    result = cli("check", "team.zip", SAMPLE)
    assert result.code == 2 and cause in result.out
