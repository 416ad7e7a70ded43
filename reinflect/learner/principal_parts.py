"""Inflect a word from its entry in a lexicon, as the training rows inflect theirs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.paradigms import paradigms
from reinflect.grammar.conditions import values_of
from reinflect.learner.analysis.classifier import Beliefs
from reinflect.learner.analysis.listed_words import ListedWords, Match, Precedent, shared_ends
from reinflect.learner.text.numbering import Floats
from reinflect.learner.text.pairs import NEW_PARADIGM, UNNAMED, Tag

# These were chosen on the dev sets and folds of `benchmarks.grammar`.
SHARPNESS, FAR = 5, 0.02
"""How fast a precedent's vote falls with the distance of its cell, and the vote that is too faint to tell."""
PER_LETTER_CUT, MIN_SUPPORT = 0.8, 0.002
"""Of two columns that are as reliable, the one whose form is used more nearly whole wins."""
OWN_FORM = 0.7
"""What an edit of the source's own form counts for: the learner's candidates have a say for it already."""
LIKELY = 0.5
"""A word that is less like its entry may have been matched by chance, and has no say on a listed word."""
UNTRIED = 0.25
"""The trust in a listed word's precedents, until training has tried them."""
MIN_STATED = 0.2
"""Below this, a heading offers nothing: its form would still win wherever no precedent votes."""
MAX_PRECEDENTS, MAX_TRIALS, MAX_FORMS = 40, 100, 4
PARTICLE = "\0"
"""Stands for an entry's particle, or ends a word that has none, so that a rewrite fits either kind."""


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


class Proposal(NamedTuple):
    form: str
    probability: float
    heading: str


