"""Describe any candidate in numbers, whoever proposed it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.reranker.precedents import Precedents, added, removed
from reinflect.learner.text.alignment import Aligner, alterations
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.ngrams import Ngrams
from reinflect.learner.text.pairs import Pair, Words

FeatureValues = dict[str, ArrayLike]
"""By feature, a number for each candidate."""
Proposals = dict[str, dict[Words, float]]
"""By proposer, the candidates for one query, with their probabilities."""

WORD_ORDER, SENTENCE_ORDER = 4, 7
"""Of the n-gram models of letters."""
FLOOR = 3e-4
"""What a proposer is taken to give a candidate that it did not propose."""


def proposer_features(candidates: Sequence[Words], proposals: Proposals) -> FeatureValues:
    found = np.array([[own.get(words, 0) for words in candidates] for own in proposals.values()], float)
    return {
        **dict(zip(proposals, np.log1p(found / FLOOR), strict=True)),
        "any proposer": np.log(found.sum(axis=0) + FLOOR / 10),
        **_consensus(candidates, found.sum(axis=0)),
    }


def network_features(scores: Mapping[str, np.ndarray]) -> FeatureValues:
    """Given for each role the log probabilities, by network and candidate."""
    features: FeatureValues = {}
    for role, table in scores.items():
        mean, worst = table.mean(axis=0), table.min(axis=0)
        features |= {
            f"{role}: mean": mean,
            f"{role}: behind": np.log1p(mean.max() - mean),
            f"{role}: objecting": np.log1p(worst.max() - worst),
        }
    return features


def _consensus(candidates: Sequence[Words], support: NDArray[np.float64]) -> FeatureValues:
    """Proposers that agree on no sentence may still agree on each of its words."""
    shares = (support + 1e-9) / (support + 1e-9).sum()
    texts = [" ".join(words) for words in candidates]
    distances = process.cdist(texts, texts, scorer=Levenshtein.distance)
    held: dict[str, float] = defaultdict(float)
    for words, share in zip(candidates, shares.tolist(), strict=True):
        for word in dict.fromkeys(words):
            held[word] += share
    return {
        "distance from the rest": (distances * shares).sum(axis=1),
        "agreed words": [sum(math.log(held[word] + 0.01) for word in words) for words in candidates],
        "agreed words missing": [
            sum(share for word, share in held.items() if word not in words) for words in candidates
        ],
    }


class CandidateFeatures:
    """For `canto` in the negative, `no cantaba` loses for moving the tense, and `no cntao` for spelling."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        lexicon: Lexicon,
        aligner: Aligner,
        analyser: Analyser,
        precedents: Precedents,
    ) -> None:
        self._lexicon, self._aligner = lexicon, aligner
        self._analyser, self._precedents = analyser, precedents
        sentences = dict.fromkeys(" ".join(words) for pair in pairs for words in (pair.source, pair.target))
        self._fluency = Ngrams(sentences, SENTENCE_ORDER).log_probability
        self._spelling = lru_cache(maxsize=1 << 16)(Ngrams(lexicon.spread, WORD_ORDER).log_probability)

    def features_of(self, query: Pair, candidates: Sequence[Words]) -> FeatureValues:
        source = self._form(query.source, query.source)
        rows = [
            {name: value - source[name] for name, value in self._form(words, query.source).items()}
            | self._edits(query, words)
            for words in candidates
        ]
        return {name: [row[name] for row in rows] for name in rows[0]} | self._meaning(query, candidates)

    def _meaning(self, query: Pair, candidates: Sequence[Words]) -> FeatureValues:
        """Analyse each candidate again. Does every requested value show, and has nothing else moved?"""
        analyser = self._analyser
        if not analyser.tags:
            return {}
        own, values = np.split(analyser.values([query.source, *candidates]), [1])
        wanted = [analyser.column[tag] for tag in query.change if tag in analyser.column]
        unchanged = analyser.presence([query.source])
        unchanged[:, analyser.category[wanted]] = 0
        agreement = analyser.by_category(np.sqrt(values * own)) ** 2
        return {
            "change shows": np.log(values[:, wanted] + 0.01).sum(axis=1),
            "rest stays": (np.log(agreement + 0.01) * unchanged).sum(axis=1),
        }

    def _form(self, words: Words, source: Words) -> dict[str, float]:
        """Does it look like a sentence of the language? Rewriters favour short ones, so length counts too."""
        return {
            "spelling": sum(map(self._spelling, words)),
            "fluency": self._fluency(" ".join(words)),
            "words": len(words),
            "letters": sum(map(len, words)),
            "repeated words": len(words) - len(set(words)),
            "new words": sum(word not in self._lexicon.spread and word not in source for word in words),
        }

    def _edits(self, query: Pair, words: Words) -> dict[str, float]:
        """Has training seen these alterations, and for these tags?"""
        links = self._aligner.align(query.source, words)
        found, known, share = alterations(links), self._precedents.rows, self._precedents.share
        pieces = [*found, *map(added, found)]
        return {
            "distance": Indel.distance(" ".join(query.source), " ".join(words)),
            "short stems": sum(1 / len(stem) for old, new, stem in links if stem and old != new),
            "inflected": any(stem and old != new for old, new, stem in links),
            "copy": words == query.source,
            "alterations": len(found),
            "precedents": math.log1p(self._precedents.paradigms(found, query.change)),
            "tags realised": sum(
                math.log(max((share(t, p) for p in pieces), default=0) + 0.05) for t in query.change
            ),
            "unseen alterations": sum(piece not in known for piece in found),
            "unseen additions": sum(piece not in known for piece in filter(None, map(added, found))),
            "unseen removals": sum(piece not in known for piece in filter(None, map(removed, found))),
        }
