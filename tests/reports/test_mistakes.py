import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.reports.mistakes import diff, edits, kind

WORDS = st.lists(st.sampled_from(["e", "ë", "ë̀", "e̠", "é̠", "g̃", "k", " "])).map("".join)


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ("Táan k meyajo'on", "correct"),
        (" ", "unparsed"),
        ("Táan in meyaj", "source copied"),
        ("Ta\u0301an k meyajo’on ", "only encoding"),
        ("¿táan k meyajo'on?", "only case or punctuation"),
        ("Taan k méyajo'on", "only accents"),
        ("Táan k meyajoon", "wrong affix"),
        ("Táan a meyaje'ex", "wrong affix"),
        ("Táan k xoko'on", "wrong stem"),
    ],
)
def test_a_mistake_has_its_kind(predicted, expected):
    assert kind("Táan in meyaj", "Táan k meyajo'on", predicted) == expected


def test_an_unparsed_reply_is_not_blamed_on_copying():
    assert kind("a", "b", "a", unparsed=True) == "unparsed"


@given(WORDS, WORDS)
def test_a_diff_spells_both_texts_and_never_splits_a_letter_from_its_marks(predicted, target):
    predicted, target = (unicodedata.normalize("NFC", text) for text in (predicted, target))
    sides = diff(predicted, target)
    for spans, text in zip(sides, (predicted, target), strict=True):
        assert "".join(part for part, _ in spans) == text
        assert not any(unicodedata.combining(part[0]) for part, _ in spans)
    mine, theirs = ("".join(part for part, differs in spans if not differs) for spans in sides)
    assert mine == theirs


def test_only_the_differing_letter_is_marked():
    assert diff("kë ya", "kë̀ ya")[1] == [("k", False), ("ë̀", True), (" ya", False)]


def test_unicode_form_is_marked_only_where_it_is_all_that_is_wrong():
    assert diff("ke\u0301", "ké")[0] == [("k", False), ("e\u0301", True)]
    assert diff("ke\u0301s", "ké")[0] == [("ké", False), ("s", True)]


@pytest.mark.parametrize(
    ("predicted", "target", "expected"),
    [
        ("Che ndajapói", "Che najapói", ["nd → n"]),
        ("Che ajapo", "Che najapo", ["a → na"]),
        ("Che ndajapói", "Che najapoi kuri", ["nd → n", "ó → o", "∅ → kuri"]),
        ("oho pe", "ohope", ["o␣ → o"]),
        ("in bin", "ma' in bin", ["∅ → ma'"]),
        ("kë ya kë", "kë̀ ya kë̀", ["ë → ë̀"]),
        ("ke\u0301", "ké", ["e\u0301 (U+0065 U+0301) → é (U+00E9)"]),
        ("a  b", "a b", ["␣ (U+0020) → ∅"]),
    ],
)
def test_an_error_has_the_edits_that_would_mend_it(predicted, target, expected):
    assert edits(predicted, target) == expected


@given(WORDS, WORDS)
def test_only_a_right_answer_needs_no_edit(predicted, target):
    found = edits(predicted, target)
    assert bool(found) == (predicted != target)
    assert all(old != new for old, new in (edit.split(" → ") for edit in found))
