"""One network: it trains, proposes targets, and scores any string."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reinflect.learner.proposers.neural.batches import ROW_LENGTHS, batches
from reinflect.learner.proposers.neural.network import EDGE, Array, Features, Weights, initial_weights
from reinflect.learner.proposers.neural.scripts import Scripts
from reinflect.learner.proposers.neural.search import FLOOR, Search, padded
from reinflect.learner.proposers.neural.vocabulary import Vocabulary
from reinflect.learner.text.letters import WRITTEN, Letters

if TYPE_CHECKING:
    from reinflect.learner.proposers.neural.training import Trainer

MAX_LETTERS = ROW_LENGTHS[-1] - 1
"""Longer sentences are left to the other proposers."""
BEAM = 4
ROWS_AT_ONCE = 384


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
        self._vocabulary, self._order = vocabulary, -1 if backwards else 1
        self.weights: Weights = {}

    def trainer(self, steps: int, rng: np.random.Generator) -> "Trainer":
        from reinflect.learner.proposers.neural.training import Trainer

        weights = initial_weights(self._vocabulary.letter_count, self._vocabulary.feature_count, rng)
        return Trainer(weights, steps, rng)

    def train(
        self, trainer: "Trainer", examples: Sequence[TrainingExample], until: float, rng: np.random.Generator
    ) -> Iterator[int]:
        features, weights = [each.input.features for each in examples], [each.weight for each in examples]
        drawn = batches(self._scripts(examples), features, np.array(weights), self._vocabulary, rng)
        yield from trainer.take(drawn, until)
        self.weights = trainer.weights

    def propose(self, inputs: Sequence[Input]) -> list[dict[Letters, float]]:
        """Each input's likeliest targets, with their probabilities."""
        found: list[dict[Letters, float]] = [defaultdict(float) for _ in inputs]
        for indices in _groups(inputs, [BEAM] * len(inputs)):
            search, numbers = self._search([inputs[n] for n in indices], ())
            names = {number: letter for letter, number in numbers.items()}
            for index, hypotheses in zip(indices, search.run(np.arange(len(indices)), BEAM), strict=True):
                for letters, score in hypotheses:
                    found[index][tuple(names.get(n, "") for n in letters[:: self._order])] += math.exp(score)
        return found

    def score(self, inputs: Sequence[Input], targets: Sequence[Sequence[Letters]]) -> list[Array]:
        """The log probability of each of each input's targets, by its likeliest action at every letter."""
        found = [np.full(len(own), FLOOR) for own in targets]
        for indices in _groups(inputs, list(map(len, targets))):
            cells = [(row, n, column) for row, n in enumerate(indices) for column in range(len(targets[n]))]
            wanted = [targets[n][column] for _, n, column in cells]
            search, numbers = self._search([inputs[n] for n in indices], wanted)
            sources = np.array([row for row, _, _ in cells])
            results = search.run(sources, 1, padded([self._numbered(each, numbers) for each in wanted], EDGE))
            for (_, n, column), hypotheses in zip(cells, results, strict=True):
                found[n][column] = hypotheses[0][1] if hypotheses else FLOOR
        return found

    def _search(self, inputs: Sequence[Input], targets: Sequence[Letters]) -> tuple[Search, dict[str, int]]:
        numbers = self._vocabulary.extended(chain(*(each.letters for each in inputs), *targets))
        letters = padded([self._numbered(each.letters, numbers) for each in inputs], EDGE)
        stems = padded([each.stems[:: self._order] for each in inputs], 0.0)
        classes, features = self._vocabulary.classes(numbers), [each.features for each in inputs]
        return Search(self.weights, classes, letters, stems, features), numbers

    def _scripts(self, examples: Sequence[TrainingExample]) -> Scripts:
        letters: list[int] = []
        stems, in_stem, target, origins = [], [], [], []
        numbers, order = self._vocabulary.letters, self._order
        ends = accumulate(len(each.input.letters) + 1 for each in examples)
        for each, end in zip(examples, ends, strict=True):
            places = range(len(letters), end - 1)[::order]
            letters += [*self._numbered(each.input.letters, numbers), EDGE]
            stems += [*each.input.stems[::order], 0]
            in_stem += [*each.in_stem[::order], 0]
            target += [*self._numbered(each.target, numbers), EDGE]
            origins += [*(WRITTEN if n == WRITTEN else places[n] for n in each.origins[::order]), end - 1]
        free = (np.array(in_stem) > 0) & np.isin(np.arange(len(letters)), origins)
        return Scripts(np.array(letters), np.array(stems), free, np.array(target), np.array(origins))

    def _numbered(self, letters: Letters, numbers: Mapping[str, int]) -> list[int]:
        return [numbers[letter] for letter in letters[:: self._order]]


def _groups(inputs: Sequence[Input], rows: Sequence[int]) -> Iterator[list[int]]:
    """The indices of the inputs that are not too long, in groups of like length."""
    group: list[int] = []
    count = 0
    for index in sorted(range(len(inputs)), key=lambda index: len(inputs[index].letters)):
        if rows[index] and len(inputs[index].letters) <= MAX_LETTERS:
            group.append(index)
            if (count := count + rows[index]) >= ROWS_AT_ONCE:
                yield group
                group, count = [], 0
    if group:
        yield group
