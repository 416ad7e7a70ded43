"""Find the word that a change inflects in a sentence, and its entry in a lexicon."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.fuzz import ratio

from reinflect.corpus.example import Example, Query
from reinflect.corpus.paradigms import paradigms
from reinflect.grammar.lexicon import Entry, Index, folded
from reinflect.learner.text.orthography import Orthography

USUAL_COLUMN = 5
"""The added odds of a word that is listed in the column where training's sources mostly are."""


class Match(NamedTuple):
    """A source's word, and its entry."""

    word: str
    likeness: float
    entry: Entry
    parts: dict[str, str]
    """The entry's inflected words by their headings."""

    @property
    def headings(self) -> set[str]:
        """Those under which the word itself is listed."""
        return {heading for heading, part in self.parts.items() if part == self.word}

    @property
    def is_listed(self) -> bool:
        return self.likeness == 1


class Precedent(NamedTuple):
    row: int
    paradigm: int
    query: Query
    match: Match
    form: str
    """What the word became."""


class ListedWords:
    def __init__(self, index: Index, examples: Sequence[Example], orthography: Orthography) -> None:
        self.index = index
        self.words = lru_cache(1 << 14)(lambda text: tuple(map(folded, orthography.read(text))))
        rows = list(zip(examples, paradigms(examples), strict=True))
        uses = {(word, n) for row, n in rows for word in self.words(row.source) + self.words(row.target)}
        self.spread = Counter(word for word, _ in uses)
        """In how many paradigms each word occurs."""
        self._frames: dict[tuple[str, ...], Match] = {}
        self._columns = Counter[str]()
        """In how many paradigms the inflected word is listed under each heading."""
        self.precedents = [
            Precedent(number, n, row.query, match, self.counterpart(match, row.source, row.target))
            for number, (row, n) in enumerate(rows)
            if (match := self.match(row.source, [(row.target, 1)]))
        ]
        self._frames = {self.frame(each.query.source, each.match): each.match for each in self.precedents}
        inflected = (each for each in self.precedents if each.form != each.match.word)
        self._columns.update(h for h, _ in {(h, p.paradigm) for p in inflected for h in p.match.headings})

    def match(self, source: str, targets: Sequence[tuple[str, float]] = ()) -> Match | None:
        """The word that is likeliest to be inflected: one that is listed, rare, and not in the `targets`."""

        def likelihood(match: Match) -> float:
            kept = sum(p for text, p in targets if match.word in self.words(text))
            kept /= sum(p for _, p in targets) or 1
            usual = max(((self._columns[h] + 1) / (most_used + 1) for h in match.headings), default=0)
            return (match.likeness**2 + USUAL_COLUMN * usual) * (1.4 - kept) / (3 + self.spread[match.word])

        def fit(match: Match) -> tuple[float, int]:
            """Of two entries that share a form, the one like the verb of the most similar sentence."""
            own = self.frame(source, match)
            fits = ((ratio(own, frame), _shared_parts(match, other)) for frame, other in self._frames.items())
            return max(fits, default=(0, 0))

        found = [
            Match(word, likeness, entry, self.index.heads[entry])
            for word in self.words(source)
            for likeness, entry in self.index.similar(word)
        ]
        most_used = max(self._columns.values(), default=0)
        most = max(map(likelihood, found), default=0)
        best = [match for match in found if likelihood(match) == most]
        return max(best, key=fit) if best[1:] else next(iter(best), None)

    def frame(self, source: str, match: Match) -> tuple[str, ...]:
        """The sentence, with a gap for the matched word."""
        return tuple("" if word == match.word else word for word in self.words(source))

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


def shared_ends(one: str, other: str) -> int:
    return Prefix.similarity(one, other) + Postfix.similarity(one, other)


def _shared_parts(one: Match, other: Match) -> int:
    return sum(shared_ends(part, other.parts.get(heading, "")) for heading, part in one.parts.items())
