"""Inflect a word from its entry in a lexicon, as the training rows inflect theirs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.fuzz import ratio

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.paradigms import paradigms
from reinflect.grammar.conditions import values_of
from reinflect.grammar.lexicon import Entry, Index, folded
from reinflect.learner.model import Learner
from reinflect.learner.text.numbering import Floats
from reinflect.learner.text.pairs import NEW_PARADIGM, UNNAMED, Tag

# These were chosen on the dev sets of `benchmarks.grammar`.
SHARPNESS, FAR = 5, 0.02
"""How fast a precedent's vote falls with the distance of its cell, and the vote that is too faint to tell."""
PER_LETTER_CUT, MIN_SUPPORT = 0.8, 0.002
"""Of two columns that are as reliable, the one whose form is used more nearly whole wins."""
MAX_PRECEDENTS, MAX_TRIALS, MAX_FORMS = 40, 100, 4


class Rewrite(NamedTuple):
    old_prefix: str
    old_suffix: str
    prefix: str
    suffix: str

    def __call__(self, word: str) -> str:
        """Nothing, unless the word has the old affixes."""
        stem = word[len(self.old_prefix) : len(word) - len(self.old_suffix)]
        fits = stem and self.old_prefix + stem + self.old_suffix == word
        return self.prefix + stem + self.suffix if fits else ""


class Match(NamedTuple):
    """A source's word, and its entry."""

    word: str
    likeness: float
    entry: Entry
    parts: dict[str, str]
    """The entry's inflected words by their headings."""

    @property
    def is_listed(self) -> bool:
        return self.likeness == 1


class Precedent(NamedTuple):
    paradigm: int
    query: Query
    match: Match
    form: str
    """What the word became."""


class Proposal(NamedTuple):
    form: str
    probability: float
    heading: str


