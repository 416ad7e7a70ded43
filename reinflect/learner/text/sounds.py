"""Tell vowels from consonants, in any script."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

VOWEL, CONSONANT, MARK, OTHER = "VCM-"
_DEFAULT_VOWELS = "aeiou"


class SoundClasses(dict[int, str]):
    """A table for `str.translate`, under which `ka'n` is `CV-C`.

    Letters beyond the default vowels are sorted by Sukhotin's algorithm. Vowels and consonants tend to
    alternate, so the letter that most often stands beside a supposed consonant is a vowel, and so on until
    no letter does that more often than not.
    """

    def __init__(self, words: Iterable[str]) -> None:
        beside: Counter[tuple[str, str]] = Counter()
        for word in words:
            for a, b in pairwise(letter for letter in word if self[ord(letter)] != MARK):
                if a != b:
                    beside.update([(a, b), (b, a)])
        surplus = {chr(code): 0 for code, kind in self.items() if kind == CONSONANT}
        for (a, b), count in beside.items():
            if a in surplus:
                surplus[a] += -count if self[ord(b)] == VOWEL else count
        while surplus and surplus[vowel := max(surplus, key=surplus.__getitem__)] > 0:
            self[ord(vowel)] = VOWEL
            surplus = {a: count - 2 * beside[a, vowel] for a, count in surplus.items() if a != vowel}

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = {"L": CONSONANT, "M": MARK}.get(unicodedata.category(letter)[0], OTHER)
        self[code] = VOWEL if letter.lower() in _DEFAULT_VOWELS else kind
        return self[code]
