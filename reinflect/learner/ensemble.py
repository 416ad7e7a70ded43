"""All that is learnt from the training pairs, and the n-best list that it gives a query."""

import copy
import math
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from reinflect.learner.analysis.classifier import Analyser, Beliefs
from reinflect.learner.analysis.derivation import derived_pairs
from reinflect.learner.proposers.analogy import Analogy
from reinflect.learner.proposers.grafts import Graft, Grafter
from reinflect.learner.proposers.loglinear.rewriter import Rewriter
from reinflect.learner.proposers.neural.network import Weights
from reinflect.learner.proposers.neural.networks import COMPOSING, MORE_WORDS, SENTENCES, WORDS, Networks
from reinflect.learner.proposers.neural.roles import Tools
from reinflect.learner.proposers.siblings import Siblings
from reinflect.learner.reranker.features import (
    CandidateFeatures,
    Proposals,
    network_features,
    proposer_features,
)
from reinflect.learner.reranker.model import NBest
from reinflect.learner.reranker.precedents import Precedents
from reinflect.learner.reranker.recognition import Recogniser
from reinflect.learner.text.alignment import Aligner, Link
from reinflect.learner.text.letters import spell
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.pairs import Pair, Words
from reinflect.learner.text.segmentation import Segmenter

NEW_COMBINATIONS, MIN_PARADIGMS = 0.4, 20
"""Targets are generated afresh if this share of the changes occur in one paradigm only, of so many."""
SENTENCE_WORDS = 2.5
"""With fewer words in the mean source, the rows are single words and short phrases."""
MORE_LETTERS = 6000
"""With so many in the targets, words get fewer networks, since each takes longer to train."""
DERIVED_WORDS = 3500
"""Only the networks gain from derived pairs beyond so many words."""
LOGLINEAR_WORDS, COMPOSING_LOGLINEAR_WORDS = 9000, 3000
"""A log-linear rewriter's memory grows with the words that it reads. It composes badly, however many."""
MAX_CANDIDATES, MIN_SUPPORT = 10, 0.12
"""A candidate needs this share of the best one's support. Any with less almost never won."""
FEW_ROWS, USUAL_ROWS, MANY_ROWS = 30, 250, 1000
FEW_PARADIGMS, USUAL_PARADIGMS, MANY_PARADIGMS = 5, 50, 200
USUAL_WORDS, MANY_WORDS = 2, 12
"""The reranker's contexts are centred on the usual, and stay within what it was fitted on."""


class Answered(NamedTuple):
    nbest: NBest
    candidates: list[Words]
    grafts: list[Graft]
    beliefs: Beliefs
    """The source's inferred features."""


