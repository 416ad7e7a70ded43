"""The one wrapper of sacrebleu. A row may have several references."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Literal

lazy from sacrebleu import BLEU, CHRF

Name = Literal["bleu", "chrf", "bleu_2"]


def corpus_score(name: Name, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    # BLEU goes through logarithms, which make a perfect score 100.00000000000004.
    return min(100.0, _metric(name).corpus_score(hypotheses, _streams(references)).score)


def counts(name: Name, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> list[list[int]]:
    """Each row's n-gram counts. sacrebleu has no public call for chrF's, hence its upper pin."""
    return _metric(name)._extract_corpus_statistics(hypotheses, _streams(references))


def signature(name: Name, references_vary: bool = False) -> str:
    """How to get the score again."""
    metric = _metric(name)
    # A signature exists only once a metric has seen references.
    metric.corpus_score(["", ""], _streams([[""], ["", ""] if references_vary else [""]]))
    return f"order:2|{metric.get_signature()}" if name == "bleu_2" else str(metric.get_signature())


def _streams(references: Sequence[Sequence[str]]) -> list[tuple[str | None, ...]]:
    """sacrebleu takes a list for each alternative, with None where a row has no more."""
    return list(zip_longest(*references))


def _metric(name: Name) -> Any:
    if name == "bleu_2":
        # Sung, Kamigaito and Watanabe cite the original BLEU, which is not smoothed.
        return BLEU(max_ngram_order=2, smooth_method="none", force=True)
    return BLEU(force=True) if name == "bleu" else CHRF()
