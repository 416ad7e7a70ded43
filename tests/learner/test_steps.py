import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reinflect.corpus.spelling import normalize
from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.analysis.constraints import constraints
from reinflect.learner.analysis.derivation import change_between
from reinflect.learner.proposers.loglinear.edits import State, advance, script
from reinflect.learner.reranker.doubts import Doubts
from reinflect.learner.text.alignment import Aligner, Link
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.orthography import Orthography
from reinflect.learner.text.pairs import Pair
from reinflect.learner.text.sounds import SoundClasses

words = st.lists(st.text("abkn", min_size=1, max_size=18), max_size=4).map(tuple)


def aligner(*pairs):
    rows = [Pair(source, (), target, paradigm) for paradigm, (source, target) in enumerate(pairs)]
    return Aligner(rows, Lexicon(rows))


@given(st.text("aÉë̀'ßİ .,¿?-\"()我ก่1", min_size=1).map(normalize).filter(bool))
def test_a_sentence_is_written_as_it_was_read(sentence):
    orthography = Orthography(["Uno dos."])
    assert orthography.write(orthography.read(sentence), sentence) == sentence


def test_a_name_keeps_its_capital_and_another_first_word_loses_it():
    orthography = Orthography(["Vino Ana", "Ella vino"])
    assert [orthography.read(text)[0] for text in ("Ana vino", "Vino ella")] == ["Ana", "vino"]


@given(words, words)
def test_an_alignments_script_makes_its_target(source, target):
    state = State()
    for choice in script(aligner((source, target)).align(source, target)):
        state = advance(state, choice, source)
    assert state.done == target


def test_changed_words_are_linked_by_their_stems():
    source, target = ("yo", "canto"), ("yo", "no", "cantaba")
    assert aligner((source, target)).align(source, target) == [
        Link("yo", "yo", "yo"),
        Link("", "no"),
        Link("canto", "cantaba", "cant"),
    ]


def test_a_value_spreads_to_sentences_that_leave_it_alone_and_is_denied_to_the_source():
    found = constraints(np.array([(0, 1), (1, 2)]), [1, None], sentences=3, options=3)
    assert found.possible.tolist() == [[True, False, True], [False, True, False], [False, True, False]]


def test_a_derived_change_restores_the_sources_own_value():
    change = change_between((("POL", "NO"),), (("WHEN", "THEN"),), [(("POL", "YES"), 0.9)])
    assert set(change) == {("POL", "YES"), ("WHEN", "THEN")}


def test_only_a_new_word_is_a_variant_and_only_of_a_common_one():
    lexicon = Lexicon([Pair(("te'", stem), (), ("te'", "ma", stem), n) for n, stem in enumerate("xyzw")])
    assert lexicon.variants(("te", "ma\u0301", "x'", "ta")) == {"te": "te'", "ma\u0301": "ma"}
    assert lexicon.variants(("te", "te'", "ma")) == {}


def test_vowels_are_found_in_another_script():
    sounds = SoundClasses(["молоко", "корова", "голова", "рука", "мука", "вода", "дорога", "улов", "лама"])
    assert "дорога".translate(sounds) == "CVCVCV"


def test_half_of_a_frequent_digraph_is_no_vowel():
    sounds = SoundClasses(["chaka", "chiki", "michi", "uchu", "kachi", "chuku", "achka", "ichma", "punchaw"])
    assert "chaka".translate(sounds) == "CCVCV"


def test_a_value_that_is_known_in_another_role_is_not_doubted():
    pairs = [Pair(("a",), (tag,), ("b",), n) for n, tag in enumerate([("WHO[A]", "1"), ("WHO[B]", "2")])]
    doubts = Doubts(pairs, lexicon := Lexicon(pairs), Analyser(pairs, lexicon))
    asked = [("WHO[A]", "2"), ("WHO[A]", "3"), ("WHO[C]", "2")]
    assert [len(list(doubts.of(Pair(("a",), (tag,))))) for tag in asked] == [0, 1, 1]