class Ensemble:
    def __init__(self, given: Sequence[Pair], seed: int, weights: Weights | None) -> None:
        self.lexicon = lexicon = Lexicon(given)
        self.analyser = analyser = Analyser(given, lexicon)
        self.aligner = aligner = Aligner(given, lexicon)
        self.segmenter = Segmenter(given)
        self._rows, self._composes = len(given), bool(analyser.tags) and _must_compose(given)
        self._paradigms = len({pair.paradigm for pair in given})
        derived = derived_pairs(given, analyser, random.Random(seed))
        are_sentences = sum(len(pair.source) for pair in given) >= SENTENCE_WORDS * len(given)
        for_words = MORE_WORDS if sum(len(spell(pair.target)) for pair in given) > MORE_LETTERS else WORDS
        plan = COMPOSING if self._composes else SENTENCES if are_sentences else for_words
        self.networks = Networks(
            plan, given, derived, Tools(lexicon.sounds, self.segmenter, analyser), seed, weights
        )
        pairs = [*given, *derived[: _within(derived, DERIVED_WORDS)]]
        alignments = [aligner.align(pair.source, pair.target) for pair in pairs]
        self.precedents = Precedents(pairs, alignments)
        self._features = CandidateFeatures(given, lexicon, aligner, analyser, self.precedents)
        self._recogniser = Recogniser(pairs)
        self._analogy = Analogy(pairs, alignments, lexicon)
        self._siblings = Siblings(given, analyser, aligner)
        self._grafter = Grafter(pairs, lexicon, aligner, self.precedents)
        self._rewriter = self._train_rewriter(pairs, alignments, seed)

    def with_siblings(self, pairs: Sequence[Pair], listed: Sequence[Pair]) -> Ensemble:
        """The same ensemble, with more known forms to start from. Nothing is trained."""
        taught = copy.copy(self)
        taught._siblings = self._siblings.extended(pairs, listed)
        return taught

    def answer(self, queries: Sequence[Pair], offered: Sequence[Sequence[Words]]) -> list[Answered]:
        """The source is always a candidate, and so is any string that is `offered`.

        A common word that is typed without its accent is read as usual. Where it stays, it stays as typed.
        """
        variants = [self.lexicon.variants(query.source) for query in queries]
        answers = self._answer(
            [
                query._replace(source=_respelt(query.source, own))
                for query, own in zip(queries, variants, strict=True)
            ],
            [
                [_respelt(words, own) for words in theirs]
                for theirs, own in zip(offered, variants, strict=True)
            ],
        )
        return [
            each._replace(
                candidates=[_respelt(words, typed) for words in each.candidates],
                grafts=[graft._replace(words=_respelt(graft.words, typed)) for graft in each.grafts],
            )
            for each, own in zip(answers, variants, strict=True)
            for typed in [{usual: word for word, usual in own.items()}]
        ]

    def _answer(self, queries: Sequence[Pair], offered: Sequence[Sequence[Words]]) -> list[Answered]:
        reading = self.networks.read(queries)
        found = {
            "editing": self._rewriter.propose(queries),
            "networks": reading.proposals(),
            "analogy": list(map(self._analogy.propose, queries)),
            "siblings": self._siblings.propose(queries, self._rewriter.propose),
            "siblings by networks": self._siblings.propose(
                queries, lambda q: self.networks.read(q).proposals()
            ),
        }
        proposals = [dict(zip(found, each, strict=True)) for each in zip(*found.values(), strict=True)]
        candidates = [
            list(dict.fromkeys([*_likeliest(own), query.source, *theirs]))
            for query, own, theirs in zip(queries, proposals, offered, strict=True)
        ]
        return list(
            map(
                self._answered,
                queries,
                proposals,
                candidates,
                reading.scores(candidates),
                reading.beliefs,
                strict=True,
            )
        )

    def _answered(
        self,
        query: Pair,
        proposals: Proposals,
        candidates: list[Words],
        scores: dict[str, np.ndarray],
        beliefs: Beliefs,
    ) -> Answered:
        features = {
            **proposer_features(candidates, proposals),
            **network_features(scores),
            **self._features.features_of(query, candidates),
            **self._recogniser.features_of(query, candidates),
            **self._siblings.features_of(query, candidates),
        }
        context = {
            "composes": float(self._composes),
            "rows": math.log(min(max(self._rows, FEW_ROWS), MANY_ROWS) / USUAL_ROWS),
            "paradigms": math.log(min(max(self._paradigms, FEW_PARADIGMS), MANY_PARADIGMS) / USUAL_PARADIGMS),
            "words": math.log(min(len(query.source) or 1, MANY_WORDS) / USUAL_WORDS),
            "named tags": any(category for category, _ in query.change) - 0.5,
            "siblings": float(bool(nearest := self._siblings.nearest(query))),
            "no networks": float(not proposals["networks"]),
            "networks sure": max(proposals["networks"].values(), default=0) - 0.5,
            "editing sure": max(proposals["editing"].values(), default=0) - 0.5,
        }
        grafts = self._grafter.grafts(query.source, nearest, candidates)
        return Answered(NBest(features, context), candidates, grafts, beliefs)

    def _train_rewriter(self, pairs: Sequence[Pair], alignments: Sequence[list[Link]], seed: int) -> Rewriter:
        order = [*random.Random(seed).sample(range(self._rows), self._rows), *range(self._rows, len(pairs))]
        words = COMPOSING_LOGLINEAR_WORDS if self._composes else LOGLINEAR_WORDS
        rows = sorted(order[: _within([pairs[row] for row in order], words)])
        return Rewriter(
            [pairs[n] for n in rows], [alignments[n] for n in rows], self.lexicon, self.analyser, seed
        )


def _within(pairs: Sequence[Pair], words: int) -> int:
    """How many of the pairs it takes for their sources to have so many words."""
    return bisect_left(list(accumulate(len(pair.source) for pair in pairs)), words) + 1


def _respelt(words: Words, spellings: Mapping[str, str]) -> Words:
    return tuple(spellings.get(word, word) for word in words)


def _must_compose(pairs: Sequence[Pair]) -> bool:
    """Whether a query will probably ask for a combination of tags that no row has."""
    spreads = Counter(change for change, _ in {(pair.change, pair.paradigm) for pair in pairs})
    novel = sum(spreads[pair.change] == 1 for pair in pairs)
    return novel >= NEW_COMBINATIONS * len(pairs) and len({pair.paradigm for pair in pairs}) >= MIN_PARADIGMS


def _likeliest(proposals: Proposals) -> list[Words]:
    """Square roots favour a candidate that several proposers found."""
    support: dict[Words, float] = {}
    for found in proposals.values():
        for words, probability in found.items():
            support[words] = support.get(words, 0) + math.sqrt(probability)
    best = sorted(filter(None, support), key=lambda words: -support[words])[:MAX_CANDIDATES]
    return [words for words in best if support[words] >= MIN_SUPPORT * support[best[0]]]
