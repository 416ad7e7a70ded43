"""Propose targets by doing to the source what was done to similar sentences."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Postfix, Prefix

from reinflect.learner.text.alignment import Link, affixes, pair_up
from reinflect.learner.text.lexicon import COMMON, Lexicon
from reinflect.learner.text.pairs import Pair, Tag, Words, overlap

MAX_EXEMPLARS = 24
MIN_OVERLAP = 0.5
SHARPNESS = 4
MISFIT = 0.1


class Analogy:
    """As `yo canto` is to `yo no cantaba`, so `yo bailo` is to `yo no bailaba`.

    One exemplar is enough, which makes this the memory for changes too rare to generalise about.
    """

    def __init__(self, pairs: Sequence[Pair], alignments: Sequence[list[Link]], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_change: dict[frozenset[Tag], list[tuple[Pair, list[Link]]]] = defaultdict(list)
        for pair, links in zip(pairs, alignments, strict=True):
            self._by_change[frozenset(pair.change)].append((pair, links))
        self._swaps = {(old, new) for links in alignments for old, new, stem in links if not stem}
        self._likeness = lru_cache(maxsize=1 << 17)(self._word_likeness)
        self._matching = lru_cache(maxsize=1 << 14)(self._match)
        self._near = lru_cache(maxsize=1 << 12)(self._near_changes)

    def propose(self, query: Pair) -> dict[Words, float]:
        """Each candidate's share of the exemplars' votes. Like sources and like changes have more votes."""
        votes: dict[Words, float] = defaultdict(float)
        for closeness, pair, links in self._near(frozenset(query.change)):
            partners, likeness = self._matching(pair.source, query.source)
            words, misfits = self._replay(links, partners)
            if words != query.source:
                votes[words] += (
                    pair.weight * closeness**SHARPNESS * math.exp(SHARPNESS * likeness) * MISFIT**misfits
                )
        total = sum(votes.values()) + 1
        return {words: vote / total for words, vote in votes.items()}

    def _near_changes(self, change: frozenset[Tag]) -> list[tuple[float, Pair, list[Link]]]:
        shares = [
            (share, other)
            for other in self._by_change
            if not change.isdisjoint(other) and (share := overlap(change, other)) >= MIN_OVERLAP
        ]
        found = [(share, *exemplar) for share, other in shares for exemplar in self._by_change[other]]
        found.sort(key=lambda exemplar: (-exemplar[0], -exemplar[1].weight))
        return found[: max(MAX_EXEMPLARS, min(4 * MAX_EXEMPLARS, len(self._by_change.get(change, ()))))]

    def _match(self, exemplar: Words, source: Words) -> tuple[list[tuple[str, str]], float]:
        partners = list(pair_up(exemplar, source, self._likeness))
        return partners, sum(self._likeness(*two) for two in partners if all(two)) / len(partners)

    def _word_likeness(self, one: str, other: str) -> float:
        """From 0 to 1. Words inflect alike if they start and end alike."""
        if one == other:
            return 1
        common = self._lexicon.familiarity(one, True) == COMMON
        if common != (self._lexicon.familiarity(other, False) == COMMON):
            return 0.02 + 0.1 * min(Postfix.similarity(one, other) + Prefix.similarity(one, other), 3)
        shapes = (word.translate(self._lexicon.sounds) for word in (one, other))
        edges = min(Postfix.similarity(one, other), 4) + 0.7 * min(Prefix.similarity(one, other), 3)
        return 0.15 + 0.11 * edges + 0.04 * min(Postfix.similarity(*shapes), 3)

    def _replay(self, links: list[Link], partners: list[tuple[str, str]]) -> tuple[Words, int]:
        """The result, and the number of edits left out because they do not fit the word that they fall on."""
        misfits = 0
        words: list[str] = []
        waiting = partners[::-1]
        for old, new, stem in links:
            if not old:
                words.append(new)
                continue
            while not (two := waiting.pop())[0]:
                words.append(two[1])
            if old in (new, two[1]):
                words.append(two[1] if old == new else new)
            elif stem and (form := self._inflect(Link(old, new, stem), two[1])):
                words.append(form)
            elif not stem and two[1] and (two[1], new) in self._swaps:
                words.append(new)
            else:
                words.append(two[1])
                misfits += 1
        return tuple(filter(None, [*words, *(word for _, word in waiting[::-1])])), misfits

    def _inflect(self, link: Link, word: str) -> str:
        """An ending also fits another of its shape: `-ë'` stands for any vowel and a glottal stop."""
        (old_prefix, old_suffix), (prefix, suffix) = (affixes(form, link.stem) for form in link[:2])
        end = len(word) - len(old_suffix)
        ending = word[end:]
        fits = ending == old_suffix or (
            ending[-1:] == old_suffix[-1:]
            and ending.translate(self._lexicon.sounds) == old_suffix.translate(self._lexicon.sounds)
        )
        if end > len(old_prefix) and word.startswith(old_prefix) and fits:
            return prefix + word[len(old_prefix) : end] + suffix
        return ""