class PrincipalParts:
    """What a column means is learnt. If the future of `shka'` is its `IMP` form `shkö̀` with `-râ`, then the
    future of `su'`, whose `IMP` form is `sawè`, is `sawèrâ`.
    """

    def __init__(self, index: Index, examples: Sequence[Example], learner: Learner) -> None:
        self._index, self._features = index, lru_cache(1 << 12)(learner.features)
        self.words = lru_cache(1 << 14)(lambda text: tuple(map(folded, learner.orthography.read(text))))
        rows = list(zip(examples, paradigms(examples), strict=True))
        uses = {(word, n) for row, n in rows for word in self.words(row.source) + self.words(row.target)}
        self.spread = Counter(word for word, _ in uses)
        """In how many paradigms each word occurs."""
        self._inflects = self._inflecting(examples, 1 + max(n for _, n in rows))
        self._tags = [*dict.fromkeys(tag for row in examples for tag in _tags(row.change))]
        self._tags += [(category, UNNAMED) for category in self._inflects]
        self._tag_weights = np.array([max(0.1, self._inflects[category]) for category, _ in self._tags])
        self._frames: dict[tuple[str, ...], Match] = {}
        self._precedents = [
            Precedent(n, row.query, match, self.counterpart(match, row.source, row.target))
            for row, n in rows
            if (match := self.match(row.source, [(row.target, 1)]))
        ]
        self._frames = {self.words(each.query.source): each.match for each in self._precedents}
        cells = [self._vector(each.query) for each in self._precedents]
        self._cells = np.reshape(cells, (len(cells), len(self._tags) * 2))

    def match(self, source: str, targets: Sequence[tuple[str, float]] = ()) -> Match | None:
        """The word that is likeliest to be inflected: one that is listed, rare, and not in the `targets`."""
        words = self.words(source)

        def likelihood(match: Match) -> float:
            kept = sum(p for text, p in targets if match.word in self.words(text))
            kept /= sum(p for _, p in targets) or 1
            return (
                (3 if match.is_listed else match.likeness**2) * (1.4 - kept) / (3 + self.spread[match.word])
            )

        def fit(match: Match) -> tuple[float, int]:
            """Of two entries that share a form, the one like the verb of the most similar sentence."""
            fits = (
                (
                    ratio(_without(words, match.word), _without(theirs, other.word)),
                    _shared_parts(match, other),
                )
                for theirs, other in self._frames.items()
            )
            return max(fits, default=(0, 0))

        found = [
            Match(word, likeness, entry, self._index.heads[entry])
            for word in words
            for likeness, entry in self._index.similar(word)
        ]
        most = max(map(likelihood, found), default=0)
        best = [match for match in found if likelihood(match) == most]
        return max(best, key=fit) if best[1:] else next(iter(best), None)

    def counterpart(self, match: Match, source: str, target: str) -> str:
        """The target's form of the matched word."""
        new = [word for word in self.words(target) if word == match.word or word not in self.words(source)]
        return max(
            new,
            key=lambda word: (
                max(ratio(word, part) for part in (match.word, *match.parts.values()))
                - 3 * min(self.spread[word], 8)
            ),
            default="",
        )

    def propose(self, match: Match, query: Query) -> list[Proposal]:
        """Their probabilities sum to the trust that the lexicon has earned on the training rows."""
        found, trials = self._supported(match, query, NEW_PARADIGM), self._accuracies[match.is_listed]
        trust = (sum(trials) + match.is_listed) / (len(trials) + 1)
        total = sum(each.probability**2 for each in found) + MIN_SUPPORT**2
        return [each._replace(probability=trust * each.probability**2 / total) for each in found]

    def _supported(self, match: Match, query: Query, without: int) -> list[Proposal]:
        near, found = self._nearest(query, without), defaultdict(list)
        for heading, part in match.parts.items():
            found[part].append((self._states(heading, query), heading))
            for form, support in self._votes(heading, part, near):
                found[form].append((support, heading))
        proposals = (Proposal(form, sum(s for s, _ in each), max(each)[1]) for form, each in found.items())
        return sorted((p for p in proposals if p.probability), key=lambda p: -p.probability)[:MAX_FORMS]

    def _votes(
        self, heading: str, part: str, near: list[tuple[float, Precedent]]
    ) -> Iterator[tuple[str, float]]:
        """Precedents that begin or end like the word count most, and a column counts as far as they agree."""
        votes: dict[Rewrite, float] = defaultdict(float)
        plain: dict[Rewrite, float] = defaultdict(float)
        for nearness, precedent in near:
            if precedent.form and (theirs := precedent.match.parts.get(heading)):
                plain[rewrite := _rewrite(theirs, precedent.form)] += nearness
                votes[rewrite] += nearness * 2 ** min(4, _shared(part, theirs))
        agreement = sum(vote**2 for vote in plain.values()) / (sum(plain.values()) + FAR) ** 2
        total = sum(votes.values()) + FAR
        for rewrite, vote in votes.items():
            if form := rewrite(part):
                cut = len(rewrite.old_prefix + rewrite.old_suffix)
                yield form, agreement**2 * vote / total * PER_LETTER_CUT**cut

    def _states(self, heading: str, query: Query) -> float:
        """The probability that a heading's tags name the very form that the query needs."""
        stated = values_of(Change.parse(heading))
        cell, others = self._cell(query), (c for c, _ in _tags(query.change) if c not in stated)
        holds = math.prod(cell.get(tag, 0) for tag in stated.items())
        return holds * math.prod(1 - self._inflects.get(category, 1) for category in others)

    def _nearest(self, query: Query, without: int) -> list[tuple[float, Precedent]]:
        """The rows of one paradigm share the vote of the nearest of them."""
        distances = abs(self._cells - self._vector(query)).sum(axis=1)
        groups = defaultdict(list)
        for row in np.argsort(distances, kind="stable")[:MAX_PRECEDENTS]:
            if (precedent := self._precedents[row]).paradigm != without:
                groups[precedent.paradigm].append((math.exp(-SHARPNESS * distances[row]), precedent))
        return [
            (nearness * group[0][0] / sum(each for each, _ in group), precedent)
            for group in groups.values()
            for nearness, precedent in group
        ]

    def _cell(self, query: Query) -> dict[Tag, float]:
        """The target's place in the paradigm: the change, and the source's other features."""
        stated = dict(_tags(query.change))
        kept = {tag: p for tag, p in self._features(query.source) if tag[1] and tag[0] not in stated}
        return kept | dict.fromkeys(stated.items(), 1)

    def _vector(self, query: Query) -> Floats:
        """The cell, and the change alone too, since the source's features are only a guess."""
        halves = []
        for cell in self._cell(query), dict.fromkeys(_tags(query.change), 1.0):
            for (category, _), probability in list(cell.items()):
                cell[category, UNNAMED] = cell.get((category, UNNAMED), 1) - probability
            halves.append(self._tag_weights / 4 * [cell.get(tag, tag[1] == UNNAMED) for tag in self._tags])
        return np.concatenate(halves)

    def _inflecting(self, examples: Sequence[Example], paradigm_count: int) -> dict[str, float]:
        """How often a change of each category alters a word of the vocabulary. Short changes tell most."""
        weights, altered = defaultdict(list), defaultdict(list)
        for row in examples:
            lost = set(self.words(row.source)) - set(self.words(row.target))
            for category, _ in _tags(row.change):
                weights[category].append(0.1 ** len(row.change))
                altered[category].append(any(self.spread[word] <= 1 + paradigm_count / 8 for word in lost))
        return {category: fmean(altered[category], weights[category]) for category in weights}

    @cached_property
    def _accuracies(self) -> dict[bool, list[float]]:
        """That of each paradigm when it is left out, for listed and unlisted words. To copy earns nothing."""
        right: dict[bool, dict[int, list[bool]]] = {True: defaultdict(list), False: defaultdict(list)}
        for paradigm, query, match, form in self._precedents[:: 1 + len(self._precedents) // MAX_TRIALS]:
            found = self._supported(match, query, paradigm)
            if found and not found[0].form == form == match.word:
                right[match.is_listed][paradigm].append(found[0].form == form)
        return {is_listed: list(map(fmean, each.values())) for is_listed, each in right.items()}


def _tags(change: Iterable[str]) -> list[Tag]:
    return list(values_of(change).items())


def _shared(one: str, other: str) -> int:
    return Prefix.similarity(one, other) + Postfix.similarity(one, other)


def _shared_parts(one: Match, other: Match) -> int:
    return sum(_shared(part, other.parts.get(heading, "")) for heading, part in one.parts.items())


@lru_cache(1 << 16)
def _rewrite(old: str, new: str) -> Rewrite:
    a, b, size = SequenceMatcher(None, old, new, False).find_longest_match()
    return Rewrite(old[:a], old[a + size :], new[:b], new[b + size :])


def _without(words: Sequence[str], word: str) -> list[str]:
    return ["" if each == word else each for each in words]
