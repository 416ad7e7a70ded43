"""Choose a treebank's sentences as Ginn and Palmer do."""

import logging
import random
from collections.abc import Sequence

from reinflect.syntax.sentence import Sentence, is_projective

PARTS = ("train", "dev", "test")
TRAIN_PERCENT = 70
"""Dev and test halve the rest. This gives the sizes in the paper's table 1."""

log = logging.getLogger(__name__)


def projective_only(sentences: Sequence[Sentence], name: str) -> list[Sentence]:
    kept = [sentence for sentence in sentences if is_projective(sentence.arcs or ())]
    log.info(
        "%s: dropped %d non-projective sentences of %d.", name, len(sentences) - len(kept), len(sentences)
    )
    return kept


def split(sentences: Sequence[Sentence], seed: int) -> dict[str, list[Sentence]]:
    """The `PARTS`, drawn at random. Each keeps the file's order."""
    indices = random.Random(seed).sample(range(len(sentences)), len(sentences))
    train = len(indices) * TRAIN_PERCENT // 100
    dev = (train + len(indices)) // 2
    drawn = indices[:train], indices[train:dev], indices[dev:]
    return {name: [sentences[p] for p in sorted(part)] for name, part in zip(PARTS, drawn, strict=True)}
