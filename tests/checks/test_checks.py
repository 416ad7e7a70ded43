import zipfile
from pathlib import Path

import pytest

from reinflect import SAMPLE, check

HEADER = "Source\tChange\tTarget\n"


def found(kind, *paths):
    return [finding for finding in check(paths, quick=True) if finding.kind == kind]


def test_maya_training_has_fifteen_conflicts(official):
    conflicts = found("conflict", official / "maya-train.tsv")
    assert len(conflicts) == 15 and conflicts[1].lines == (59, 63)


def test_the_word_that_guarani_swaps_is_found(official):
    assert [finding.lines for finding in found("swap", official / "guarani-train.tsv")] == [(2, 3, 4)]


def test_no_official_tag_is_taken_for_a_typo(official):
    assert not found("tag-typo", official)


def test_the_sample_is_clean(cli):
    assert cli("check", "--quick", SAMPLE).out == "Nothing is wrong.\n"


def test_a_conflict_ignores_tag_order_and_apostrophes(cli):
    Path("t.tsv").write_text(HEADER + "a'\tX, Y\tb'\nc\tX\td\na’\ty;x\te\nc\tX\td\n")
    assert "t.tsv, lines 2, 4: different targets" in cli("check", "t.tsv").out
    assert len(found("conflict", "t.tsv")) == 1


@pytest.mark.parametrize(
    ("common", "rare", "is_typo"),
    [
        ("TYPE:NEG", "TPYE:NEG", True),
        ("PERSON:1_PL", "PERSON:1PL", True),
        ("PERSON:1_SI", "PERSON:1_SG", True),
        ("CASE:ERG", "CASE_ERG", True),
        ("PST", "PTS", True),
        ("CLASS:1", "CLASS:2", False),
        ("ASPECT:IPFV", "ASPECT:PFV", False),
        ("N", "V", False),
    ],
)
def test_a_rare_tag_one_slip_from_a_common_one_is_a_typo(common, rare, is_typo):
    Path("t.tsv").write_text(HEADER + f"a\t{common}\tb\n" * 4 + f"a\t{rare}\tb\n")
    assert [finding.lines for finding in found("tag-typo", "t.tsv")] == [(6,)] * is_typo


def test_the_rarer_apostrophe_is_reported():
    Path("t.tsv").write_text(HEADER + "a'\tX\tb\nc\tX\td’\ne'\tX\tf\n")
    [finding] = found("apostrophe", "t.tsv")
    assert finding.lines == (3,) and "U+2019" in finding.message


@pytest.mark.parametrize("paths", [["."], ["toy-dev.csv", "toy-train.tsv"]])
def test_dev_rows_that_are_in_train_are_reported(paths):
    Path("toy-train.tsv").write_text(HEADER + "a\tX\tb\nc\tX\td\n")
    Path("toy-dev.csv").write_text("Source,Change,Target\ne,X,f\n\nc,X,g\n")
    [finding] = found("overlap", *paths)
    assert finding.lines == (4,) and "toy-train.tsv, line 3, with a different target" in finding.message


def test_the_learner_doubts_the_one_row_that_breaks_the_rule(cli):
    verbs = [f"{a}{b}lo" for a in "ptkmns" for b in "aeiou"]
    rows = [f"na {verb}\tTYPE:NEG\tma na {verb}\n" for verb in verbs]
    rows[7] = f"na {verbs[7]}\tTYPE:NEG\tna {verbs[7]} zu\n"
    Path("t.tsv").write_text(HEADER + "".join(rows))
    [suspect] = [
        finding for finding in cli("check", "t.tsv", "--json").json() if finding["kind"] == "suspect"
    ]
    assert suspect["lines"] == [9] and f"“ma na {verbs[7]}”" in suspect["message"]


def test_what_is_quickly_found_is_printed_before_the_learner_starts(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("reinflect.checks.suspects.learner", interrupt)
    Path("t.tsv").write_text(HEADER + "a\tX\tb\na\tX\tc\n")
    result = cli("check", SAMPLE / "spanish-train.tsv", "t.tsv")
    assert result.code == 130 and "different targets" in result.out


def test_one_broken_file_does_not_hide_the_next(cli):
    Path("toy-train.tsv").write_text(HEADER + "\tX\tb\n")
    Path("toy-dev.tsv").write_text(HEADER + "a\tX\tb\na\tX\tc\n")
    result = cli("check", ".")
    assert result.code == 2 and "Source is empty" in result.out and "different targets" in result.out


@pytest.mark.parametrize(
    "data", [b"ID,Source,Change,Target\n1,a,X,b\n", b"ID\tSource\tChange\tTarget\n1\t\xf1\tX\tb\n"]
)
def test_a_submission_must_be_utf_8_with_tabs(data):
    with zipfile.ZipFile("team.zip", "w") as archive:
        archive.writestr("toy.results.1.tsv", data)
    assert "UTF-8 with tabs" in found("fault", "team.zip")[0].message
