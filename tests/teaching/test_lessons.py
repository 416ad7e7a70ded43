"""Which exercises a lesson has, and what each format shows of them."""

import re
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

from reinflect import SAMPLE, export_exercises

TRAIN = SAMPLE / "spanish-train.tsv"


def lesson_of(*rows, output="e.html", header="Source|Change|Target"):
    Path("in.tsv").write_text("\n".join([header, *rows]).replace("|", "\t"))
    return export_exercises("in.tsv", output)


def ids(kind="transform", **options):
    return [item.id for item in export_exercises(TRAIN, "e.html", **options).sections[kind]]


def test_a_count_draws_other_rows_for_each_kind_in_the_order_of_the_table():
    everything, transform, fill = ids(), ids(count=12), ids("fill", count=12)
    assert len(set(transform + fill)) == 24
    assert transform == sorted(transform, key=everything.index) != everything[:12]
    assert transform == ids(count=12) != ids(count=12, seed=1)


def test_shuffling_changes_only_the_order():
    shuffled = ids(shuffle=True)
    assert sorted(shuffled) == sorted(ids()) and ids() != shuffled != ids(shuffle=True, seed=1)


@pytest.mark.parametrize(
    ("options", "counts", "warning"),
    [
        (["--tags", "type:neg", "TENSE:PAST"], "2 transform, 2 fill", ""),
        (["--tags", "TENSE"], "2 transform, 2 fill", ""),
        (["--tags", "TYPE:NEG, TYPE:NGE"], "1 transform, 1 fill", "no row has TYPE:NGE"),
        (["--count", "2", "--shuffle"], "2 transform, 2 fill", ""),
        (["--count", "9"], "3 transform, 3 fill", "only 3 of the 9"),
    ],
)
def test_tags_and_a_count_choose_the_rows(cli, options, counts, warning):
    lesson_of("a b|TYPE:NEG|a no b", "a b|TENSE:PAS_SIM, PERSON:1_PL|a c", "a b|TENSE:FUT_SIM|a d")
    result = cli("exercises", "--input", "in.tsv", "--output", "e.xlsx", *options)
    assert counts in result.out and warning in result.err and bool(warning) == bool(result.err)


def test_no_answer_is_its_source_and_no_single_word_is_a_gap():
    lesson = lesson_of("canto|A|canté.", "Ne' tala|B|ne’ tala", "canto|C|no canto")
    assert [item.targets for item in lesson.sections["transform"]] == [("canté.",), ("no canto",)]
    assert [item.targets for item in lesson.sections["fill"]] == [("no canto",)]


@pytest.mark.parametrize(
    ("rows", "gaps"),
    [
        (["ȻOṈE SEN|A|ȻOṈE, SEN", "ȻOṈ SEN|B|ȻOṈE, SEN"], ["ȻOṈE,", "ȻOṈE,"]),
        (["ka?a ni|A|ka?a mu?"], ["mu?"]),
        (["Canto, y bailo.|A|Canté, y bailo.", "Son 3,5.|B|No, son 3,5."], ["Canté", "No"]),
        (["Işık yandı.|A|Dün ışık yandı."], ["Dün"]),
    ],
)
def test_gaps_follow_the_alphabet_of_the_lesson(rows, gaps):
    assert [item.gaps.fillings for item in lesson_of(*rows).sections["fill"]] == [((gap,),) for gap in gaps]


@pytest.mark.parametrize("heading", ["Translation", "traducción"])
def test_the_translation_stands_beside_the_source(heading):
    for output in ("e.html", "e.xml", "e.xlsx"):
        lesson_of("a b|X|a c|=I <sing>", output=output, header=f"Source|Change|Target|{heading}")
    assert Path("e.html").read_text().count("=I &lt;sing&gt;") == 2
    assert sum("=I &lt;sing&gt;" in text for text in ElementTree.parse("e.xml").getroot().itertext()) == 2
    for page in openpyxl.load_workbook("e.xlsx").worksheets[:2]:
        assert [row[1:3] for row in page.values] == [("Sentence", "Translation"), ("a b", "=I <sing>")]


def test_the_box_in_moodle_fits_the_answer():
    lesson_of("a _____ b|X|a _____ otimitsontlaxtlawilitoskiaya", "a b c|X|dddddddddddd b e", output="e.xml")
    questions = ElementTree.parse("e.xml").findall("question[@type='shortanswer']")
    assert len(questions) == 4
    for question in questions:
        [box] = re.findall("_____+", question.findtext("questiontext/text"))
        assert len(box) > max(len(answer.text) for answer in question.findall("answer/text"))
