"""The sentences are model-written, with stems that the tables do not list."""

from pathlib import Path

import pytest

from reinflect import Change
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.sketch import Sketch

WORKED = Path(__file__).parents[2] / "data" / "grammars"


@pytest.mark.parametrize(
    ("language", "source", "change", "target"),
    [
        ("guarani", "che aguata", "TYPE:NEG", "che ndaguatái"),
        ("guarani", "che akañy", "PERSON:1_PL_INC, TENSE:PAS_REC", "ñande ñakañy kuri"),
        ("nahuatl_omitlan", "nicpaleuia", "PERSON[SUBJ]:1_PL, TENSE:FUT_SIM", "ticpaleuisqueh"),
        ("nahuatl_omitlan", "neh nitlacsa", "PERSON[SUBJ]:3_PL, TYPE:NEG", "yehuan amo tlacsah"),
        ("nahuatl_omitlan", "quiyecoua", "TENSE:PAS_SIM, ASPECT:PFV", "ocyecoh"),
    ],
)
def test_a_worked_grammar_inflects_new_stems(language, source, change, target):
    assert Sketch(read_grammar(WORKED / language), []).inflect(source, Change.parse(change))[0].text == target
