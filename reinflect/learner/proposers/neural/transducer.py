"""One network: its weights, its direction, and its training."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from reinflect.learner.proposers.neural.batches import ROW_LENGTHS, batches
from reinflect.learner.proposers.neural.network import EDGE, Features, Weights, initial_weights
from reinflect.learner.proposers.neural.scripts import Scripts
from reinflect.learner.proposers.neural.vocabulary import Vocabulary
from reinflect.learner.text.letters import WRITTEN, Letters
lazy from reinflect.learner.proposers.neural.training import Trainer

MAX_LETTERS = ROW_LENGTHS[-1] - 1
"""Longer sentences are left to the other proposers."""


class Input(NamedTuple):
    letters: Letters
    stems: Sequence[float]
    features: Features


class TrainingExample(NamedTuple):
    input: Input
    in_stem: Sequence[float]
    """Which of the source's letters are truly in a stem."""
    target: Letters
    origins: Sequence[int]
    weight: float


class Transducer:
    """One that works `backwards` sees suffixes as the others see prefixes."""

    def __init__(self, vocabulary: Vocabulary, backwards: bool) -> None:
        self.vocabulary, self.order = vocabulary, -1 if backwards else 1
        self.weights: Weights = {}

    def trainer(self, steps: int, rng: np.random.Generator) -> Trainer:
        weights = initial_weights(self.vocabulary.letter_count, self.vocabulary.feature_count, rng)
        return Trainer(weights, steps, rng)

    def train(
        self, trainer: Trainer, examples: Sequence[TrainingExample], until: float, rng: np.random.Generator
    ) -> Iterator[int]:
        features, weights = [each.input.features for each in examples], [each.weight for each in examples]
        drawn = batches(self._scripts(examples), features, np.array(weights), self.vocabulary, rng)
        yield from trainer.take(drawn, until)
        self.weights = trainer.weights

    def _scripts(self, examples: Sequence[TrainingExample]) -> Scripts:
        letters: list[int] = []
        stems, in_stem, target, origins = [], [], [], []
        numbers, order = self.vocabulary.letters, self.order
        ends = accumulate(len(each.input.letters) + 1 for each in examples)
        for each, end in zip(examples, ends, strict=True):
            places = range(len(letters), end - 1)[::order]
            letters += [*self.numbered(each.input.letters, numbers), EDGE]
            stems += [*each.input.stems[::order], 0]
            in_stem += [*each.in_stem[::order], 0]
            target += [*self.numbered(each.target, numbers), EDGE]
            origins += [*(WRITTEN if n == WRITTEN else places[n] for n in each.origins[::order]), end - 1]
        free = (np.array(in_stem) > 0) & np.isin(np.arange(len(letters)), origins)
        return Scripts(np.array(letters), np.array(stems), free, np.array(target), np.array(origins))

    def numbered(self, letters: Letters, numbers: Mapping[str, int]) -> list[int]:
        return [numbers[letter] for letter in letters[:: self.order]]
