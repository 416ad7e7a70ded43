import sys
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from permute import Alphabet, Permutation

AWKWARD = "aeioukntAEKT ñÑëg\u0303\u0300\u0320\u0308'’ʼꞌßẞıİiIσςΣǅǆǄŉאבג한글ɨƗ1?"
TEXTS = st.one_of(st.text(AWKWARD), st.text()).map(lambda text: unicodedata.normalize("NFC", text))
ALPHABETS = st.sampled_from([Alphabet.of, Alphabet.plain])


@given(TEXTS, TEXTS, ALPHABETS, st.integers())
def test_any_text_comes_back_and_distinct_texts_stay_distinct(known, other, alphabet, seed):
    permutation = alphabet([known]).permutation(seed)
    assert [permutation.inverse(permutation(text)) for text in (known, other)] == [known, other]
    assert (permutation(known) == permutation(other)) == (known == other)


def test_every_letter_in_unicode_comes_back():
    letters = unicodedata.normalize("NFC", " ".join(filter(str.isalpha, map(chr, range(sys.maxunicode)))))
    permutation = Alphabet.of([letters]).permutation(0)
    assert permutation.inverse(permutation(letters)) == letters != permutation(letters)


@given(st.text("aeioubcdkxyz", min_size=1), st.integers())
def test_letters_move_within_their_class_unless_alone_in_it(text, seed):
    mapping = Alphabet.of([text]).permutation(seed).mapping
    assert sorted(mapping) == sorted(mapping.values()) == sorted(set(text))
    for old, new in mapping.items():
        peers = {letter for letter in text if (letter in "aeiou") == (old in "aeiou")}
        assert new in peers and (new == old) == (len(peers) == 1)


def test_the_papers_example():
    permutation = Permutation(dict(zip("techkabinxmlu", "kitspeduncmro", strict=True)))
    assert permutation("Teche' ka bin xíimbal tu") == "Kitsi' pe dun cúumder ko"


def test_stacked_marks_and_case_follow_the_base_letter():
    permutation = Alphabet.of(["Kë̀ ña̠"]).permutation(0)
    assert permutation("Kë̀ ña̠") == "Nä\u0300 k\u0303e\u0320"


def test_apostrophes_digits_and_punctuation_stay():
    fixed = "'’ʼʻꞌꞋ 12¿?-"
    assert Alphabet.of([fixed, "kat"]).permutation(0)(fixed + "kt") == fixed + "tk"


def test_vowels_can_be_given_for_other_scripts():
    assert Alphabet.of(["Мало"], vowels="АО").permutation(0)("Мало") == "Лома"


def test_a_plain_derangement_mixes_vowels_and_consonants():
    assert Alphabet.plain(["ka"]).permutation(0)("Ka") == "Ak"


def test_the_seed_alone_decides():
    texts = ["the quick brown", "fox jumps"]
    assert Alphabet.of(texts).permutation(3) == Alphabet.of(texts[::-1]).permutation(3)
    assert len({Alphabet.of(texts).permutation(seed)(texts[0]) for seed in range(-10, 10)}) == 20
