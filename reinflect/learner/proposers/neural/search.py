"""Beam search on NumPy. Every step gives one letter, so the same search also scores a given string."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reinflect.learner.proposers.neural import network
from reinflect.learner.proposers.neural.network import (
    COPY,
    EDGE,
    HIDDEN,
    TAG_FEATURES,
    UNKNOWN,
    Array,
    Backend,
    Features,
    Source,
    Weights,
)

MARGIN = 5
"""A search ends when all that is unfinished is so many nats behind its best result."""
FLOOR = -40.0
"""The lowest log probability. What falls below it is dropped."""
UNSEEN_LETTER = -15.0
"""The log probability of writing a letter that training lacks. Such a letter can be copied as any other."""
MAX_GROWTH = 40

Hypothesis = tuple[list[int], float]


def _matmul(rows: Array, matrix: Array) -> Array:
    return (rows.reshape(-1, rows.shape[-1]) @ matrix).reshape(*rows.shape[:-1], -1)


def _lstm(weights: Array, inputs: Array, keep: Array) -> Array:
    hidden = cell = np.zeros((inputs.shape[1], len(weights)), np.float32)
    outputs = []
    for now, kept in zip(inputs, keep, strict=True):
        hidden, cell, _ = network.lstm_step(np, weights, hidden * kept, cell * kept, now)
        outputs.append(hidden)
    return np.stack(outputs)


NUMPY = Backend(np, _matmul, _lstm, dropout=lambda array: array)


def padded(rows: Sequence[Sequence[float]], filler: float) -> Array:
    array = np.full((len(rows), max(map(len, rows)) + 1), filler)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return array


class Search:
    """For several sources at once. They share only their arithmetic.

    Letters that the weights lack have numbers beyond theirs, and `classes` covers them too.
    """

    def __init__(
        self, weights: Weights, classes: Array, letters: Array, stems: Array, features: Sequence[Features]
    ) -> None:
        self._weights, self._classes, self._letters = weights, classes, letters
        self._known = len(weights["source_letter"])
        bags = np.zeros((len(features), len(weights["features"])), np.float32)
        self._beliefs = padded([each.beliefs for each in features], 0.0).astype(np.float32)[:, None]
        tags = np.zeros((len(features), self._beliefs.shape[-1], TAG_FEATURES), int)
        for row, each in enumerate(features):
            bags[row, list(each.bag)], tags[row, : len(each.tags)] = list(each.bag.values()), each.tags
        self._features, self._tags = (bags @ weights["features"])[:, None], network.embed_tags(weights, tags)
        source = Source(self._seen(letters), classes[letters], stems.astype(np.float32))
        self._encoded = network.encode(NUMPY, weights, source, self._features.repeat(letters.shape[1], 1))

    def run(self, sources: Array, width: int, wanted: Array | None = None) -> list[list[Hypothesis]]:
        """The best targets for each of the `sources`, by index; or the best ways to each `wanted` target."""
        results: list[list[Hypothesis]] = [[] for _ in sources]
        live, floors, shape = np.arange(len(sources)), np.full(len(sources), FLOOR), (len(sources), width)
        letters = self._letters[sources]
        # Each option is a letter to write or an index to copy from, and gives this letter.
        outcomes = np.hstack([np.tile(np.arange(self._known), (len(sources), 1)), letters])
        end = (letters == EDGE).argmax(1)[:, None]
        given = [
            array[sources]
            for array in (self._encoded, self._features.repeat(width, 1), self._tags, self._beliefs)
        ]
        hidden = cell = np.zeros((*shape, HIDDEN), np.float32)
        pointer, written, copied = (
            np.zeros(shape, int),
            np.full((*shape, 1), EDGE),
            np.zeros(shape, np.float32),
        )
        scores = np.where(np.arange(width) == 0, 0, -np.inf) + copied
        for step in range(letters.shape[1] + MAX_GROWTH if wanted is None else wanted.shape[1]):
            rows = np.arange(len(live))[:, None]
            state = hidden, cell, pointer, written[..., -1], copied
            hidden, cell, options = self._step(state, end, *given)
            if wanted is None:
                options[..., COPY] = -np.inf
            else:
                letter = wanted[live, step, None]
                options = np.where((outcomes == letter)[:, None], options, -np.inf)
                options[..., COPY] = np.where(letter >= self._known, UNSEEN_LETTER, -np.inf)
            totals = (options + scores[..., None].astype(np.float32)).reshape(len(live), -1)
            best = totals.argmax(1)[:, None] if width == 1 else np.argpartition(-totals, width)[:, :width]
            scores, (parent, option) = totals[rows, best], np.divmod(best, outcomes.shape[1])
            last = outcomes[rows, option] if wanted is None else letter.repeat(width, 1)
            copied = (option >= self._known).astype(np.float32)
            pointer = np.minimum(np.where(copied, option - self._known + 1, pointer[rows, parent]), end)
            hidden, cell = hidden[rows, parent], cell[rows, parent]
            written = np.concatenate([written[rows, parent], last[..., None]], -1)
            for row, beam in zip(*np.nonzero((last == EDGE) & (scores > FLOOR)), strict=True):
                results[live[row]].append((written[row, beam, 1:-1].tolist(), float(scores[row, beam])))
                floors[live[row]] = max(floors[live[row]], scores[row, beam] - MARGIN)
            scores[last == EDGE] = -np.inf
            if not (goes_on := scores.max(1) > floors[live]).any():
                break
            if not goes_on.all():
                arrays = live, end, outcomes, hidden, cell, pointer, written, copied, scores, *given
                live, end, outcomes, hidden, cell, pointer, written, copied, scores, *given = (
                    array[goes_on] for array in arrays
                )
        return results

    def _step(
        self, state: Any, end: Array, encoded: Array, features: Array, tags: Array, beliefs: Array
    ) -> tuple[Array, Array, Array]:
        """The decoder's new state, and each option's log probability."""
        weights, (hidden, cell, pointer, last, copied) = self._weights, state
        pointed, seen = encoded[np.arange(len(encoded))[:, None], pointer], self._seen(last)
        inputs = network.decoder_inputs(NUMPY, weights, pointed, seen, self._classes[last], copied, features)
        flat = (array.reshape(pointer.size, -1) for array in (hidden, cell, inputs))
        hidden, cell, _ = (
            a.reshape(*pointer.shape, -1) for a in network.lstm_step(np, weights["decoder_state"], *flat)
        )
        jumps = network.log_jumps(NUMPY, weights, hidden, encoded, pointer, end)
        # Far smaller weights would be subnormal numbers, which are very slow to multiply.
        upcoming = np.exp(np.maximum(jumps, FLOOR)) @ encoded
        attended = network.attend(NUMPY, weights, hidden, tags, beliefs)
        actions = network.log_actions(NUMPY, weights, (hidden, pointed, upcoming, attended), seen, features)
        actions[..., EDGE] = -np.inf
        return hidden, cell, np.concatenate([actions, actions[..., COPY, None] + jumps], -1)

    def _seen(self, letters: Array) -> Array:
        return np.where(letters < self._known, letters, UNKNOWN)
