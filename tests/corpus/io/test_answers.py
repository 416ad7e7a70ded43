from pathlib import Path

import pytest

import reinflect
from reinflect import SAMPLE, InputError, read_examples, read_table
from tests.conftest import CASES

TRAIN = SAMPLE / "spanish-train.tsv"
CONFIRMED, WITHDRAWN, CORRECTED = (
    CASES / f"tener-{end}.tsv" for end in ("confirmed", "withdrawn", "corrected")
)


def sheet(source, typed, suggested, name="sheet.tsv"):
    Path(name).write_text(
        f"Source\tChange\tTarget\tPredicted Target\tAlternative 2\n{source}\tX\t{typed}\t{suggested}\t\n"
    )
    return name


@pytest.mark.parametrize("line", range(1, 6))
def test_each_remark_is_refused(cli, line):
    lines = (CASES / "remarks.tsv").read_text().splitlines()
    Path("sheet.tsv").write_text(f"{lines[0]}\n{lines[line]}\n")
    result = cli("predict", "--train", TRAIN, "sheet.tsv", "--input", TRAIN, "--output", "out.tsv")
    assert result.code == 2 and "sheet.tsv, line 2" in result.err and "type it under both" in result.err


@pytest.mark.parametrize("typed", ["lavó", "no se dice", "ma'alob", "правильно", "Ella", "✓"])
def test_a_remark_in_any_language_or_a_lone_word_is_refused(typed):
    with pytest.raises(InputError, match="unlike"):
        read_table(sheet("Ella se lava.", typed, "Ella no se lava."))


def test_a_speaker_can_insist_and_predicting_again_keeps_the_answer_valid():
    with pytest.raises(InputError, match="unlike"):
        read_table(sheet("Ye' tö i búk", "Bùr", "Ye' tö i bú"))
    table = read_table(sheet("Ye' tö i búk", "Bùr", "Bùr"))
    reinflect.train(TRAIN, "edit-trees").predict_table(table).write("out.tsv")
    assert read_table("out.tsv").column("Target") == ["Bùr"]


def test_other_tables_are_not_judged():
    Path("scored.tsv").write_text("Source\tChange\tTarget\tPredicted Target\nYe' tö i búk\tX\tBùr\tYe'\n")
    assert read_examples(["scored.tsv"])[0].target == "Bùr"


def test_where_the_source_is_one_word_check_lists_the_doubtful_answers():
    assert [found.kind for found in reinflect.check(sheet("go", "went", "goed"))] == ["doubtful-answer"]
    assert not reinflect.check(sheet("walk", "walked", "walkt"))
    with pytest.raises(InputError, match="unlike"):
        read_table(sheet("go", "1 o 2", "goed"))


def test_a_later_sheet_withdraws_or_replaces_an_answer_in_all_that_is_learnt():
    assert read_examples([TRAIN, CONFIRMED])[-1].target == "Ella tienó maíz."
    assert read_examples([TRAIN, CONFIRMED, WITHDRAWN]) == read_examples([TRAIN])
    assert read_examples([TRAIN, CONFIRMED, WITHDRAWN, CORRECTED]) == read_examples([TRAIN, CORRECTED])


def test_a_sheet_corrects_a_training_file_but_training_files_keep_their_variants():
    for name, target in {"a.tsv": "ne' tala", "b.tsv": "ne' talo"}.items():
        Path(name).write_text(f"Source\tChange\tTarget\nne' tal\tx\t{target}\n")
    assert len(read_examples(["a.tsv", "b.tsv"])) == 2
    [row] = read_examples(["a.tsv", "b.tsv", sheet("ne’ tal", "1", "ne' talu")])
    assert row.target == "ne' talu"


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "prompts --input q.tsv --train",
        "queries --input q.tsv --output o.tsv --train",
        "predict --system edit-trees --input q.tsv --output o.tsv --train",
    ],
)
def test_a_disagreement_is_told_with_its_rows_and_the_answer_used(cli, command):
    read_table(CASES / "tener-queries.tsv").head(1).write("q.tsv")
    result = cli(*command.split(), CONFIRMED, CORRECTED)
    told = f"{CONFIRMED}, line 2 has “Ella tienó maíz.”, but {CORRECTED}, line 2 has “Ella tuvo maíz.”"
    told += ". The later file is used"
    assert result.code == 0 and told in result.out + result.err
