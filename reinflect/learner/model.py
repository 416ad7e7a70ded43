"""The learner as a system: from examples and queries to predictions."""

import copy
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from reinflect.corpus.example import Example, Query
from reinflect.corpus.paradigms import paradigms
from reinflect.corpus.prediction import Prediction
from reinflect.learner.analysis.classifier import Beliefs
from reinflect.learner.ensemble import Answered, Ensemble
from reinflect.learner.evidence import EvidenceFinder
from reinflect.learner.reranker.doubts import Doubts
from reinflect.learner.reranker.model import default_weights, probabilities
from reinflect.learner.text.orthography import Orthography
from reinflect.learner.text.pairs import NEW_PARADIGM, Pair, TagOrder
from reinflect.learner.threads import one_thread
from reinflect.progress import track

QUERIES_AT_ONCE = 256
ALTERNATIVES = 4
DIGITS = 4
"""Confidences are rounded: their last bits depend on which queries share a matrix product."""

Ranking = list[tuple[str, float]]
"""Answers with their chances of being right, best first."""


class Ranked(NamedTuple):
    ranking: Ranking
    beliefs: Beliefs
    doubts: tuple[str, ...]


class Learner:
    def __init__(
        self, examples: Sequence[Example], seed: int = 0, weights: Mapping[str, np.ndarray] | None = None
    ) -> None:
        """Given the `weights` of a learner with the same examples and seed, its networks need no training."""
        self.orthography = Orthography(text for row in examples for text in (row.source, row.target))
        self._tags = TagOrder([row.change for row in examples])
        pairs = list(map(self._pair, examples, paradigms(examples), strict=True))
        with one_thread():
            self._trained = self._ensemble = ensemble = Ensemble(pairs, seed, dict(weights or {}))
        self._targets, self._corrections = _targets(examples), _targets(())
        self._doubts = Doubts(pairs, ensemble.lexicon, ensemble.analyser)
        self._evidence = EvidenceFinder(examples, ensemble.precedents, self.orthography)

    @property
    def weights(self) -> dict[str, np.ndarray]:
        return self._trained.networks.weights

    def features(self, sentence: str) -> Beliefs:
        return self._ensemble.analyser.features(self.orthography.read(sentence))

    def with_answers(self, examples: Sequence[Example]) -> Learner:
        """At once, a learner that also knows these rows, and makes their sources' other forms from them.

        They replace any that an earlier call gave. Only training again teaches them to other sources.
        """
        return self._knowing(examples, ())

    def _knowing(self, answers: Sequence[Example], listed: Sequence[Example]) -> Self:
        taught = copy.copy(self)
        taught._ensemble = self._trained.with_siblings(*(list(map(self._pair, r)) for r in (answers, listed)))
        taught._corrections = _targets([*listed, *answers])
        return taught

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        return list(
            map(
                self.prediction,
                queries,
                list(track(self.rank_all(queries), "Predicting", len(queries))),
                strict=True,
            )
        )

    def rank_all(self, queries: Sequence[Query], offered: Sequence[Sequence[str]] = ()) -> Iterator[Ranked]:
        """For each query, the learner's own candidates and any that other systems have `offered` for it."""
        offered = offered or [()] * len(queries)
        return map(self.ranked, queries, self.answer_all(queries, offered), offered, strict=True)

    def answer_all(self, queries: Sequence[Query], offered: Sequence[Sequence[str]]) -> Iterator[Answered]:
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            some = slice(start, start + QUERIES_AT_ONCE)
            theirs = [list(filter(None, map(self.orthography.read, texts))) for texts in offered[some]]
            with one_thread():
                found = self._ensemble.answer(list(map(self._read, queries[some])), theirs)
            yield from found

    def prediction(self, query: Query, ranked: Ranked) -> Prediction:
        """The first of a ranking, with the next few, the evidence and the source's analysis."""
        (text, confidence), *others = ((text, round(p, DIGITS)) for text, p in ranked.ranking)
        source = self.orthography.read(query.source)
        links = self._ensemble.aligner.align(source, self.orthography.read(text))
        stems = (
            "".join(compress(word, (p > 0.5 for p in letters)))
            for word, letters in zip(source, self._ensemble.segmenter.probabilities(source), strict=True)
        )
        return Prediction(
            text,
            confidence,
            tuple(others[:ALTERNATIVES]),
            self._evidence.evidence(query.change, links),
            stems=tuple(self.orthography.write((stem,)) for stem in stems if stem),
            features=tuple((":".join(tag), round(p, 2)) for tag, p in ranked.beliefs if tag[1]),
            doubts=ranked.doubts,
        )

    def ranked(self, query: Query, answered: Answered, offered: Sequence[str] = ()) -> Ranked:
        doubts = dict(self._doubts.of(self._read(query)))
        chances = probabilities(answered.nbest, default_weights()) * math.prod(doubts.values())
        moved = [(graft.words, float(chances[graft.host] * graft.share)) for graft in answered.grafts]
        for graft, (_, probability) in zip(answered.grafts, moved, strict=True):
            chances[graft.host] = max(0, chances[graft.host] - probability)
        found: dict[str, float] = defaultdict(float)
        for words, probability in [*zip(answered.candidates, chances.tolist(), strict=True), *moved]:
            found[self.orthography.write(words, query.source) or query.source] += probability
        found |= {text: 0.0 for text in offered if text not in found}
        ranking = sorted(found.items(), key=lambda answer: -answer[1])
        # A row that answers the query wins, and of several, the last: it may be a correction.
        if given := [*self._targets.get(query, ()), *self._corrections.get(query, ())]:
            shares = {text: given.count(text) / len(given) for text in reversed(given)}
            others = ((text, 0.0) for text, _ in ranking if text not in shares)
            return Ranked([*shares.items(), *others], answered.beliefs, ())
        return Ranked(ranking, answered.beliefs, tuple(doubts))

    def _read(self, query: Query) -> Pair:
        return Pair(self.orthography.read(query.source), self._tags.read(query.change))

    def _pair(self, row: Example, paradigm: int = NEW_PARADIGM) -> Pair:
        return self._read(row.query)._replace(target=self.orthography.read(row.target), paradigm=paradigm)


def _targets(examples: Iterable[Example]) -> dict[Query, list[str]]:
    found = defaultdict(list)
    for row in examples:
        found[row.query].append(row.target)
    return found
