"""The decoders of several networks on NumPy. They step together, since a call costs more than its sums."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reinflect.learner.proposers.neural import network
from reinflect.learner.proposers.neural.network import (
    COPY,
    EDGE,
    HIDDEN,
    MATRICES,
    TAG_FEATURES,
    UNKNOWN,
    Array,
    Backend,
    Features,
    Source,
    Weights,
)

FLOOR = -40.0
"""The lowest log probability. What falls below it is dropped."""

_MATRICES = *(name for name in MATRICES if "encoder" not in name), "action"
_VECTORS = "target_flag", *(f"{name}_bias" for name in _MATRICES if "state" not in name)


def _matmul(rows: Array, matrix: Array) -> Array:
    return (rows.reshape(-1, rows.shape[-1]) @ matrix).reshape(*rows.shape[:-1], -1)


def _matmul_in_blocks(blocks: Sequence[tuple[int, int]], rows: Array, matrices: Array) -> Array:
    """Given a list of matrices, each serves its own block of the rows."""
    if not isinstance(matrices, list):
        return _matmul(rows, matrices)
    product = np.empty((len(rows), 1, matrices[0].shape[1]), np.float32)
    for (start, end), matrix in zip(blocks, matrices, strict=True):
        np.dot(rows[start:end, 0], matrix, product[start:end, 0])
    return product


def _lstm(weights: Array, inputs: Array, keep: Array) -> Array:
    hidden = cell = np.zeros((inputs.shape[1], len(weights)), np.float32)
    outputs = []
    for now, kept in zip(inputs, keep, strict=True):
        hidden, cell, _ = network.lstm_step(np, cell * kept, now + (hidden * kept) @ weights)
        outputs.append(hidden)
    return np.stack(outputs)


NUMPY = Backend(np, _matmul, _lstm, dropout=lambda array: array)


def padded(rows: Sequence[Sequence[float]], filler: float) -> Array:
    array = np.full((len(rows), max(map(len, rows)) + 1), filler)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return array


class Hypotheses(NamedTuple):
    """Unfinished targets, a row each, in the order of their sources."""

    source: Array
    hidden: Array
    cell: Array
    pointer: Array
    last: Array
    copied: Array
    score: Array


class Decoder:
    """Each network has as many of the sources, in turn. They share only their arithmetic.

    Letters that the weights lack have numbers beyond theirs, and `classes` covers them too.
    """

    def __init__(
        self,
        networks: Sequence[Weights],
        classes: Array,
        letters: Array,
        stems: Array,
        features: Sequence[Features],
    ) -> None:
        self.known, self._each = len(networks[0]["source_letter"]), len(letters) // len(networks)
        self.outcomes = np.hstack([np.tile(np.arange(self.known), (len(letters), 1)), letters])
        """By source: each option is a letter to write or an index to copy from, and gives this letter."""
        self._end = (letters == EDGE).argmax(1)
        self._beliefs = padded([each.beliefs for each in features], 0.0).astype(np.float32)[:, None]
        parts = np.zeros((len(features), self._beliefs.shape[-1], TAG_FEATURES), int)
        for row, each in enumerate(features):
            parts[row, : len(each.tags)] = each.tags
        encodings = []
        for weights, start in zip(networks, range(0, len(letters), self._each), strict=True):
            own = slice(start, start + self._each)
            source = Source(self._seen(letters[own]), classes[letters[own]], stems[own].astype(np.float32))
            bags = _embedded(weights, features[own])
            encoded = network.encode(NUMPY, weights, source, bags.repeat(letters.shape[1], 1))
            encodings.append((encoded, bags, network.embed_tags(weights, parts[own])))
        self._encoded, self._bags, self._tags = map(np.concatenate, zip(*encodings, strict=True))
        self._vectors = {name: np.stack([each[name] for each in networks])[:, None] for name in _VECTORS}
        self._weights: Weights = {name: [each[name] for each in networks] for name in _MATRICES}
        for table in ("target_letter", "target_class"):
            self._weights[table] = np.vstack([each[table] for each in networks])

    def start(self, sources: Array) -> Hypotheses:
        state, zeros = np.zeros((len(sources), 1, HIDDEN), np.float32), np.zeros(len(sources), np.float32)
        return Hypotheses(sources, state, state, zeros.astype(int), np.full(len(sources), EDGE), zeros, zeros)

    def step(self, rows: Hypotheses, classes: Array) -> tuple[Hypotheses, Array]:
        """The rows with their new states, and each one's score after each option."""
        source, pointer, seen = rows.source, rows.pointer[:, None], self._seen(rows.last)[:, None]
        owner = source // self._each
        bounds = owner.searchsorted(np.arange(len(self._end) // self._each + 1)).tolist()
        ops = NUMPY._replace(matmul=partial(_matmul_in_blocks, list(pairwise(bounds))))
        weights = self._weights | {name: vectors.take(owner, 0) for name, vectors in self._vectors.items()}
        encoded, bags, tags, beliefs = (
            array.take(source, 0) for array in (self._encoded, self._bags, self._tags, self._beliefs)
        )
        pointed, owner = self._encoded[source[:, None], pointer], owner[:, None]
        last, kind = seen + owner * self.known, classes[rows.last, None] + owner * network.LETTER_CLASSES
        inputs = network.decoder_inputs(ops, weights, pointed, last, kind, rows.copied[:, None], bags)
        inputs += ops.matmul(rows.hidden, weights["decoder_state"])
        hidden, cell, _ = network.lstm_step(np, rows.cell, inputs)
        attended = network.attend(ops, weights, (hidden, pointed), tags, beliefs)
        jumps = network.log_jumps(ops, weights, (hidden, attended), encoded, pointer, self._end[source, None])
        # Far smaller weights would be subnormal numbers, which are very slow to multiply.
        upcoming = np.exp(np.maximum(jumps, FLOOR)) @ encoded
        actions = network.log_actions(ops, weights, (hidden, pointed, upcoming, attended), seen, bags)
        options = np.concatenate([actions, actions[..., COPY, None] + jumps], -1)[:, 0]
        options[:, COPY] = options[:, EDGE] = -np.inf
        return rows._replace(hidden=hidden, cell=cell), options + rows.score[:, None]

    def extend(
        self, rows: Hypotheses, parent: Array, option: Array, letter: Array, score: Array
    ) -> Hypotheses:
        copied = option >= self.known
        pointer = np.where(copied, option - (self.known - 1), rows.pointer[parent])
        state = rows.source[parent], rows.hidden[parent], rows.cell[parent]
        return Hypotheses(*state, pointer, letter, copied.astype(np.float32), score)

    def _seen(self, letters: Array) -> Array:
        return np.where(letters < self.known, letters, UNKNOWN)


def _embedded(weights: Weights, features: Sequence[Features]) -> Array:
    bags = np.zeros((len(features), len(weights["features"])), np.float32)
    for row, each in enumerate(features):
        bags[row, list(each.bag)] = list(each.bag.values())
    return (bags @ weights["features"])[:, None]