class PrincipalParts:
    """What a column means is learnt. If the future of `shka'` is its `IMP` form `shkö̀` with `-râ`, then the
    future of `su'`, whose `IMP` form is `sawè`, is `sawèrâ`.
    """

    def __init__(
        self, listed: ListedWords, examples: Sequence[Example], features: Callable[[str], Beliefs]
    ) -> None:
        self._listed, self._precedents = listed, listed.precedents
        self._features = lru_cache(1 << 12)(features)
        self._particle = lru_cache(1 << 12)(listed.index.particle)
        self._inflects = self._inflecting(examples)
        self._tags = [*dict.fromkeys(tag for row in examples for tag in _tags(row.change))]
        self._tags += [(category, UNNAMED) for category in self._inflects]
        self._tag_weights = np.array([max(0.1, self._inflects[category]) for category, _ in self._tags])
        cells = [self._vector(each.query) for each in self._precedents]
        self._cells = np.reshape(cells, (len(cells), len(self._tags) * 2))
        self._likely_rows = np.flatnonzero(
            [p.match.likeness >= LIKELY or p.form in p.match.parts.values() for p in self._precedents]
        )

    def propose(self, match: Match, query: Query) -> list[Proposal]:
        """Their probabilities sum to the trust that the lexicon has earned on the training rows."""
        found, trials = self.supported(match, query, NEW_PARADIGM), self._accuracies[match.is_listed]
        is_stated = any(self.states(match, heading, query) for heading in match.parts)
        trust = (sum(trials) + match.is_listed * (1 if is_stated else UNTRIED)) / (len(trials) + 1)
        total = sum(each.probability**2 for each in found) + MIN_SUPPORT**2
        return [each._replace(probability=trust * each.probability**2 / total) for each in found]

    def stand_in(self, match: Match, query: Query) -> Match | None:
        """A training word of the same column, from the row that is most like the query."""
        own, found = self._listed.frame(query.source, match), []
        for nearness, (_, _, asked, theirs, form) in self._nearest(match, query, NEW_PARADIGM):
            if theirs.headings & match.headings and theirs.word not in (form, *own):
                likeness = ratio(own, self._listed.frame(asked.source, theirs)) / 100
                found.append((nearness * math.exp(SHARPNESS * likeness), theirs))
        return max(found, key=lambda each: each[0])[1] if found else None

    def supported(self, match: Match, query: Query, without: int) -> list[Proposal]:
        """The forms with most support, from the headings' tags and all paradigms but `without`."""
        near, found = self._nearest(match, query, without), defaultdict(list)
        for heading, part in match.parts.items():
            found[part].append((self.states(match, heading, query), heading))
            for form, support in self._votes(match, heading, near):
                found[form].append((support, heading))
        proposals = (Proposal(form, sum(s for s, _ in each), max(each)[1]) for form, each in found.items())
        return sorted((p for p in proposals if p.probability), key=lambda p: -p.probability)[:MAX_FORMS]

    def _votes(
        self, match: Match, heading: str, near: list[tuple[float, Precedent]]
    ) -> Iterator[tuple[str, float]]:
        """Precedents that begin or end like the word count most, and a column counts as far as they agree."""
        part, particle = match.parts[heading], self._particle(match.entry)
        votes: dict[Rewrite, float] = defaultdict(float)
        plain: dict[Rewrite, float] = defaultdict(float)
        for nearness, precedent in near:
            if precedent.form and (theirs := precedent.match.parts.get(heading)):
                their_particle = self._particle(precedent.match.entry)
                rewrite = _rewrite(_marked(theirs, their_particle), _marked(precedent.form, their_particle))
                plain[rewrite] += nearness
                votes[rewrite] += nearness * 2 ** min(4, shared_ends(part, theirs))
        agreement = sum(vote**2 for vote in plain.values()) / (sum(plain.values()) + FAR) ** 2
        total = sum(votes.values()) + FAR
        for rewrite, vote in votes.items():
            if form := rewrite(_marked(part, particle)):
                cut = len((rewrite.old_prefix + rewrite.old_suffix).replace(PARTICLE, ""))
                wholeness = PER_LETTER_CUT**cut * (OWN_FORM if cut and part == match.word else 1)
                yield form.replace(PARTICLE, particle), agreement**2 * vote / total * wholeness

    def states(self, match: Match, heading: str, query: Query) -> float:
        """The probability that a heading's tags name the very form that the query needs.

        A listed word shares what the headings leave unsaid, such as its person. Another word may not.
        """
        stated = values_of(Change.parse(heading))
        cell = self._cell(query)
        others = dict.fromkeys(
            c for c, _ in (_tags(query.change) if match.is_listed else cell) if c not in stated
        )
        holds = math.prod(cell.get(tag, 0) for tag in stated.items())
        probability = holds * math.prod(1 - self._inflects.get(category, 1) for category in others)
        return probability if probability >= MIN_STATED else 0

    def _nearest(self, match: Match, query: Query, without: int) -> list[tuple[float, Precedent]]:
        """The rows of one paradigm share the vote of the nearest of them."""
        rows = self._likely_rows if match.is_listed else np.arange(len(self._precedents))
        distances = abs(self._cells[rows] - self._vector(query)).sum(axis=1)
        groups = defaultdict(list)
        for row in np.argsort(distances, kind="stable")[:MAX_PRECEDENTS]:
            if (precedent := self._precedents[rows[row]]).paradigm != without:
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

    def _inflecting(self, examples: Sequence[Example]) -> dict[str, float]:
        """How often a change of each category alters a word of the vocabulary. Short changes tell most."""
        weights, altered = defaultdict(list), defaultdict(list)
        words, spread, few = self._listed.words, self._listed.spread, 1 + len(set(paradigms(examples))) / 8
        for row in examples:
            lost = set(words(row.source)) - set(words(row.target))
            for category, _ in _tags(row.change):
                weights[category].append(0.1 ** len(row.change))
                altered[category].append(any(spread[word] <= few for word in lost))
        return {category: fmean(altered[category], weights[category]) for category in weights}

    @cached_property
    def _accuracies(self) -> dict[bool, list[float]]:
        """That of each paradigm when it is left out, for listed and unlisted words. To copy earns nothing."""
        right: dict[bool, dict[int, list[bool]]] = {True: defaultdict(list), False: defaultdict(list)}
        for _, paradigm, query, match, form in self._precedents[:: 1 + len(self._precedents) // MAX_TRIALS]:
            found = self.supported(match, query, paradigm)
            if found and not found[0].form == form == match.word:
                right[match.is_listed][paradigm].append(found[0].form == form)
        return {is_listed: list(map(fmean, each.values())) for is_listed, each in right.items()}


def _tags(change: Iterable[str]) -> list[Tag]:
    return list(values_of(change).items())


def _marked(word: str, particle: str) -> str:
    return PARTICLE.join(word.rsplit(particle, 1)) if particle else word + PARTICLE


@lru_cache(1 << 16)
def _rewrite(old: str, new: str) -> Rewrite:
    a, b, size = SequenceMatcher(None, old, new, False).find_longest_match()
    return Rewrite(old[:a], old[a + size :], new[:b], new[b + size :])
