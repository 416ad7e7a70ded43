"""All that is learnt from the training pairs, and the pool of judged candidates that it gives a query."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reinflect.learner.alignment import Aligner
from reinflect.learner.analogy import Analogy
from reinflect.learner.analysis import Analyser
from reinflect.learner.critics import Critics, Verdicts, consensus
from reinflect.learner.derivation import derived_pairs
from reinflect.learner.lexicon import Lexicon
from reinflect.learner.pairs import Pair, Words
from reinflect.learner.precedents import Precedents
from reinflect.learner.recognition import Recogniser
from reinflect.learner.rewriting import EDITING, EDITING_BACKWARDS, REGENERATING, Rewriter
from reinflect.learner.siblings import Siblings
from reinflect.learner.skeleton import function_words, skeleton_alignments
from reinflect.learner.stems import Graft, Stems

FLOOR = 3e-4
"""What a proposer is taken to give a candidate that it did not propose."""
NEW_COMBINATIONS = 0.4
"""The second rewriter regenerates if at least this share of the changes occur in one paradigm only."""
FEW_DERIVED = 200
"""Editing backwards is only a second opinion, so it trains on fewer derived pairs."""

Proposals = dict[str, dict[Words, float]]
"""By proposer, the candidates for one query, with their probabilities."""


class Pool(NamedTuple):
    candidates: list[Words]
    verdicts: Verdicts
    regenerated: bool
    grafts: list[Graft]


class Grammar:
    def __init__(self, given: Sequence[Pair], seed: int) -> None:
        lexicon = Lexicon(given)
        analyser = Analyser(given, lexicon)
        self.aligner = aligner = Aligner(given, lexicon)
        pairs = [*given, *derived_pairs(given, analyser, random.Random(seed))]
        alignments = [aligner.align(pair.source, pair.target) for pair in pairs]
        self.precedents = Precedents(pairs, alignments)
        self._critics = Critics(lexicon, aligner, analyser, self.precedents)
        self._recogniser = Recogniser(pairs)
        self._analogy = Analogy(pairs, alignments, lexicon)
        self._siblings = Siblings(given, analyser, aligner)
        self._stems = Stems(pairs, lexicon, aligner, self.precedents)
        self._rewriters = {"editing": Rewriter(EDITING, pairs, alignments, lexicon, analyser, seed, {})}
        spreads = Counter(change for change, _ in {(pair.change, pair.paradigm) for pair in given})
        if sum(spreads[pair.change] == 1 for pair in given) >= NEW_COMBINATIONS * len(given):
            name, style, functional = (
                "regenerating",
                REGENERATING,
                function_words(given, alignments[: len(given)], lexicon),
            )
            alignments = skeleton_alignments(pairs, aligner, lexicon, functional)
        else:
            name, style, functional = "editing backwards", EDITING_BACKWARDS, {}
            pairs, alignments = pairs[: len(given) + FEW_DERIVED], alignments[: len(given) + FEW_DERIVED]
        self._rewriters[name] = Rewriter(style, pairs, alignments, lexicon, analyser, seed, functional)

    def propose(self, queries: Sequence[Pair]) -> list[Proposals]:
        found = {name: rewriter.propose(queries) for name, rewriter in self._rewriters.items()}
        found["analogy"] = [self._analogy.propose(query) for query in queries]
        found["siblings"] = self._siblings.propose(queries, self._rewriters["editing"])
        return [dict(zip(found, each, strict=True)) for each in zip(*found.values(), strict=True)]

    def judge(self, query: Pair, proposals: Proposals, offered: Sequence[Words] = ()) -> Pool:
        """The source is always a candidate, and so is any string that is `offered`."""
        likely = (
            words
            for found in proposals.values()
            for words, chance in found.items()
            if words and chance > FLOOR / 10
        )
        candidates = list(dict.fromkeys([*likely, query.source, *offered]))
        chances = np.array([[found.get(words, 0) for words in candidates] for found in proposals.values()])
        verdicts: Verdicts = {
            **dict(zip(proposals, np.log1p(chances / FLOOR), strict=True)),
            "any proposer": np.log(chances.sum(axis=0) + FLOOR / 10),
            **consensus(candidates, chances.sum(axis=0)),
            **self._critics.judge(query, candidates),
            **self._recogniser.judge(query, candidates),
            **self._siblings.judge(query, candidates),
        }
        grafts = self._stems.grafts(query.source, self._siblings.nearest(query), candidates)
        return Pool(candidates, verdicts, "regenerating" in self._rewriters, grafts)
