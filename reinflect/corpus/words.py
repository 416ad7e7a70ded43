"""What a word is, and what its small letters are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

PUNCTUATION = """¿?¡!.,;"“”„«»()…।。،؟"""
"""Apostrophes, hyphens and the colon of a long vowel are letters in many languages."""
GLOTTAL_STOPS = ",?"
"""Punctuation in most alphabets, and letters in a few."""


@dataclass(frozen=True)
class Alphabet:
    letters: str = ""
    """Those of `GLOTTAL_STOPS` that are letters here."""
    dotless_i: bool = False
    """As in Turkish, `I` is the capital of `ı`, and `İ` that of `i`."""

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]]) -> Alphabet:
        """Judge by sources and their targets.

        A mark is a letter if it stands between letters. So is a comma that is a row's whole change.
        """
        text = "\n".join(sentence for pair in pairs for sentence in pair)
        letters = {mark for mark in GLOTTAL_STOPS if re.search(rf"[{mark}](?<=[^\W\d].)[^\W\d]", text)}
        if any(old != new and old.replace(",", "") == new.replace(",", "") for old, new in pairs):
            letters.add(",")
        return cls("".join(sorted(letters)), "ı" in text or "İ" in text)

    @cached_property
    def word(self) -> re.Pattern[str]:
        return re.compile(rf"([^\s{''.join(mark for mark in PUNCTUATION if mark not in self.letters)}]+)")

    def lower(self, text: str) -> str:
        return (text.replace("I", "ı").replace("İ", "i") if self.dotless_i else text).lower()


WORD = Alphabet().word


def word_set(sentence: str) -> set[str]:
    return set(WORD.findall(sentence.lower()))
