"""All that is learnt from the training pairs, and the pool of judged candidates that it gives a query."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from reinflect.learner.alignment import Aligner
from reinflect.learner.analogy import Analogy
from reinflect.learner.analysis import Analyser
from reinflect.learner.critics import Critics, Verdicts
from reinflect.learner.derivation import derived_pairs
from reinflect.learner.lexicon import Lexicon
from reinflect.learner.pairs import Pair, Words
from reinflect.learner.precedents import Precedents
from reinflect.learner.recognition import Recogniser
from reinflect.learner.rewriting import Rewriter
from reinflect.learner.siblings import Siblings
from reinflect.learner.skeleton import function_words, skeleton_alignments

PROPOSERS = EDITS, REGENERATION, ANALOGY, SIBLINGS = "edits", "regeneration", "analogy", "siblings"
FLOOR = 3e-4
"""What a proposer is taken to give a candidate that it did not propose."""
NEW_COMBINATIONS = 0.4
"""Regenerating is worth its time if at least this share of the changes occur in one paradigm only."""


class Pool(NamedTuple):
    candidates: list[Words]
    verdicts: Verdicts
    regenerated: bool


class Grammar:
    def __init__(self, given: Sequence[Pair], seed: int) -> None:
        lexicon = Lexicon(given)
        analyser = Analyser(given, lexicon)
        self.aligner = aligner = Aligner(given, lexicon)
        pairs = [*given, *derived_pairs(given, analyser, random.Random(seed))]
        alignments = [aligner.align(pair.source, pair.target) for pair in pairs]
        self.precedents = Precedents(pairs, alignments)
        self._critics = Critics(given, lexicon, aligner, analyser, self.precedents)
        self._recogniser = Recogniser(pairs)
        self._analogy = Analogy(pairs, alignments, lexicon)
        self._siblings = Siblings(given, analyser, aligner)
        self._editor = Rewriter(pairs, alignments, lexicon, analyser, seed)
        self._regenerator = None
        spreads = Counter(change for change, _ in {(pair.change, pair.paradigm) for pair in given})
        if sum(spreads[pair.change] == 1 for pair in given) >= NEW_COMBINATIONS * len(given):
            functional = function_words(given, alignments[: len(given)], lexicon)
            skeletons = skeleton_alignments(pairs, aligner, lexicon, functional)
            self._regenerator = Rewriter(pairs, skeletons, lexicon, analyser, seed, functional)

    def pools(
        self, queries: Sequence[Pair], offered: Sequence[Sequence[Words]], without: Collection[str] = ()
    ) -> list[Pool]:
        """`without` names proposers to leave out, for measuring what each adds."""
        proposals: dict[str, list[dict[Words, float]]] = {name: [{} for _ in queries] for name in PROPOSERS}
        if EDITS not in without:
            proposals[EDITS] = self._editor.propose(queries)
        if REGENERATION not in without and self._regenerator:
            proposals[REGENERATION] = self._regenerator.propose(queries)
        if ANALOGY not in without:
            proposals[ANALOGY] = list(map(self._analogy.propose, queries))
        if SIBLINGS not in without:
            proposals[SIBLINGS] = self._siblings.propose(queries, self._editor)
        pools = []
        for query, extra, *found in zip(queries, offered, *proposals.values(), strict=True):
            likely = (
                words for each in found for words, chance in each.items() if words and chance > FLOOR / 10
            )
            candidates = list(dict.fromkeys([*likely, query.source, *extra]))
            chances = np.array([[each.get(words, 0) for words in candidates] for each in found])
            verdicts: Verdicts = dict(zip(PROPOSERS, np.log1p(chances / FLOOR), strict=True))
            verdicts["any proposer"] = np.log(chances.sum(axis=0) + FLOOR / 10)
            verdicts |= self._critics.judge(query, candidates) | self._recogniser.judge(query, candidates)
            if SIBLINGS not in without:
                verdicts |= self._siblings.judge(query, candidates)
            pools.append(Pool(candidates, verdicts, bool(self._regenerator)))
        return pools
