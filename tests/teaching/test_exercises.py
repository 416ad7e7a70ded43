import html
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import Change
from reinflect.corpus.tags import TagNames
from reinflect.corpus.words import Alphabet
from reinflect.teaching.export import export_exercises
from reinflect.teaching.gaps import find_gaps


@pytest.mark.parametrize(
    ("source", "target", "blanked", "filling"),
    [
        ("Yo canto.", "Yo no canto.", "Yo _ canto.", ("no",)),
        ("Ella canta hoy.", "¿Yo canto hoy?", "¿_ hoy?", ("Yo canto",)),
        ("Ne' tala'", "Pë̀ ne' talàmo̠", "_ ne' _", ("Pë̀", "talàmo̠")),
        ("ni ka", "ni 'ka:", "ni _", ("'ka:",)),
    ],
)
def test_the_gaps_are_the_changed_words(source, target, blanked, filling):
    gaps = find_gaps(source, (target,), Alphabet())
    assert ("_".join(gaps.frame), gaps.fillings) == (blanked, (filling,))


def test_another_right_answer_fills_the_gaps_only_if_it_fits():
    assert find_gaps("a b c", ("x b y", "z b w v", "x y"), Alphabet()).fillings == (("x", "y"), ("z", "w v"))


@given(*[st.text("ab' ¿?.,", max_size=20)] * 2)
def test_filling_the_gaps_gives_the_target(source, target):
    if gaps := find_gaps(source, (target,), Alphabet.of([(source, target)])):
        assert "".join(map("".join, zip(gaps.frame, (*gaps.fillings[0], ""), strict=True))) == target


@pytest.mark.parametrize(
    ("language", "tags", "words"),
    [
        ("en", "TYPE:NEG, TENSE:PAST", "negative; past"),
        ("es", "PERSON[OBJ]:1_SI, HON:NA", "objeto: primera persona del singular (yo); sin honorífico"),
        ("es", "MODE:IMP, V, PST, TENSE:PRS", "modo imperativo; verbo; pasado; presente"),
        ("en", "PERSON[ACC]:3_SG_FEM", "accusative: third person singular feminine"),
        ("en", "PERSON[OBJ]:OWN, MARK:NA, ASPECT:IMP, COM:A", "PERSON[OBJ]:OWN; MARK:NA; ASPECT:IMP; COM:A"),
    ],
)
def test_tags_are_named_and_never_guessed(language, tags, words):
    assert TagNames.read(language).describe(Change.parse(tags)) == words


def test_users_add_tag_names_of_their_own(lesson):
    Path("mine.csv").write_text("Etiqueta;Español\nx:<i>;lo mío\nTYPE:NEG;di que no\n", encoding="cp1252")
    page = lesson("e.html", "--instructions", "es", "--tag-names", "mine.csv").read_text()
    assert "lo mío" in page and "di que no" in page and "pregunta" in page


@pytest.mark.parametrize("output", ["e.html", "e.xml"])
def test_predictions_come_only_on_request_and_marked(lesson, output):
    plain, more = lesson(output).read_text(), lesson(output, "--unchecked").read_text()
    assert "bailas" not in plain and "Not checked" not in plain
    assert "bailas" in more and "Not checked" in more


def test_the_last_answer_wins_and_any_answer_wins_over_a_prediction():
    header = "Source\tChange\tTarget\tPredicted Target\n"
    Path("train").write_text(header + "a\tX\told\t\nb\tX\tone\t\nb\tX\ttwo\t\n")
    Path("sheet").write_text(
        header + "a\tX\tnew\tno\nc'\tTENSE:PAS_SIM\t1\tyes\nd\tX\t0\tno\ne\tX\t\tstale\n"
    )
    Path("guess").write_text(header + "a\tX\t\tno\nc’\ttense:past\t\tno\nd\tX\t\tno\ne\tX\t\tfresh\n")
    made = export_exercises(["train", "sheet", "guess"], "e.html", unchecked=True).exercises
    assert [(item.targets, item.checked) for item in made] == [
        (("new",), True),
        (("one", "two"), True),
        (("yes",), True),
        (("fresh",), False),
    ]


def test_the_workbook_has_both_kinds_and_a_key_all_as_text(lesson):
    lesson("e.xlsx")
    book = openpyxl.load_workbook(lesson("e.xlsx", "--unchecked"))
    transform, fill, key = (list(page.values)[1:] for page in book)
    assert transform[0][:4] == ("1", "Ne' tala'.", None, "negative")
    assert [row[0] for row in fill] == ["1", "3", "4"] and fill[0][3] == "_______ ne' _______."
    assert key[2][1] == lesson.hostile and key[3][3] == "Not checked by a speaker"
    assert {cell.data_type for page in book for row in page for cell in row if cell.value} == {"s"}


def test_moodle_takes_both_apostrophes_and_no_wildcard(lesson):
    questions = ElementTree.parse(lesson("e.xml", "--title", "a/b")).getroot()
    assert questions[0].findtext("category/text") == "$course$/top/a//b/Change the sentence"
    answers = [[text.text for text in question.findall("answer/text")] for question in questions]
    assert set(answers[1]) == {
        f"Pë̀ ne{apostrophe} talàmo{underline}{end}"
        for apostrophe in "'’"
        for underline in "\u0320\u0331"
        for end in (".", "", "?")
    }
    assert answers[2] == ["¿Yo canto?"] and answers[3][0] == lesson.hostile.replace("*", "\\*")
    assert answers[5] == ["Pë̀ talàmo\u0320", "Pë̀ talàmo\u0331"]
    shown = questions[3].findtext("questiontext/text")
    assert "<img" not in shown and "<img src=x>" in html.unescape(shown)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("Source,Change,Predicted Target\na,X,b\n", ["e.html"], "--unchecked"),
        ("Source,Change\na,X\n", ["e.html"], "no Target column"),
        ("Source,Change,Target\na,X,b\n", ["e.txt"], "--format"),
        ("Source,Change,Target\na,X,b\n", ["e.html", "--format", "anki"], ".apkg"),
        ("Source,Change,Target\na,X,A\n", ["e.html"], "same as its source"),
        ("Source,Change,Target\na,X,b\n", ["e.html", "--count", "0"], "at least 1"),
        ("Source,Change,Target\na,X,b\n", ["e.html", "--tags", "y"], "no row has Y; the rows have X"),
        ("Source,Change,Target\na b,X,b\n", ["e.html", "--kinds", "fill"], "nothing to fill in"),
    ],
)
def test_a_request_that_gives_nothing_useful_is_refused(cli, content, options, cause):
    Path("in.csv").write_text(content)
    result = cli("exercises", "--input", "in.csv", "--output", *options)
    assert result.code == 2 and cause in result.err and not Path(options[0]).exists()
