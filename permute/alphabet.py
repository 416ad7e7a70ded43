"""Find the letters of some texts, sort them into classes, and draw permutations of them."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from permute.permutation import Permutation, has_capital

VOWELS = "aeiou"

_LETTERS = {"Lu", "Ll", "Lt", "Lo"}
"""Unicode categories. Modifier letters, such as ʼ and ʰ, are left out: they are apostrophes and marks."""
_SALTILLO = "Ꞌꞌ"


@dataclass(frozen=True)
class Alphabet:
    classes: tuple[tuple[str, ...], ...]
    """A letter moves only within its class."""

    @classmethod
    def of(cls, texts: Iterable[str], vowels: str = VOWELS) -> Alphabet:
        """Vowels go to vowels and consonants to consonants, as in Haley (2024).

        Letters with no capital form classes of their own, because case could not follow them.
        """
        vowel_letters = _base_letters(vowels)
        classes = defaultdict(list)
        for letter in sorted(_base_letters("".join(texts))):
            classes[letter in vowel_letters, has_capital(letter)].append(letter)
        return cls(tuple(map(tuple, classes.values())))

    @classmethod
    def plain(cls, texts: Iterable[str]) -> Alphabet:
        """Vowels and consonants mix: the derangement of Sung, Kamigaito and Watanabe."""
        return cls.of(texts, vowels="")

    def permutation(self, seed: int) -> Permutation:
        """No letter stays put, unless it is alone in its class. All such permutations are equally likely."""
        rng = random.Random(str(seed))  # As numbers, 1 and -1 would be one seed.
        mapping: dict[str, str] = {}
        for letters in self.classes:
            mapping.update(zip(letters, _deranged(letters, rng), strict=True))
        return Permutation(mapping)


def _base_letters(text: str) -> set[str]:
    return {
        character.lower() if character.lower().upper() == character else character
        for character in set(unicodedata.normalize("NFD", text))
        if unicodedata.category(character) in _LETTERS and character not in _SALTILLO
    }


def _deranged(letters: Sequence[str], rng: random.Random) -> list[str]:
    # About one shuffle in e moves every letter, however many there are.
    shuffled = list(letters)
    while len(letters) > 1 and any(map(str.__eq__, letters, shuffled, strict=True)):
        rng.shuffle(shuffled)
    return shuffled
