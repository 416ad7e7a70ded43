"""The learner as a system: from examples and queries to predictions."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy

from reinflect.corpus.example import Example, Query
from reinflect.corpus.paradigms import paradigms
from reinflect.corpus.prediction import Prediction
from reinflect.learner.evidence import Witnesses
from reinflect.learner.grammar import Grammar, Pool
from reinflect.learner.orthography import Orthography
from reinflect.learner.pairs import Pair, TagOrder
from reinflect.learner.ranking import default_weights, probabilities
from reinflect.learner.siblings import Siblings
from reinflect.progress import track

MOST_EXAMPLES = 2500
"""Beyond so many rows, the grammar is learnt from a sample."""
QUERIES_AT_ONCE = 128
ALTERNATIVES = 4
UNSEEN_TAG = 0.02
"""What is left of the confidence when training has no evidence for a feature change."""

Ranking = list[tuple[str, float]]
"""Answers with their chances of being right, best first."""


def _sample(examples: Sequence[Example], seed: int) -> Sequence[Example]:
    """At most `MOST_EXAMPLES` rows, in order. Rows with a tag that is rare so far are taken first."""
    shuffled = random.Random(seed).sample(range(len(examples)), len(examples))
    seen: Counter[str] = Counter()
    need = {}
    for row in shuffled:
        need[row] = min((seen[feature] for feature in examples[row].change), default=0)
        seen.update(examples[row].change)
    return [examples[row] for row in sorted(sorted(shuffled, key=need.__getitem__)[:MOST_EXAMPLES])]


class Learner:
    def __init__(self, examples: Sequence[Example], seed: int = 0) -> None:
        self._answers: dict[Query, list[str]] = defaultdict(list)
        for row in examples:
            self._answers[row.query].append(row.target)
        examples = _sample(examples, seed)
        self.orthography = Orthography(text for row in examples for text in (row.source, row.target))
        self._tags, read = TagOrder([row.change for row in examples]), self.orthography.read
        pairs = [
            Pair(read(row.source), self._tags.read(row.change), read(row.target), paradigm)
            for row, paradigm in zip(examples, paradigms(examples), strict=True)
        ]
        self._pairs = pairs
        self.grammar = Grammar(pairs, seed)
        self._witnesses = Witnesses(examples, self.grammar.precedents, self.orthography)

    def with_answers(self, examples: Sequence[Example]) -> "Learner":
        """A copy that answers these rows as given, and uses them for their siblings. It does not train."""
        given: dict[Query, list[str]] = defaultdict(list)
        for row in examples:
            given[row.query].append(row.target)
        read = self.orthography.read
        pairs = [Pair(read(row.source), self._tags.read(row.change), read(row.target)) for row in examples]
        new = copy(self)
        new._answers, new.grammar = self._answers | given, copy(self.grammar)
        analyser = self.grammar._siblings._analyser
        new.grammar._siblings = Siblings([*self._pairs, *pairs], analyser, self.grammar.aligner)
        return new

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        rankings = track(self.rank_all(queries), "Predicting", len(queries))
        return [self.prediction(query, ranking) for ranking, query in zip(rankings, queries, strict=True)]

    def rank_all(self, queries: Sequence[Query], offered: Sequence[Sequence[str]] = ()) -> Iterator[Ranking]:
        """For each query, the learner's own candidates and any that other systems have `offered` for it."""
        offered = offered or [()] * len(queries)
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            some, theirs = queries[start : start + QUERIES_AT_ONCE], offered[start : start + QUERIES_AT_ONCE]
            yield from map(self.ranking, some, self.pools(some, theirs), theirs)

    def pools(self, queries: Sequence[Query], offered: Sequence[Sequence[str]]) -> list[Pool]:
        pairs = list(map(self.read, queries))
        theirs = (list(filter(None, map(self.orthography.read, texts))) for texts in offered)
        return list(map(self.grammar.judge, pairs, self.grammar.propose(pairs), theirs))

    def read(self, query: Query) -> Pair:
        return Pair(self.orthography.read(query.source), self._tags.read(query.change))

    def ranking(self, query: Query, pool: Pool, offered: Sequence[str] = ()) -> Ranking:
        """A training row that answers the query wins, and of several, the last: it may be a correction."""
        chances = probabilities(pool, default_weights())
        if any(feature not in self._tags.rank for feature in query.change):
            chances *= UNSEEN_TAG
        moved = [(graft.words, float(chances[graft.host] * graft.share)) for graft in pool.grafts]
        for graft, (_, chance) in zip(pool.grafts, moved, strict=True):
            chances[graft.host] = max(0, chances[graft.host] - chance)
        found: dict[str, float] = defaultdict(float)
        for words, chance in [*zip(pool.candidates, chances.tolist(), strict=True), *moved]:
            found[self.orthography.write(words, query.source) or query.source] += chance
        found |= {text: 0.0 for text in offered if text not in found}
        ranked = sorted(found.items(), key=lambda answer: -answer[1])
        if given := self._answers.get(query):
            shares = {text: given.count(text) / len(given) for text in reversed(given)}
            return [*shares.items(), *((text, 0.0) for text, _ in ranked if text not in shares)]
        return ranked

    def prediction(self, query: Query, ranking: Ranking) -> Prediction:
        """The first of a ranking, with the next few and the evidence."""
        (text, confidence), *others = ranking
        links = self.grammar.aligner.align(self.orthography.read(query.source), self.orthography.read(text))
        return Prediction(
            text, confidence, tuple(others[:ALTERNATIVES]), self._witnesses.evidence(query.change, links)
        )
