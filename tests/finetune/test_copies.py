import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import Change, Example, InputError, read_examples
from reinflect.corpus.training import TrainingSet
from reinflect.finetune.copies import Copies, PuzzlePairs, TableRows
from reinflect.finetune.evaluator import Evaluator, bleu_2
from reinflect.puzzles.puzzle import Pair, Puzzle, read_puzzle


def parts(text):
    *solved, asked = text.split("; ")
    return [tuple(pair.split(" = ")) for pair in solved], asked


def puzzle_copies(count, seed=0, shots=None, name="velu"):
    return list(Copies([PuzzlePairs(read_puzzle(f"{name}.json"), shots)], count, seed))


@given(
    st.lists(st.text("abcdeŋɛ", min_size=1, max_size=6), min_size=1, max_size=5).map(lambda w: [*w, "ab"]),
    st.integers(-5, 5),
)
def test_a_sequence_is_the_whole_puzzle_under_one_derangement(words, seed):
    puzzle = Puzzle("x", tuple(Pair(word, f"word {n}") for n, word in enumerate(words)), ())
    examples = list(Copies([PuzzlePairs(puzzle, None)], 3, seed))
    assert len(examples) == 3 * len(words)
    for example in examples:
        solved, asked = parts(example.input)
        spelt = {english: foreign for foreign, english in solved}
        assert example.answer not in spelt and len(spelt) == len(words) - 1
        spelt[example.answer] = asked
        moves = {move for n, word in enumerate(words) for move in zip(word, spelt[f"word {n}"], strict=False)}
        assert all(old != new for old, new in moves)
        assert len(moves) == len({old for old, _ in moves})


def test_no_original_sentence_and_no_questions_answer_is_trained_on():
    text = "\n".join("\n".join(example) for example in puzzle_copies(200, name="orrin"))
    assert "The frog sings." in text and "The frog sleeps." not in text
    assert not re.search("Pal dúv|Pal gèx|Wib dúv|Wib gèx", text)


def test_more_copies_add_to_fewer_and_seeds_differ():
    assert puzzle_copies(20)[:8] == puzzle_copies(2)
    assert len(set(puzzle_copies(20))) == 80
    assert not set(puzzle_copies(20)) & set(puzzle_copies(20, seed=1))


def test_an_answer_with_alternatives_is_taught_in_its_first_reading():
    assert [example.answer for example in puzzle_copies(1)] == ["dog", "big dog", "hut", "two big huts"]


def test_with_few_shots_the_context_does_not_name_the_answer():
    shown = [parts(example.input)[0] for example in puzzle_copies(30, shots=1) if example.answer == "dog"]
    assert {english for ((_, english),) in shown} == {"big dog", "hut", "two big huts"}


def test_a_puzzle_that_cannot_be_deranged_is_refused():
    with pytest.raises(InputError, match="too few different letters"):
        PuzzlePairs(Puzzle("x", (Pair("aa 1", "one"), Pair("a 2", "two")), ()), None)


def test_the_exam_is_in_the_original_alphabet_and_holds_no_answer():
    inputs = Evaluator(read_puzzle("velu.json"), "velu", None).inputs(0)
    whole = "mo = dog; mokiri = big dog; tesu = hut; tesukirina = two big huts; "
    assert inputs[0] == whole.removeprefix("mo = dog; ") + "mo"
    assert inputs[4:] == [whole + "mona", whole + "tesukiri"]


def test_bleu_2_is_the_geometric_mean_of_two_precisions_and_takes_any_reading():
    assert bleu_2(["two big dogs"], [["two big cats"]]) == pytest.approx(100 * math.sqrt(2 / 3 * 1 / 2))
    assert bleu_2(["big dog"], [["the big dog"]]) == pytest.approx(100 * math.exp(1 - 3 / 2))
    assert bleu_2(["dogs two"], [["two dogs"]]) == 0
    assert bleu_2(["big house", "dog"], [["big hut", "big house"], ["dog"]]) == pytest.approx(100)


def test_a_tables_copies_derange_both_sides_and_keep_the_tags():
    rows = read_examples(["data/spanish-train.tsv"])
    examples = Copies([TableRows("spanish", TrainingSet(rows), None)], 5)
    for example, row in zip(examples, rows * 5, strict=True):
        solved, asked = parts(example.input)
        source, change = asked.split(" | ")
        assert change == str(row.change) and len(source) == len(row.source)
        assert source in example.answer and not any(map(str.__eq__, source, row.source, strict=True))
        assert len(solved) == 3 and all(shown.endswith(change) for shown, _ in solved)


def test_a_rows_own_paradigm_is_never_among_its_exemplars():
    negative, plural = Change.parse("TYPE:NEG"), Change.parse("NUM:PL")
    rows = [Example("lee", negative, "no lee"), Example("no lee", plural, "no leen")]
    assert all("=" not in example.input for example in Copies([TableRows("x", TrainingSet(rows), None)], 1))
    table = TableRows("x", TrainingSet([*rows, Example("come", negative, "no come")]), None)
    assert [list(table.context(row, 0)) for row in range(2)] == [[2], [2]]
