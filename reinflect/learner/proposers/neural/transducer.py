"""One network with its alphabet and features: it trains, proposes targets, and scores any string."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reinflect.learner.proposers.neural.batches import ROW_LENGTHS, Script, batches
from reinflect.learner.proposers.neural.network import (
    EDGE,
    MAX_TAGS,
    NO_FEATURE,
    TAG_FEATURES,
    UNKNOWN,
    Array,
    Features,
    Weights,
    initial_weights,
)
from reinflect.learner.proposers.neural.search import FLOOR, Search, padded
from reinflect.learner.text.letters import SPACE, WRITTEN, Letters
from reinflect.learner.text.numbering import Numbering
from reinflect.learner.text.sounds import CONSONANT, MARK, OTHER, VOWEL, SoundClasses

if TYPE_CHECKING:
    from reinflect.learner.proposers.neural.training import Trainer

MAX_LETTERS = ROW_LENGTHS[-1] - 1
"""Longer sentences are left to the other proposers."""
LETTER_BLOCK, FEATURE_BLOCK = 64, 512
"""Sizes are rounded up to these, so that most files need the same compiled code."""
BEAM = 4
ROWS_AT_ONCE = 384
_CLASSES = ("edge", VOWEL, CONSONANT, MARK, OTHER, SPACE)


class Input(NamedTuple):
    letters: Letters
    stems: Sequence[float]
    features: Features


class TrainingExample(NamedTuple):
    input: Input
    in_stem: Sequence[float]
    """Which of the source's letters may be replaced by invented ones."""
    target: Letters
    origins: Sequence[int]
    weight: float


class Transducer:
    def __init__(
        self, letters: Iterable[str], features: Iterable[Hashable], sounds: SoundClasses, backwards: bool
    ) -> None:
        self._numbers = {letter: n for n, letter in enumerate(dict.fromkeys(letters), EDGE + 1)}
        self._features = {feature: n for n, feature in enumerate(dict.fromkeys(features), NO_FEATURE + 1)}
        self._size = math.ceil((len(self._numbers) + EDGE + 1) / LETTER_BLOCK) * LETTER_BLOCK
        self._width = math.ceil((len(self._features) + 1) / FEATURE_BLOCK) * FEATURE_BLOCK
        self._sounds, self._order = sounds, -1 if backwards else 1
        self.weights: Weights = {}

    def features(
        self, bag: Mapping[Hashable, float], tags: Sequence[tuple[Sequence[Hashable], float]]
    ) -> Features:
        """Number them. Each tag is its own features and its probability. What training lacks is left out."""
        known, tags = self._features, tags[:MAX_TAGS]
        rows = [
            [known[name] for name in names if name in known] + [NO_FEATURE] * TAG_FEATURES
            for names, _ in tags
        ]
        return Features(
            {known[name]: value for name, value in bag.items() if name in known},
            np.array([row[:TAG_FEATURES] for row in rows], np.int32).reshape(-1, TAG_FEATURES),
            np.array([probability for _, probability in tags], np.float32),
        )

    def trainer(self, steps: int, rng: np.random.Generator) -> "Trainer":
        from reinflect.learner.proposers.neural.training import Trainer

        return Trainer(initial_weights(self._size, self._width, rng), steps, rng)

    def train(
        self, trainer: "Trainer", examples: Sequence[TrainingExample], until: float, rng: np.random.Generator
    ) -> Iterator[int]:
        scripts = list(map(self._script, examples))
        yield from trainer.take(batches(scripts, self._classes(self._numbers), self._width, rng), until)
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
        unseen = Numbering()
        numbers = self._numbers | {
            letter: self._size + unseen[letter]
            for letters in (*(each.letters for each in inputs), *targets)
            for letter in letters
            if letter not in self._numbers
        }
        letters = padded([self._numbered(each.letters, numbers) for each in inputs], EDGE)
        stems = padded([each.stems[:: self._order] for each in inputs], 0.0)
        return Search(
            self.weights, self._classes(numbers), letters, stems, [each.features for each in inputs]
        ), numbers

    def _script(self, example: TrainingExample) -> Script:
        (letters, stems, features), order, origins = example.input, self._order, example.origins
        if order < 0:
            origins = [WRITTEN if n == WRITTEN else len(letters) - 1 - n for n in origins[::-1]]
        copied = set(origins)
        source = (
            [*self._numbered(letters, self._numbers), EDGE],
            [*stems[::order], 0],
            [*(flag > 0 and n in copied for n, flag in enumerate(example.in_stem[::order])), 0],
        )
        target = [*self._numbered(example.target, self._numbers), EDGE]
        return Script.of(source, target, origins, features, example.weight)

    def _numbered(self, letters: Letters, numbers: Mapping[str, int]) -> list[int]:
        return [numbers[letter] for letter in letters[:: self._order]]

    def _classes(self, numbers: Mapping[str, int]) -> Array:
        classes = np.zeros(max(self._size, *numbers.values()) + 1, np.int32)
        classes[UNKNOWN] = _CLASSES.index(CONSONANT)
        for letter, number in numbers.items():
            kind = letter if letter == SPACE else max(letter.translate(self._sounds))
            classes[number] = _CLASSES.index(kind)
        return classes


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
