"""Split a sentence into words of plain letters and marks, and write such words as a sentence again."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from reinflect.corpus.spelling import APOSTROPHES
from reinflect.learner.pairs import Words

# Tidied text holds neither of these.
GLUE = "\u200b"
"""Marks the side on which a punctuation mark touches its word."""
_KEPT_SPACE = "\u00a0"

_UNSPACED = r"[[\p{lb=ID}\p{lb=CJ}\p{lb=SA}]&&\p{L}]\p{M}*"
"""A letter of a script that is written without spaces. Each counts as a word."""
_BESIDE_UNSPACED = regex.compile(rf"(?V1)(?<={_UNSPACED}) | (?={_UNSPACED})")
_MARKS = rf"[\p{{P}}--[{APOSTROPHES}]]"
_TOKEN = regex.compile(
    rf"(?V1)({_UNSPACED}|{_KEPT_SPACE})|({_MARKS}*)((?:(?!{_UNSPACED})\S)+?)({_MARKS}*)(?=\s|$|{_UNSPACED})"
)


class Orthography:
    """Sets aside what is only written: the first word's capital, and punctuation that touches a word.

    `¿Tú cantás?` is the four words `¿`, `tu´`, `canta´s` and `?`, in which each accent is a letter of its
    own, so that a tone or a stress can move without its vowel changing.
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        split = [[word for word in _split(text) if GLUE not in word] for text in dict.fromkeys(sentences)]
        initials = [words[0][0] for words in split if words]
        self._capitalises = sum(map(str.isupper, initials)) > sum(map(str.islower, initials))
        self._inside = Counter(word for words in split for word in words[1:])

    def read(self, sentence: str) -> Words:
        """A first word keeps its capital if it usually has one inside a sentence too, as a name does."""
        words = _split(sentence)
        if self._capitalises and (first := _first(words)) is not None:
            word = words[first]
            lower = word[0].lower() + word[1:]
            if self._inside[word] <= self._inside[lower] and lower[0].title() + lower[1:] == word:
                words[first] = lower
        return tuple(words)

    def write(self, words: Words, source: str = "") -> str:
        """The sentence, which starts with a capital if its source does."""
        written = list(words)
        initial = next(filter(str.isalpha, source), "")
        if self._capitalises and initial.isupper() and (first := _first(written)) is not None:
            written[first] = written[first][0].title() + written[first][1:]
        text = re.sub(f" ?{GLUE} ?", "", " ".join(written))
        return unicodedata.normalize("NFC", " ".join(text.split()))


def _split(sentence: str) -> list[str]:
    words: list[str] = []
    text = _BESIDE_UNSPACED.sub(_KEPT_SPACE, unicodedata.normalize("NFD", sentence))
    for unspaced, opening, word, closing in _TOKEN.findall(text):
        words += [*(mark + GLUE for mark in opening), word or GLUE + unspaced + GLUE]
        words += (GLUE + mark for mark in closing)
    return words


def _first(words: Sequence[str]) -> int | None:
    return next((place for place, word in enumerate(words) if GLUE not in word), None)
