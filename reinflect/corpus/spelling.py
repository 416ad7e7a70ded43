"""Bring text to one form: composed accents, plain spaces and the training data's apostrophe."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

TYPED_APOSTROPHES = "'’‘"
"""What keyboards and autocorrect make of one key."""
APOSTROPHES = TYPED_APOSTROPHES + "ʼʻꞌ´`"

_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


def normalize(text: str) -> str:
    """Remove the differences that nobody can see."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def comparison_form(text: str) -> str:
    """The form that `normalized_accuracy` compares."""
    return unicodedata.normalize("NFC", text.strip()).translate(_ONE_APOSTROPHE)


@dataclass(frozen=True)
class Spelling:
    """The conventions of one training set."""

    characters: frozenset[str]
    apostrophes: dict[int, str]

    @classmethod
    def of(cls, sentences: Iterable[str]) -> "Spelling":
        counts = Counter("".join(map(normalize, sentences)))
        usual = max(APOSTROPHES, key=counts.__getitem__)
        # A rarer letter that the data really uses, such as ʻ beside ʼ, may be a different sound.
        others = [mark for mark in APOSTROPHES if mark in TYPED_APOSTROPHES or not counts[mark]]
        return cls(frozenset(counts), dict.fromkeys(map(ord, others), usual) if counts[usual] else {})

    def apply(self, text: str) -> str:
        return normalize(text).translate(self.apostrophes)
