"""Tell what kind of mistake a prediction is, and which letters are wrong."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein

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
SHORTEST_GAP = 3
"""Two differences with fewer like letters between them are one edit."""

Spans = list[tuple[str, bool]]
"""Stretches of a text, each with whether the other text lacks it."""
Stretches = tuple[list[str], list[str]]
"""Some words or letters of a prediction, and those that the target has in their place."""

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


@lru_cache(4096)
def diff(predicted: str, target: str) -> tuple[Spans, Spans]:
    """Both texts in stretches. A letter and its marks are one unit: `ë̀` differs from `ë` as a whole."""
    mine, theirs = map(_LETTER_WITH_MARKS.findall, _comparable(predicted, target))
    steps = Indel.opcodes(mine, theirs)
    return (
        [("".join(mine[s.src_start : s.src_end]), s.tag != "equal") for s in steps if s.tag != "insert"],
        [("".join(theirs[s.dest_start : s.dest_end]), s.tag != "equal") for s in steps if s.tag != "delete"],
    )


@lru_cache(4096)
def edits(predicted: str, target: str) -> list[str]:
    """What would mend a prediction. A letter that only comes or goes is shown with its neighbour.

    `Che ndajapói` needs `nd → n` to become `Che najapói`, and `∅ → kuri` to become `Che ndajapói kuri`.
    """
    mine, theirs = (text.split(" ") for text in _comparable(predicted, target))
    only_encoding = _encoded(predicted) == _encoded(target)
    found: list[str] = []
    for words in _differences(mine, theirs, gap=1):
        for stretch in _spare_words_apart(*words):
            # An empty word is a space too many.
            old, new = (_LETTER_WITH_MARKS.findall(" " if w == [""] else " ".join(w)) for w in stretch)
            for sides in _differences(old, new, SHORTEST_GAP, with_neighbour=True):
                found.append(" → ".join(_shown("".join(side), only_encoding) for side in sides))
    return list(dict.fromkeys(found))


def _spare_words_apart(old: list[str], new: list[str]) -> list[Stretches]:
    """A missing particle beside a wrong verb is an edit of its own, if that takes no more letters."""

    def distance(stretches: Stretches) -> int:
        return Levenshtein.distance(*("".join(f"{word} " for word in words) for words in stretches))

    if len(old) < len(new):
        return [(mine, theirs) for theirs, mine in _spare_words_apart(new, old)]
    if len(old) > len(new) > 0:
        for spare, rest in ((old[:1], old[1:]), (old[-1:], old[:-1])):
            if distance((spare, [])) + distance((rest, new)) == distance((old, new)):
                return [*_spare_words_apart(rest, new), (spare, [])]
    return [(old, new)]


def _differences(
    mine: list[str], theirs: list[str], gap: int, with_neighbour: bool = False
) -> list[Stretches]:
    """The stretches that differ. Those that are less than `gap` apart are joined."""
    blocks: list[list[int]] = []
    for step in Levenshtein.opcodes(mine, theirs):
        if step.tag != "equal":
            start, their_start = step.src_start, step.dest_start
            if blocks and start - blocks[-1][1] < gap:
                start, _, their_start, _ = blocks.pop()
            blocks.append([start, step.src_end, their_start, step.dest_end])
    stretches = []
    for start, end, their_start, their_end in blocks:
        is_bare = with_neighbour and (start == end or their_start == their_end)
        left = int(is_bare and start > 0 and mine[start - 1] != " ")
        right = int(is_bare and not left)
        stretches.append((mine[start - left : end + right], theirs[their_start - left : their_end + right]))
    return stretches


def _shown(text: str, by_code_point: bool) -> str:
    """Texts that differ only in encoding look alike, so their code points are spelt out."""
    if not text:
        return "∅"
    visible = re.sub("^ | $", "␣", text) if text.strip() else "␣" * len(text)
    return f"{visible} ({' '.join(f'U+{ord(c):04X}' for c in text)})" if by_code_point else visible


def _comparable(predicted: str, target: str) -> tuple[str, str]:
    """Composed, unless encoding is all that there is to show."""
    if _encoded(predicted) == _encoded(target):
        return predicted, target
    return unicodedata.normalize("NFC", predicted), unicodedata.normalize("NFC", target)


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
