"""BLEU + chrF, or chrF++, of many sentences against one, equal to sacrebleu's corpus score of each pair."""

from collections.abc import Sequence
from string import punctuation

import numpy as np
from numpy.typing import NDArray
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from selection.ngrams import NgramIndex, Overlap

# sacrebleu's defaults.
BLEU_ORDERS = 4
CHRF_ORDERS = 6
CHRF_BETA = 2
CHRF_PLUS_WORD_ORDERS = 2

DECIMALS = 9
"""Scores are rounded, so that the order of floating-point operations cannot break a tie."""

_tokenize = Tokenizer13a()


class SimilarityIndex:
    """Scores each of `hypotheses` against any reference."""

    def __init__(self, hypotheses: Sequence[str]) -> None:
        distinct = {text: index for index, text in enumerate(dict.fromkeys(hypotheses))}
        self._places = np.array([distinct[text] for text in hypotheses], dtype=int)
        self._words = NgramIndex([_words(text) for text in distinct], BLEU_ORDERS)
        self._characters = NgramIndex([_characters(text) for text in distinct], CHRF_ORDERS)

    def scores(self, reference: str) -> NDArray[np.float64]:
        words = self._words.overlap(_words(reference))
        characters = self._characters.overlap(_characters(reference))
        return np.round(bleu(words) + chrf(characters), DECIMALS)[self._places]


class ChrfPlusIndex:
    """Ranks `hypotheses` by chrF++, which is chrF with words and pairs of words as two more orders."""

    def __init__(self, hypotheses: Sequence[str]) -> None:
        self._characters = NgramIndex(list(map(_characters, hypotheses)), CHRF_ORDERS)
        self._words = NgramIndex(list(map(_chrf_words, hypotheses)), CHRF_PLUS_WORD_ORDERS)

    def scores(self, reference: str) -> NDArray[np.float64]:
        characters = self._characters.overlap(_characters(reference))
        words = self._words.overlap(_chrf_words(reference))
        return np.round(chrf(Overlap(*map(np.vstack, zip(characters, words, strict=True)))), DECIMALS)

    def ranked(self, reference: str) -> list[int]:
        """Every place, the most similar first. Ties keep their order."""
        return np.argsort(-self.scores(reference), kind="stable").tolist()


def bleu(overlap: Overlap) -> NDArray[np.float64]:
    """BLEU with exponential smoothing. A hypothesis with no 4-gram, or no word in common, scores 0."""
    shared, totals, reference = overlap
    safe_totals = np.maximum(totals, 1)
    smoothed = 0.5 ** np.cumsum(shared == 0, axis=0)
    precisions = 100 * np.where(shared > 0, shared, smoothed) / safe_totals
    brevity = np.exp(np.minimum(0, 1 - reference[0] / safe_totals[0]))
    score = brevity * np.exp(np.log(precisions).mean(axis=0))
    return np.where((totals[-1] > 0) & (shared[0] > 0), score, 0.0)


def chrf(overlap: Overlap) -> NDArray[np.float64]:
    """The F-score of precision and recall, each averaged over the orders that both sentences have."""
    shared, totals, reference = overlap
    orders = np.maximum(((totals > 0) & (reference > 0)).sum(axis=0), 1)
    precision = (shared / np.maximum(totals, 1)).sum(axis=0) / orders
    recall = (shared / np.maximum(reference, 1)).sum(axis=0) / orders
    weighted = CHRF_BETA**2 * precision + recall
    return 100 * (1 + CHRF_BETA**2) * precision * recall / np.where(weighted, weighted, 1)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_tokenize(text.rstrip()).split())


def _chrf_words(text: str) -> tuple[str, ...]:
    """chrF++ splits one punctuation mark off a word: the last character, or else the first."""
    words: list[str] = []
    for word in text.split():
        cut = -1 if word[-1] in punctuation else 1 if word[0] in punctuation else 0
        words += filter(None, (word[:cut], word[cut:]))
    return tuple(words)


def _characters(text: str) -> str:
    return "".join(text.split())
