"""Several transducers answer the same questions: each proposes targets, and scores any string."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from reinflect.learner.proposers.neural import search
from reinflect.learner.proposers.neural.decoder import FLOOR, Decoder, padded
from reinflect.learner.proposers.neural.network import EDGE, Array
from reinflect.learner.proposers.neural.transducer import MAX_LETTERS, Input, Transducer
from reinflect.learner.text.letters import Letters

SOURCES_AT_ONCE = 384
"""With fewer, threads that search at the same time spend a third of it waiting for each other."""


class Committee:
    """The transducers have one alphabet. Each has its own `inputs`, which differ only in their features."""

    def __init__(self, transducers: Sequence[Transducer], inputs: Sequence[Sequence[Input]]) -> None:
        self._transducers, self._vocabulary = transducers, transducers[0].vocabulary
        self._letters = [each.letters for each in inputs[0]]
        self._found: list[list[dict[Letters, float]]] = [[{} for _ in self._letters] for _ in transducers]
        numbers, lengths = self._numbers(()), list(map(len, self._letters))
        classes, size = self._vocabulary.classes(numbers), -(-SOURCES_AT_ONCE // len(transducers))
        order = [n for n in np.argsort(lengths, kind="stable").tolist() if lengths[n] <= MAX_LETTERS]
        self._groups: list[tuple[list[tuple[int, int]], Decoder]] = []
        """Sources of like length, as the indices of a transducer and an input."""
        for start in range(0, len(order), size):
            cells = [(member, n) for member in range(len(transducers)) for n in order[start : start + size]]
            own = [(transducers[member], inputs[member][n]) for member, n in cells]
            letters = padded([transducer.numbered(each.letters, numbers) for transducer, each in own], EDGE)
            stems = padded([each.stems[:: transducer.order] for transducer, each in own], 0.0)
            weights, features = [each.weights for each in transducers], [each.features for _, each in own]
            self._groups.append((cells, Decoder(weights, classes, letters, stems, features)))

    def propose(self) -> list[list[dict[Letters, float]]]:
        """By transducer and input, the likeliest targets with their probabilities."""
        numbers, self._found = self._numbers(()), [[{} for _ in own] for own in self._found]
        names = defaultdict(str, {number: letter for letter, number in numbers.items()})
        for cells, decoder in self._groups:
            for source, written, score in search.likeliest(decoder, self._vocabulary.classes(numbers)):
                member, n = cells[source]
                letters = tuple(map(names.__getitem__, written[:: self._transducers[member].order]))
                self._found[member][n][letters] = self._found[member][n].get(letters, 0) + math.exp(score)
        return self._found

    def score(self, targets: Sequence[Sequence[Letters]], lag: float = math.inf) -> list[Array]:
        """For each input, log probabilities by transducer and target. What was proposed is scored already."""
        tables = [np.full((len(self._transducers), len(own)), FLOOR) for own in targets]
        numbers = self._numbers(list(chain(*targets)))
        for cells, decoder in self._groups:
            places, wanted = [], []
            for source, (member, n) in enumerate(cells):
                for column, letters in enumerate(targets[n]):
                    if probability := self._found[member][n].get(letters):
                        tables[n][member, column] = math.log(probability)
                    else:
                        places.append((source, member, n, column))
                        wanted.append(self._transducers[member].numbered(letters, numbers))
            if places:
                classes, sources = self._vocabulary.classes(numbers), np.array(places)[:, 0]
                scores = search.log_probabilities(decoder, classes, sources, padded(wanted, EDGE), lag)
                for (_, member, n, column), score in zip(places, scores.tolist(), strict=True):
                    tables[n][member, column] = score
        return tables

    def _numbers(self, targets: Sequence[Letters]) -> Mapping[str, int]:
        return self._vocabulary.extended(chain(*self._letters, *targets))
