"""Find a word that a paradigm's targets swap for an unrelated one, whatever the change."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from reinflect.checks.oddities import Numbered, Oddity
from reinflect.corpus.example import Example
from reinflect.corpus.paradigms import paradigms
from reinflect.corpus.words import word_set

SHORTEST_WORD = 4
MAX_CHANGED_WORDS = 5
"""A row that changes more says nothing of which word stands for which."""


def swapped_words(rows: Numbered) -> Iterator[Oddity]:
    """A source's `grande` becomes `bonito` with `PERSON:2_SI`, and with `TYPE:NEG` too: no tag explains it.

    The two words have next to no letters in a row in common. One that comes or goes in another paradigm too,
    such as a pronoun, is taken to be grammar.
    """
    rows = [(line, row) for line, row in rows if row.target]
    moves_in: dict[str, set[int]] = defaultdict(set)
    replaced: dict[tuple[str, str], list[tuple[int, Example]]] = defaultdict(list)
    for (line, row), paradigm in zip(rows, paradigms([row for _, row in rows]), strict=True):
        before, after = word_set(row.source), word_set(row.target)
        lost, gained = sorted(before - after), sorted(after - before)
        for word in lost + gained:
            moves_in[word].add(paradigm)
        if before & after and max(len(lost), len(gained)) <= MAX_CHANGED_WORDS:
            for swap in ((old, new) for old in _strangers(lost, gained) for new in _strangers(gained, lost)):
                replaced[swap].append((line, row))
    for (old, new), found in replaced.items():
        explaining = frozenset.intersection(*(row.change.features for _, row in found))
        if not explaining and len(moves_in[old]) == len(moves_in[new]) == 1:
            remark = f"the targets have “{new}” in place of “{old}”, and no tag explains it"
            yield Oddity("swap", tuple(line for line, _ in found), remark)


def _strangers(words: list[str], others: list[str]) -> list[str]:
    known = {pair for other in others for pair in pairwise(_letters(other))}
    letters = {word: _letters(word) for word in words}
    return [
        word
        for word, own in letters.items()
        if len(own) >= SHORTEST_WORD and len(known & set(pairwise(own))) < 2
    ]


def _letters(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", word)))
