import shutil
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect import Change, Example, read_table
from reinflect.corpus.spelling import Spelling, normalize
from reinflect.learner.text.orthography import Orthography
from tests.conftest import CASES


@pytest.mark.parametrize("name", ["all-capitals", "okina", "turkish-i", "decomposed", "khmer-zwsp"])
@pytest.mark.usefixtures("two_networks")
def test_the_learner_gives_every_dev_target_byte_for_byte(name):
    dev = read_table(CASES / f"{name}-dev.tsv")
    predicted = reinflect.train(CASES / f"{name}-train.tsv").predict_table(dev)
    assert predicted.column("Predicted Target") == dev.column("Target")


@pytest.mark.parametrize("name", ["decomposed", "khmer-zwsp"])
def test_every_run_spells_its_answers_as_training_does(cli, name):
    Path("data").mkdir()
    for path in CASES.glob(f"{name}-*"):
        shutil.copy(path, "data")
    system = "--system", "edit-trees", "--json"
    [submitted] = cli("submit", "--data", "data", *system).json()
    [ablated] = cli("ablate", "--data", "data", "--permutations", 2, *system).json()
    [evaluated] = cli("evaluate", "--train", f"data/{name}-train.tsv", *system).json()
    assert submitted["accuracy"] == ablated["original"] == ablated["permuted"] > 0 < evaluated["accuracy"]


@given(
    st.lists(
        st.lists(st.text("aëñẽıiក", min_size=1), min_size=2, max_size=4),
        min_size=2,
        max_size=4,
        unique_by=str,
    ),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from([" ", "\u200b", "\u202f", "\u3000"]),
    st.sampled_from([str, str.upper, str.capitalize]),
    st.sampled_from(["", "ʻ"]),
)
def test_a_training_sentence_goes_through_a_system_and_comes_back_as_typed(words, form, space, case, mark):
    typed = [
        unicodedata.normalize(form, mark + case(space.join([*some, "k" * n])))
        for n, some in enumerate(words, 1)
    ]
    spelling = Spelling.of(typed)
    seen = list(map(spelling.apply, typed))
    orthography = Orthography(seen)
    assert [spelling.write(orthography.write(orthography.read(text), text)) for text in seen] == typed


def test_stray_invisible_characters_and_no_break_spaces_are_no_convention():
    spelling = Spelling.of(["a\xa0b", "c\xa0d", "e\u200bf\xa0g", "h\xa0i\u200b"])
    assert spelling.write(spelling.apply("e\u200bf\xa0g")) == "ef g"


def test_each_letter_keeps_its_own_encoding():
    spelling = Spelling.of(["á e\u0308\u0300", "\u095c"])
    assert spelling.write(normalize("\u095c e\u0308\u0300 a\u0301")) == "\u095c e\u0308\u0300 á"


def test_a_query_in_small_letters_is_answered_in_an_orthography_of_capitals():
    system = reinflect.train([Example("ȾOL SEN", Change.parse("X"), "EWE ȾOL SEN")], "edit-trees")
    assert system.predict("ḵiŧ sen", "X").text == "EWE ḴIŦ SEN"


def test_capitals_follow_the_rows():
    small = Orthography(["'ala kene", "Ua 'ala", "Kene au"])
    assert small.write(("ua", "'ala"), "'ala kene") == "Ua 'ala"
    assert small.write(("'ala", "au"), "Kene au") == "'ala au"
    assert Orthography(["Ina kına", "Kına ina"]).write(("ina",), "Kına") == "Ina"
