"""Group rows into paradigms: rows that are linked by a shared sentence, as source or target."""

import random
from collections import Counter
from collections.abc import Sequence

from reinflect.corpus.example import Example


def paradigms(examples: Sequence[Example]) -> list[int]:
    """Each row's paradigm, numbered from 0 in order of first appearance."""
    parent: dict[str, str] = {}

    def root(sentence: str) -> str:
        while (above := parent.setdefault(sentence, sentence)) != sentence:
            parent[sentence] = sentence = parent[above]
        return sentence

    for row in examples:
        if row.target:
            parent[root(row.target)] = root(row.source)
    numbers: dict[str, int] = {}
    return [numbers.setdefault(root(row.source), len(numbers)) for row in examples]


def folds(examples: Sequence[Example], count: int, seed: int = 0) -> list[int]:
    """Each row's fold. Paradigms stay whole, and each goes to the fold that is smallest so far."""
    groups = paradigms(examples)
    sizes = list(Counter(groups).items())
    random.Random(seed).shuffle(sizes)
    filled = [0] * count
    fold_of: dict[int, int] = {}
    for group, size in sorted(sizes, key=lambda item: -item[1]):
        fold_of[group] = fold = filled.index(min(filled))
        filled[fold] += size
    return [fold_of[group] for group in groups]
