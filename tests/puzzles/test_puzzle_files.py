import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF

from reinflect import InputError
from reinflect.puzzles.grading import Answer, grade
from reinflect.puzzles.puzzle import Item, alternatives, read_puzzle


def answer(gold, text, repeat=0):
    return Answer("file", repeat, Item("x", gold, into_english=True), text)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("A cow; two cows", ["A cow; two cows"]),
        ("(He/She) swam [off].", ["He swam off.", "He swam.", "She swam off.", "She swam."]),
        ("(Is (the/a) cow here?/Who came?)", ["Is the cow here?", "Who came?", "Is a cow here?"]),
        ("We.2PL- swam.", ["We.2PL- swam.", "We swam."]),
        ("a (lone bracket", ["a (lone bracket"]),
    ],
)
def test_the_notation_is_spelt_out(text, readings):
    assert list(alternatives(text)) == readings


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("She calls you.SG.", True),
        ("he calls you", True),
        ("He/She calls you.", True),
        ("(He/She) calls you.SG [back].", True),
        ("He calls you back!", True),
        ("He calls you.PL.", False),
        ("(He/It) calls you.", False),
        ("He calls you [twice].", False),
        ("Calls you.", False),
        ("(a/b)" * 20, False),
        (None, False),
    ],
)
def test_an_answer_is_right_if_its_every_reading_is(text, right):
    assert answer("(He/She) calls you.SG [back].", text).right == right


@given(st.text("ab/()[] .", max_size=14))
def test_any_key_is_a_right_answer_to_itself(key):
    if key := " ".join(key.split()):
        assert answer(key, key).right


def test_scores_are_sacrebleus_against_every_reading_and_averaged_over_repeats():
    keys = ["(He/She) swam in the cold lake.", "The old cow ate the hay."]
    runs = [["she swam in the cold lake", "the old cow ate some hay"], ["she swam in the lake", ""]]
    references = [
        ["he swam in the cold lake", "the old cow ate the hay"],
        ["she swam in the cold lake", None],
    ]
    scores = grade([answer(k, t, n) for n, run in enumerate(runs) for k, t in zip(keys, run, strict=True)])
    assert (scores.rows, scores.accuracy) == (2, 25)
    for found, metric in ((scores.bleu, BLEU()), (scores.chrf, CHRF())):
        assert found == pytest.approx(sum(metric.corpus_score(run, references).score for run in runs) / 2)


def test_every_reading_of_every_published_answer_scores_full_marks(data):
    items = [item for path in (data / "puzzles").glob("*.json") for item in read_puzzle(path).items]
    answers = [Answer("f", 0, item, text) for item in items for text in (item.answer, *item.answers)]
    assert len(items) == 89 and not any(set("()[]/") & set(text) for item in items for text in item.answers)
    scores = grade(answers)
    assert (scores.accuracy, scores.bleu, scores.chrf) == pytest.approx((100, 100, 100))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_another_way_is_the_same_puzzle(tavi, puzzle_file, encoding):
    text = unicodedata.normalize("NFD", json.dumps(tavi, ensure_ascii=False, indent=1))
    Path("other.json").write_text(text.replace("mo ", "mo\u00a0"), encoding, newline="\r\n")
    assert read_puzzle("other.json") == read_puzzle(puzzle_file)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source_language": ""}, "source_language"),
        ({"meta": 3}, '"meta" must be text'),
        ({"test": []}, '"test" must be a list'),
        ({"train": [["a", "b"], ["a"]]}, 'row 2 of "train"'),
        ({"test": [["a", "b", "="]]}, '">" or "<"'),
        ({"test": [["a", "", "<"]]}, "the text to translate is empty"),
        ({"test": [["a" * 1001, "b", ">"]]}, "1,000 characters"),
        ({"test": [["a", "(a/b)" * 30, ">"]]}, "256 readings"),
    ],
)
def test_a_faulty_puzzle_is_refused_with_the_cause(tavi, change, message):
    Path("bad.json").write_text(json.dumps(tavi | change))
    with pytest.raises(InputError, match=f"^bad.json.*{message}"):
        read_puzzle("bad.json")
