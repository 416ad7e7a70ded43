from pathlib import Path

import pytest

from reinflect import Change, Example, Query, read_examples, read_table
from reinflect.corpus.paradigms import folds, paradigms
from reinflect.corpus.training import TrainingSet

HEADER = "ID\tSource\tChange\tTarget\n"


def test_a_change_is_a_set_that_keeps_its_written_order():
    one, other = Change.parse("TYPE:NEG, PERSON:1_PL"), Change.parse("person: 1_pl;type:neg")
    assert one == other and hash(one) == hash(other)
    assert str(other) == "PERSON:1_PL, TYPE:NEG"


def test_pilot_files_have_no_header(data):
    assert len(read_examples([data / "americasnlp/pilot/bribri-train.tsv"])) == 119


def test_official_files_are_written_back_byte_for_byte(official):
    for path in official.iterdir():
        read_table(path).write("copy.tsv")
        assert Path("copy.tsv").read_text().rstrip("\n") == path.read_text().rstrip("\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ID\tSource\tTarget\n1\ta\tb\n", "no Change column"),
        (HEADER + "1\ta\tX\tb\n2\ta\tX\tb\textra\n", "line 3: 5 cells"),
        (HEADER + "1\t\tX\tb\n", "line 2: Source is empty"),
        (HEADER + "1\ta\t,\tb\n", "line 2: Change is empty"),
        (HEADER + "1\ta\tX\t\n", "no row has a Target"),
        (HEADER, "no rows"),
        ("", "empty"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, content, cause):
    Path("bad.tsv").write_text(content)
    Path("in.tsv").write_text(HEADER + "1\ta\tX\t\n")
    result = cli("predict", "--train", "bad.tsv", "--input", "in.tsv", "--output", "out.tsv")
    assert result.code == 2 and "bad.tsv" in result.err and cause in result.err
    assert not Path("out.tsv").exists()


def example(source, change, target):
    return Example(source, Change.parse(change), target)


def test_another_spelling_of_a_tag_is_used_only_where_training_lacks_the_first():
    query = Query("a", Change.parse("TENSE:PAST, ASPECT:PERFV, TENSE:FUT"))
    training = TrainingSet([example("a", "TENSE:PAS_SIM, ASPECT:PERFV, ASPECT:PFV", "b")])
    assert str(training.adapt(query).change) == "TENSE:PAS_SIM, ASPECT:PERFV, TENSE:FUT"
    assert "TENSE:FUT (2 rows) never occurs in training" in training.remarks([query, query])


def test_paradigms_link_sources_and_targets_and_folds_keep_them_whole():
    rows = [example(source, "X", target) for source, target in ["ab", "cd", "ef", "bc"]]
    assert paradigms(rows) == [0, 0, 1, 0]
    assert folds(rows, 2) == [0, 0, 1, 0]


def test_nahuatl_training_is_fifteen_paradigms(official):
    assert len(set(paradigms(read_examples([official / "nahuatl_omitlan-train.tsv"])))) == 15
