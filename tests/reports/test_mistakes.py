import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.reports.mistakes import diff, kind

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
    sides = diff(unicodedata.normalize("NFD", predicted), target)
    for spans, text in zip(sides, (predicted, target), strict=True):
        assert "".join(part for part, _ in spans) == unicodedata.normalize("NFC", text)
        assert not any(unicodedata.combining(part[0]) for part, _ in spans)
    mine, theirs = ("".join(part for part, differs in spans if not differs) for spans in sides)
    assert mine == theirs


def test_only_the_differing_letter_is_marked():
    assert diff("kë ya", "kë̀ ya")[1] == [("k", False), ("ë̀", True), (" ya", False)]
