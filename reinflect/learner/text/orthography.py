"""Split a sentence into words of plain letters and marks, and write such words as a sentence again."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from reinflect.corpus.spelling import APOSTROPHES, NARROW_SPACE, WORD_BREAK
from reinflect.learner.text.pairs import Words

# Neither of these is left in the text once its spaces have been read.
GLUE = "\u200b"
"""Marks the side on which a punctuation mark touches its word."""
_KEPT_SPACE = "\u00a0"
_NARROW_LETTER = "\u2063"
"""Stands for a narrow space, which is part of its word."""
_DOTTED_I = "I\u0307"

_UNSPACED = r"[[\p{lb=ID}\p{lb=CJ}\p{lb=SA}]&&\p{L}]\p{M}*"
"""A letter of a script that is written without spaces. Each counts as a word."""
_BESIDE_UNSPACED = regex.compile(rf"(?V1)(?<={_UNSPACED}) | (?={_UNSPACED})")
_MARKS = rf"[\p{{P}}--[{APOSTROPHES}]]"
_TOKEN, _TOKEN_BETWEEN_BREAKS = (
    regex.compile(rf"(?V1)({alone})|({_MARKS}*)((?:(?!{alone})\S)+?)({_MARKS}*)(?=\s|$|{alone})")
    for alone in (f"{_UNSPACED}|{_KEPT_SPACE}", _KEPT_SPACE)
)
_FIRST_LETTER = regex.compile(rf"(?V1)([{APOSTROPHES}])?(?!{_UNSPACED})[\p{{L}}--[{APOSTROPHES}]]")
_INITIAL = regex.compile(rf"([{APOSTROPHES}]*)({_DOTTED_I}|.|)(.*)")
"""A word's leading apostrophes, the letter that can be a capital, and the rest."""


class Orthography:
    """Sets aside what is only written: the first word's capital, and punctuation that touches a word.

    `¿Tú cantás?` is the four words `¿`, `tu´`, `canta´s` and `?`, in which each accent is a letter of its
    own, so that a tone or a stress can move without its vowel changing.
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        sentences = list(dict.fromkeys(sentences))
        self._has_breaks = any(WORD_BREAK in text for text in sentences)
        split = [[word for word in self._split(text) if GLUE not in word] for text in sentences]
        self._inside = Counter(word for words in split for word in words[1:])
        firsts = [_parts(words[0]) for words in split if words]
        # In an orthography of capitals, the first one means nothing.
        later = "".join(_parts(word)[2] for words in split for word in words)
        has_small = sum(map(str.islower, later)) >= sum(map(str.isupper, later))
        after_marks = _capitals([letter for marks, letter, _ in firsts if marks])
        self._past_apostrophes = after_marks >= 0
        plain = _capitals([letter for marks, letter, _ in firsts if not marks])
        self._capitalises = has_small and plain + max(after_marks, 0) > 0
        rests = [rest for _, letter, rest in firsts if letter == "I"]
        self._dots_i = any("ı" in word or _DOTTED_I in word for words in split for word in words) and (
            sum(self._inside["ı" + rest] - self._inside["i" + rest] for rest in rests) >= 0
        )

    def read(self, sentence: str) -> Words:
        """A first word keeps its capital if it usually has one inside a sentence too, as a name does."""
        words = self._split(sentence)
        if self._capitalises and (first := _first(words)) is not None:
            word, lower = words[first], self._lowered(words[first])
            if self._inside[word] <= self._inside[lower] and self._capitalised(lower) == word:
                words[first] = lower
        return tuple(words)

    def write(self, words: Words, source: str = "") -> str:
        """The sentence, which starts with a capital if its source does."""
        written = list(words)
        if self._capitalises and self._starts_a_sentence(source) and (first := _first(written)) is not None:
            written[first] = self._capitalised(written[first])
        text = re.sub(f" ?{GLUE} ?", "", " ".join(written))
        text = " ".join((text.replace(" ", WORD_BREAK) if self._has_breaks else text).split())
        return unicodedata.normalize("NFC", text.replace(_NARROW_LETTER, NARROW_SPACE))

    def _starts_a_sentence(self, source: str) -> bool:
        start = _FIRST_LETTER.search(source)
        return bool(start and (start[0][-1].isupper() or (start[1] and not self._past_apostrophes)))

    def _lowered(self, word: str) -> str:
        """`ʻAla` is `ʻala`. Where the data has a dotless i, `Işık` is `ışık` and `İlaç` is `ilaç`."""
        marks, letter, rest = _parts(word)
        small = {"I": "ı", _DOTTED_I: "i"}.get(letter) if self._dots_i and not _is_marked(rest) else None
        return marks + (small or letter.lower()) + rest

    def _capitalised(self, word: str) -> str:
        marks, letter, rest = _parts(word)
        if marks and not self._past_apostrophes:
            return word
        is_dotted = letter == "i" and self._dots_i and not _is_marked(rest)
        return marks + (_DOTTED_I if is_dotted else letter.title()) + rest

    def _split(self, sentence: str) -> list[str]:
        """Where zero-width spaces part the words, they are the spaces, and a visible one is a mark."""
        text = unicodedata.normalize("NFD", sentence.replace(NARROW_SPACE, _NARROW_LETTER))
        if self._has_breaks:
            tokens = _TOKEN_BETWEEN_BREAKS.findall(text.replace(" ", _KEPT_SPACE).replace(WORD_BREAK, " "))
        else:
            tokens = _TOKEN.findall(_BESIDE_UNSPACED.sub(_KEPT_SPACE, text))
        words: list[str] = []
        for alone, opening, word, closing in tokens:
            words += [*(mark + GLUE for mark in opening), word or GLUE + alone + GLUE]
            words += (GLUE + mark for mark in closing)
        return words


def _parts(word: str) -> tuple[str, ...]:
    return _INITIAL.findall(word)[0]


def _capitals(letters: Sequence[str]) -> int:
    """How many more are capitals than are small."""
    return sum(map(str.isupper, letters)) - sum(map(str.islower, letters))


def _is_marked(rest: str) -> bool:
    return bool(rest and unicodedata.combining(rest[0]))


def _first(words: Sequence[str]) -> int | None:
    return next((index for index, word in enumerate(words) if GLUE not in word), None)
