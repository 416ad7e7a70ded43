"""Counts for each row, from whose sums accuracy, BLEU and chrF of any resample follow."""

from collections.abc import Sequence

import numpy as np

from reinflect.scoring import sacre
from reinflect.scoring.bootstrap import Floats
from selection.ngrams import Overlap
from selection.similarity import bleu, chrf

METRICS = ("Accuracy", "BLEU", "chrF")


def row_statistics(targets: Sequence[str], predicted: Sequence[str]) -> Floats:
    """A row a pair: whether it is right, a 1, and then sacrebleu's own counts for BLEU and for chrF."""
    pairs = list(zip(targets, predicted, strict=True))
    # Systems and repeats often agree, and counting n-grams is most of the work.
    distinct = {pair: index for index, pair in enumerate(dict.fromkeys(pairs))}
    references, hypotheses = [[target] for target, _ in distinct], [text for _, text in distinct]
    counts = sacre.counts("bleu", hypotheses, references), sacre.counts("chrf", hypotheses, references)
    right = [(target == text, 1) for target, text in distinct]
    return np.hstack([right, *counts], dtype=float)[[distinct[pair] for pair in pairs]]


def scores(totals: Floats) -> Floats:
    """The `METRICS` of each row of summed statistics."""
    columns = np.ascontiguousarray(totals.T, dtype=np.int64)
    (right, rows, _, target_words), words, characters = np.split(columns, [4, 12])
    by_word = Overlap(words[:4], words[4:], target_words[None])
    by_character = Overlap(characters[2::3], characters[0::3], characters[1::3])
    return np.stack([100 * right / rows, bleu(by_word), chrf(by_character)], axis=-1)
