"""Commit a713f97 wrote the cache, the run and the sheet in `stored`, from the first rows of the sample."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import reinflect

TRAIN = "data/spanish-train.tsv"
ANSWERS = ["No ¿Ella guarda las semillas?"] * 3
PREDICT = "predict", "--train", TRAIN, "--input", "data/spanish-dev.tsv", "--output", "out.tsv"


@pytest.fixture(autouse=True)
def stored():
    shutil.copytree(Path(__file__).with_name("stored"), ".", dirs_exist_ok=True)


def test_the_reply_cache_holds_every_reply():
    # The server's address is part of each key. A dry run sends nothing to it.
    settings = reinflect.Settings(
        cache=Path("replies.sqlite"), base_url="http://127.0.0.1:41515", dry_run=True
    )
    with pytest.raises(reinflect.DryRun) as dry_run:
        reinflect.submit("data", "openai/m", settings=settings)
    assert [(estimate.cached, estimate.to_send) for estimate in dry_run.value.estimates] == [(3, 0)]


def test_the_reply_log_is_replayed(cli):
    assert cli(*PREDICT, "--system", "openai/m", "--replay", "run/replies.jsonl").code == 0
    assert reinflect.read_table("out.tsv").column("Predicted Target") == ANSWERS


def test_the_run_folder_is_reported():
    page = reinflect.report("run", "report.html").read_text()
    assert "openai/m" in page and "edit-trees" in page and "32.76" in page


def test_the_review_sheet_gives_its_answers():
    book = openpyxl.load_workbook("review.xlsx")
    for cell, typed in zip(book.active["D"][1:], ["¿Ella guardó las semillas?", 2, 0], strict=True):
        cell.value = typed
    book.save("review.xlsx")
    targets = [row.target for row in reinflect.read_examples("review.xlsx")]
    assert targets == ["¿Ella guardó las semillas?", "Ella no guarda las semillas?"]


def test_a_saved_system_of_format_1_is_trained_again():
    system = reinflect.load("format-1.reinflect")
    assert (system.name, system.settings.seed) == ("learner", 4)
    assert system.training.examples == reinflect.read_examples(TRAIN)
