"""Choose among the learner's candidates and other systems' answers, by their chances and their votes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Indel

from reinflect.corpus.example import Query
from reinflect.corpus.limits import fits
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.progress import track
from reinflect.prompting.replies import restore
from reinflect.systems import offline
lazy from reinflect.learner.model import Ranked, Ranking

DOUBTED = 10
"""Votes count so many times over where the learner doubts the query itself, as when a tag is new to it."""
TIMID = 0.2
"""Otherwise so much for an answer that changes fewer words than the learner's. Systems tend to copy."""


class Poll(NamedTuple):
    source: str
    ranked: "Ranked"  # noqa: UP037 - A NamedTuple reads its annotations, which would load the learner.
    votes: Sequence[str]
    """Each system's, which is empty if it has none."""

    def words_changed(self, text: str) -> int:
        return Indel.distance(self.source.split(), text.split())


@dataclass(frozen=True)
class Rule:
    """The same for every language. The defaults were chosen while looking at the official dev sets."""

    trust: Sequence[float] = ()
    """What each system's vote counts for, if that is known."""
    usual_trust: float = 1.5
    """Votes add up, and do not multiply: systems that agree often share one mistake."""
    floor: float = 0.003
    """A candidate with a vote first gets this share of the chance that all are wrong."""
    doubt: float = 0.8
    """The power for the odds that all are wrong, with all the votes. It moves only confidences."""

    def weigh(self, poll: Poll) -> Ranking:
        """The chances after the votes.

        The learner gives `Yo sabo` 0.2 and `Yo sé` 0.1, which leaves 0.7 for neither. One vote for `Yo sé`
        makes its weight 0.26, so it wins. With 0.7 * 2.08 for neither, its chance is 0.13.
        """
        _, ranked, votes = poll
        if not any(votes):
            return ranked.ranking
        counts: dict[str, float] = defaultdict(float)
        usual = poll.words_changed(ranked.ranking[0][0])
        for text, trust in zip(votes, self.trust or [self.usual_trust] * len(votes), strict=True):
            if text:
                is_timid = poll.words_changed(text) < usual
                counts[text] += trust * (DOUBTED if ranked.doubts else TIMID if is_timid else 1)
        none = max(0, 1 - sum(p for _, p in ranked.ranking))
        weights = {
            text: (p + self.floor * none) * (1 + counts[text]) if counts[text] else p
            for text, p in ranked.ranking
        }
        total = sum(weights.values()) + none * (1 + math.fsum(counts.values())) ** self.doubt
        return sorted(((text, weight / total) for text, weight in weights.items()), key=lambda pair: -pair[1])


class Combiner:
    def __init__(self, training: TrainingSet, seed: int) -> None:
        self.learner = offline.learner(training.examples, seed, training.grammar)
        self._spelling = training.spelling
        self._answered = {row.query for row in training.examples}

    def is_open(self, query: Query) -> bool:
        """False if a training row answers it, which no vote overrules."""
        return query not in self._answered

    def predict_all(
        self, queries: Sequence[Query], answers: Sequence[Iterable[str]], trust: Sequence[float] = ()
    ) -> list[Prediction]:
        """`answers` holds, for each query, what each of the other systems said."""
        polls = track(self.polls(queries, answers), "Combining", len(queries))
        return [
            self.learner.prediction(query, poll.ranked._replace(ranking=Rule(trust).weigh(poll)))
            for poll, query in zip(polls, queries, strict=True)
        ]

    def polls(self, queries: Sequence[Query], answers: Sequence[Iterable[str]]) -> Iterator[Poll]:
        """For each query, the learner's ranking of its own candidates and the votes, and those votes."""
        votes = [self._votes(query, texts) for query, texts in zip(queries, answers, strict=True)]
        rankings = self.learner.rank_all(queries, [list(filter(None, own)) for own in votes])
        return map(Poll, (query.source for query in queries), rankings, votes, strict=True)

    def _votes(self, query: Query, answers: Iterable[str]) -> list[str]:
        """The answers as the learner would write them. The source is what a system says when it has none."""
        read, write = self.learner.orthography.read, self.learner.orthography.write
        usable = (text if fits(text) and self.is_open(query) else "" for text in answers)
        restored = (restore(self._spelling.apply(text), query.source, self._spelling) for text in usable)
        written = (write(read(text), query.source) for text in restored)
        return ["" if text == query.source else text for text in written]
