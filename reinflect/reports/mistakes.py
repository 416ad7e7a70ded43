"""Tell what kind of mistake a prediction is, and which letters are wrong."""

import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from reinflect.corpus.spelling import comparison_form, normalize

KINDS = CORRECT, UNPARSED, COPIED, ENCODING, CASE, ACCENTS, AFFIX, STEM = (
    "correct",
    "unparsed",
    "source copied",
    "only encoding",
    "only case or punctuation",
    "only accents",
    "wrong affix",
    "wrong stem",
)
SHORTEST_STEM = 3
STEM_KEPT = 75
"""How alike, in percent, some part of a prediction must be to a stem. A stem's edges are only a guess."""

Spans = list[tuple[str, bool]]
"""Stretches of a text, each with whether the other text lacks it."""

_LETTER_WITH_MARKS = regex.compile(r"\X")
_PUNCTUATION = regex.compile(r"[^\P{P}']")  # An apostrophe is a letter in these languages.


def kind(source: str, target: str, predicted: str, unparsed: bool = False) -> str:
    """The first of `KINDS` that fits.

    For `canto` → `cantamos`, `cantan` has a wrong affix and `bailamos` a wrong stem.
    """
    if predicted == target:
        return CORRECT
    if unparsed or not normalize(predicted):
        return UNPARSED
    if _encoded(predicted) == _encoded(source) != _encoded(target):
        return COPIED
    for name, form in ((ENCODING, _encoded), (CASE, _uncased), (ACCENTS, _bare)):
        if form(predicted) == form(target):
            return name
    text = _bare(predicted)
    stems = (_stem(word, _bare(source)) for word in set(_bare(target).split()) - set(text.split()))
    lost = any(len(stem) >= SHORTEST_STEM and fuzz.partial_ratio(stem, text) < STEM_KEPT for stem in stems)
    return STEM if lost else AFFIX


def diff(predicted: str, target: str) -> tuple[Spans, Spans]:
    """Both texts in stretches. A letter and its marks are one unit: `ë̀` differs from `ë` as a whole."""
    mine, theirs = (
        _LETTER_WITH_MARKS.findall(unicodedata.normalize("NFC", text)) for text in (predicted, target)
    )
    numbers: dict[str, int] = {}
    steps = Indel.opcodes(
        *([numbers.setdefault(unit, len(numbers)) for unit in text] for text in (mine, theirs))
    )
    return (
        [("".join(mine[s.src_start : s.src_end]), s.tag != "equal") for s in steps if s.tag != "insert"],
        [("".join(theirs[s.dest_start : s.dest_end]), s.tag != "equal") for s in steps if s.tag != "delete"],
    )


@lru_cache(4096)
def _stem(word: str, source: str) -> str:
    """The longest stretch that a target's word shares with the source."""
    start, _, size = SequenceMatcher(None, word, source, autojunk=False).find_longest_match()
    return word[start : start + size]


@lru_cache(4096)
def _encoded(text: str) -> str:
    return comparison_form(normalize(text))


@lru_cache(4096)
def _uncased(text: str) -> str:
    return " ".join(_PUNCTUATION.sub("", _encoded(text)).casefold().split())


@lru_cache(4096)
def _bare(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", _uncased(text)) if not unicodedata.combining(c))
