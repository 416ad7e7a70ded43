"""Find what a source and its target have in common: whole words, and the stems of changed words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from reinflect.learner.text.lexicon import COMMON, Lexicon
from reinflect.learner.text.orthography import GLUE
from reinflect.learner.text.pairs import Pair, Words


class Link(NamedTuple):
    """A source word and its target word. A dropped or a new word has an empty partner."""

    old: str
    new: str
    stem: str = ""
    """What the two share, if they are forms of one word."""


Alteration = tuple[str, str]
"""A word or an affix, before and after: `("", "no")` or `("-o", "-aba")`."""


def pair_up(old: Words, new: Words, gain: Callable[[str, str], float]) -> Iterator[tuple[str, str]]:
    """Pair the words in order, for the most gain. A word that is left over is paired with the empty one."""
    start, end, most = 0, 0, min(len(old), len(new))
    while start < most and old[start] == new[start]:
        start += 1
    while end < most - start and old[-1 - end] == new[-1 - end]:
        end += 1
    a, b = old[start : len(old) - end], new[start : len(new) - end]
    best = [[0.0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in reversed(range(len(a))):
        row, below = best[i], best[i + 1]
        for j in reversed(range(len(b))):
            row[j] = max(gain(a[i], b[j]) + below[j + 1], below[j], row[j + 1])
    yield from zip(old[:start], new, strict=False)
    i = j = 0
    while i < len(a) or j < len(b):
        if i < len(a) and j < len(b) and best[i][j] == gain(a[i], b[j]) + best[i + 1][j + 1]:
            yield a[i], b[j]
            i, j = i + 1, j + 1
        elif i < len(a) and best[i][j] == best[i + 1][j]:
            yield a[i], ""
            i += 1
        else:
            yield "", b[j]
            j += 1
    yield from ((word, word) for word in old[len(old) - end :])


class Aligner:
    """Links `yo canto` to `ella no cantaba` as `yo` → `ella`, a new `no`, and `cant`-o → `cant`-aba.

    That `yo` gives way to `ella`, not to `no`, is learnt from a first pass over the training pairs.
    """

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._swaps: Counter[tuple[str, str]] = Counter()
        self._kinship = lru_cache(maxsize=1 << 17)(self._weigh)
        self._stem = lru_cache(maxsize=1 << 17)(lexicon.stem)
        swaps = {(p.paradigm, a, b) for p in pairs for a, b, _ in self.align(p.source, p.target) if a != b}
        self._swaps.update(key for _, a, b in swaps for key in ((a, b), (b, a)))
        self._kinship.cache_clear()

    def align(self, source: Words, target: Words) -> list[Link]:
        return [
            Link(old, new, self._kinship(old, new)[1] if old and new else "")
            for old, new in pair_up(source, target, lambda old, new: self._kinship(old, new)[0])
        ]

    def _weigh(self, old: str, new: str) -> tuple[float, str]:
        """The gain of linking two words, and their stem. Letters of the vocabulary count double."""
        common, both = (self._lexicon.familiarity(word, True) == COMMON for word in (old, new))
        worth = 1 if common else 2
        if old == new:
            return worth * (len(old) + 2), old
        if GLUE in old or GLUE in new:
            return (1 if GLUE in old and GLUE in new else -1), ""
        swaps = max(self._swaps[old, new] - 1, 0)
        stem, kept = self._stem(old, new), LCSseq.similarity(old, new)
        if self._lexicon.is_grammatical(stem):
            kept, worth = min(kept, len(stem) + 1), 1
        if common:
            alternates = both and swaps and old not in new and new not in old
            related = len(stem) >= 3 and 2 * kept >= len(old) and not alternates
        else:
            related = len(stem) >= 3 or (
                not both and (len(stem) == 2 or 2 * kept >= len(old) or old[0] == new[0])
            )
        habit = 0.1 + 2 * swaps / (swaps + 2)
        return (habit + worth * kept, stem) if related else (habit + 0.3 * kept, "")


def affixes(word: str, stem: str) -> tuple[str, str]:
    prefix, _, suffix = word.partition(stem)
    return prefix, suffix


def alterations(links: Sequence[Link]) -> list[Alteration]:
    found: list[Alteration] = []
    for old, new, stem in links:
        if not stem:
            found += [(old, "")] * bool(old) + [("", new)] * bool(new)
        elif old != new:
            (a, b), (c, d) = affixes(old, stem), affixes(new, stem)
            found += [(a + "-", c + "-")] * (a != c) + [("-" + b, "-" + d)] * (b != d)
    return found
