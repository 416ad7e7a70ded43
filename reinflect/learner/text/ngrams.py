"""A Witten-Bell n-gram model of the letters in words or sentences."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

_Gram = tuple[str | None, ...]


class Ngrams:
    def __init__(self, sequences: Iterable[Sequence[str]], order: int) -> None:
        self._order = order
        self._following: dict[_Gram, Counter[str | None]] = defaultdict(Counter)
        for gram, count in Counter(gram for sequence in sequences for gram in self._grams(sequence)).items():
            for start in range(order):
                self._following[gram[start:-1]][gram[-1]] += count
        self._totals = {history: counts.total() for history, counts in self._following.items()}
        self._step = lru_cache(maxsize=1 << 17)(self._log_probability)

    def log_probability(self, sequence: Sequence[str]) -> float:
        return sum(map(self._step, self._grams(sequence)))

    def _grams(self, sequence: Sequence[str]) -> Iterable[_Gram]:
        padded = (None,) * (self._order - 1) + (*sequence, None)
        return zip(*(padded[start:] for start in range(self._order)), strict=False)

    def _log_probability(self, gram: _Gram) -> float:
        probability = 1 / (len(self._following[()]) + 1)
        for start in reversed(range(self._order)):
            if not (counts := self._following.get(history := gram[start:-1])):
                break
            probability = (counts[gram[-1]] + len(counts) * probability) / (
                self._totals[history] + len(counts)
            )
        return math.log(probability)
