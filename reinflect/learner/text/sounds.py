"""Tell vowels from consonants, in any script."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

VOWEL, CONSONANT, MARK, OTHER = "VCM-"
_DEFAULT_VOWELS = "aeiou"


class SoundClasses(dict[int, str]):
    """A table for `str.translate`, under which `ka'n` is `CV-C`.

    Other letters are sorted much as by Sukhotin's algorithm. The letter that most often stands with no vowel
    beside it is a vowel, and so on until none does that more often than not. Each pair of neighbours counts
    once, or the `c` of a frequent `ch` would be a vowel.
    """

    def __init__(self, words: Iterable[str]) -> None:
        spelt = (
            " " + "".join(letter for letter in word if self[ord(letter)] != MARK) + " " for word in words
        )
        runs = dict.fromkeys(
            (a, b, c)
            for word in spelt
            for a, b, c in zip(word, word[1:], word[2:], strict=False)
            if a != b != c
        )
        while True:
            surplus: Counter[str] = Counter()
            for before, letter, after in runs:
                if self[ord(letter)] == CONSONANT:
                    surplus[letter] += -1 if VOWEL in (self[ord(before)], self[ord(after)]) else 1
            if max(surplus.values(), default=0) <= 1:
                return
            self[ord(max(surplus, key=surplus.__getitem__))] = VOWEL

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = {"L": CONSONANT, "M": MARK}.get(unicodedata.category(letter)[0], OTHER)
        self[code] = VOWEL if letter.lower() in _DEFAULT_VOWELS else kind
        return self[code]
