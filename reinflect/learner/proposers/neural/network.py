"""The transducer's arithmetic, written once for NumPy and for JAX (after Makarov and Clematide 2018).

A BiLSTM reads the source. An LSTM then gives one letter a step: it writes one, or copies one from its pointer
or further on. From `canto`, `cantaba` is four copies, three writes, and a jump past `o` to copy the edge.
Before each letter it attends to the target's tags, so a pronoun learnt for one role serves every other.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = Any
Weights = dict[str, Array]

EMBEDDING, ENCODING, HIDDEN, FIRST_LAYER = 32, 64, 64, 96
"""Half as wide again gained about a point on a single network, and took 1.7 times as long."""
INITIAL_SCALE = 0.55
"""Of the matrices, beside the usual. What starts smaller is sooner outweighed by what is learnt."""
HEADS = 4
"""Two did about a point worse on clauses."""
TAG_FEATURES, MAX_TAGS = 6, 32
"""Room for a tag's category, whether it is changed, and its value with three parts; and for so many tags."""
LETTER_CLASSES = 8
UNKNOWN = COPY = 0
"""No letter has this number. As an input it is a letter that training lacks; as an action, a copy."""
EDGE = 1
"""Stands before the first letter of a target, and after the last letter of a source and a target."""
NO_FEATURE = 0
IMPOSSIBLE = -1e4

GATES = 3
MATRICES = {
    "encoder_input": (2 * EMBEDDING, GATES * ENCODING),
    "encoder_state": (ENCODING, GATES * ENCODING),
    "decoder_input": (2 * EMBEDDING + ENCODING, GATES * HIDDEN),
    "decoder_state": (HIDDEN, GATES * HIDDEN),
    "query": (HIDDEN + ENCODING, HEADS * EMBEDDING),
    "jump": (HIDDEN + HEADS * EMBEDDING, ENCODING),
    "first_layer": (HIDDEN + 2 * ENCODING + HEADS * EMBEDDING, FIRST_LAYER),
    "second_layer": (FIRST_LAYER, HIDDEN),
}


class Backend(NamedTuple):
    xp: Any
    """`numpy` or `jax.numpy`."""
    matmul: Callable[[Array, Array], Array]
    """Of rows under any number of leading axes, and a matrix."""
    lstm: Callable[[Array, Array, Array], Array]
    """The outputs at each time, from the state's weights, the inputs, and where the state carries on."""
    dropout: Callable[[Array], Array]


class Source(NamedTuple):
    """Arrays of rows by positions. A row may hold several sources, one after another."""

    letters: Array
    classes: Array
    stems: Array
    """The probability that each letter is part of a stem."""


class Features(NamedTuple):
    """What is to be written, in numbers: all the features at once, and each tag's apart."""

    bag: dict[int, float]
    tags: Array
    """For each tag, the numbers of `TAG_FEATURES` features."""
    beliefs: Array
    """Each tag's probability."""


def initial_weights(letters: int, features: int, rng: np.random.Generator) -> Weights:
    def normal(scale: float, *shape: int) -> Array:
        return (scale * rng.standard_normal(shape)).astype(np.float32)

    weights = {name: normal(INITIAL_SCALE * shape[0] ** -0.5, *shape) for name, shape in MATRICES.items()}
    weights["jump"] *= 0.5
    weights |= {
        f"{name}_bias": normal(0, shape[1]) for name, shape in MATRICES.items() if "state" not in name
    }
    # It starts out inclined to remember, to copy the next letter, and never to jump over a stem.
    weights["encoder_input_bias"][:ENCODING] = weights["decoder_input_bias"][:HIDDEN] = 0.25
    weights["jump_bias"][[0, -1]] = 1, 1.5
    for side in ("source", "target"):
        weights[f"{side}_letter"] = normal(0.5, letters, EMBEDDING)
        weights[f"{side}_class"] = normal(0.5, LETTER_CLASSES, EMBEDDING)
        weights[f"{side}_flag"] = normal(0.7, EMBEDDING)
    weights["features"] = np.hstack([normal(0.07, features, 2 * EMBEDDING), normal(0, features, HIDDEN)])
    return weights | {
        "letter_before": normal(0.2, letters, EMBEDDING),
        "letter_after": normal(0.2, letters, EMBEDDING),
        "tags": normal(0.4, features, 2 * EMBEDDING),
        "action": normal(0.5 * HIDDEN**-0.5, HIDDEN, letters + 1),
        "action_bias": normal(0, letters + 1),
    }


def lstm_step(xp: Any, cell: Array, inputs: Array) -> tuple[Array, Array, Array]:
    """The new output and cell, and the gates. It admits as much as it forgets (Greff et al. 2017).

    One tanh serves all the gates: a sigmoid is a scaled tanh.
    """
    gates, size = xp.tanh(inputs), cell.shape[-1]
    keep, show, new = (gates[..., n * size : (n + 1) * size] for n in range(GATES))
    cell = (0.5 + 0.5 * keep) * cell + (0.5 - 0.5 * keep) * new
    return (0.5 + 0.5 * show) * xp.tanh(2 * cell), cell, gates


def encode(ops: Backend, weights: Weights, source: Source, features: Array) -> Array:
    """`features` is each position's embedded features. The last channel is the stem's probability."""
    xp = ops.xp
    letters = _embed(ops, weights, "source", source.letters, source.classes, source.stems)
    after = xp.where(source.letters == EDGE, EDGE, xp.roll(source.letters, -1, 1))
    beside = weights["letter_before"][xp.roll(source.letters, 1, 1)] + weights["letter_after"][after]
    inputs = xp.concatenate([letters, ops.dropout(beside) + features[..., :EMBEDDING]], -1).swapaxes(0, 1)
    inputs = _layer(ops, weights, "encoder_input", inputs)
    goes_on = (source.letters != EDGE).astype(np.float32).T[..., None]
    # Both directions share one loop, which is faster: the second half of the units read from the end.
    units = np.arange(ENCODING) >= ENCODING // 2
    gates = np.tile(units, GATES)
    states = ops.lstm(
        weights["encoder_state"] * (units[:, None] == gates),
        xp.where(gates, inputs[::-1], inputs),
        xp.where(units, goes_on[::-1], xp.roll(goes_on, 1, 0)),
    )
    states = ops.dropout(xp.where(units, states[::-1], states)[..., 1:].swapaxes(0, 1))
    return xp.concatenate([states, 2 * source.stems[..., None]], -1)


def decoder_inputs(
    ops: Backend,
    weights: Weights,
    pointed: Array,
    last: Array,
    classes: Array,
    copied: Array,
    features: Array,
) -> Array:
    """From the encoding at the pointer, the last letter, and whether that was copied."""
    letter = _embed(ops, weights, "target", last, classes, copied)
    inputs = ops.xp.concatenate([pointed, letter, features[..., EMBEDDING : 2 * EMBEDDING]], -1)
    return _layer(ops, weights, "decoder_input", inputs)


def log_jumps(
    ops: Backend, weights: Weights, seen: Sequence[Array], encoded: Array, pointer: Array, end: Array
) -> Array:
    """Where the next copy comes from. Each letter from the pointer on is passed over or not, in turn.

    It has `seen` the decoder's state and the tags. Its first output favours the letter at the pointer.
    """
    xp, index = ops.xp, ops.xp.arange(encoded.shape[1])
    pointer, end = pointer[..., None], end[..., None]
    wanted = _layer(ops, weights, "jump", xp.concatenate(seen, -1))
    stops = wanted[..., 1:] @ encoded[..., 1:].swapaxes(1, 2) + wanted[..., :1] * (index == pointer)
    ahead = (index >= pointer) & (index < end)
    passes = xp.where(ahead, -xp.maximum(stops, 0) - xp.log1p(xp.exp(-xp.abs(stops))), 0)
    reaches = ops.matmul(passes, (index[:, None] <= index).astype(np.float32))
    return xp.where(ahead, reaches + stops, xp.where(index == end, reaches, np.float32(IMPOSSIBLE)))


def embed_tags(weights: Weights, parts: Array) -> Array:
    """Each tag's key and value, from the numbers of its features."""
    return (weights["tags"][parts] * (parts != NO_FEATURE)[..., None]).sum(-2)


def attend(ops: Backend, weights: Weights, seen: Sequence[Array], tags: Array, beliefs: Array) -> Array:
    """Each head reads the tags that it asks for, or none. `beliefs` is by row, position and tag.

    It has `seen` the decoder's state and the letter at the pointer.
    """
    xp, (rows, positions, _), count = ops.xp, seen[0].shape, tags.shape[1]
    queries = _layer(ops, weights, "query", xp.concatenate(seen, -1)).reshape(rows, -1, EMBEDDING)
    scores = (queries @ tags[..., :EMBEDDING].swapaxes(1, 2)).reshape(rows, positions, HEADS, count)
    odds = xp.exp(xp.clip(scores / 2, -20, 20)) * beliefs[:, :, None]
    shares = (odds / (1 + odds.sum(-1, keepdims=True))).reshape(rows, -1, count)
    return (shares @ tags[..., EMBEDDING:]).reshape(rows, positions, -1)


def log_actions(ops: Backend, weights: Weights, seen: Sequence[Array], last: Array, features: Array) -> Array:
    """Copy, or write which letter? One more output favours the last letter again, whichever that is.

    It has `seen` the decoder's state, the letters at the pointer and at the next copy, and the tags.
    """
    xp = ops.xp
    state = _normalised(_layer(ops, weights, "first_layer", xp.concatenate(seen, -1)))
    state = _normalised(_layer(ops, weights, "second_layer", xp.maximum(state, 0)))
    scores = _layer(ops, weights, "action", ops.dropout(state * (1 + features[..., 2 * EMBEDDING :])))
    scores = scores[..., :-1] + scores[..., -1:] * (last[..., None] == xp.arange(scores.shape[-1] - 1))
    scores = scores - scores.max(-1, keepdims=True)
    return scores - xp.log(xp.exp(scores).sum(-1, keepdims=True))


def _embed(ops: Backend, weights: Weights, side: str, letters: Array, classes: Array, flags: Array) -> Array:
    embedded = weights[f"{side}_letter"][letters] + weights[f"{side}_class"][classes]
    return ops.dropout(embedded + flags[..., None] * weights[f"{side}_flag"])


def _normalised(array: Array) -> Array:
    """To a root mean square of about 0.7 (Zhang and Sennrich 2019)."""
    return array * (2 * (array * array).mean(-1, keepdims=True) + 2e-3) ** -0.5


def _layer(ops: Backend, weights: Weights, name: str, inputs: Array) -> Array:
    return ops.matmul(inputs, weights[name]) + weights[f"{name}_bias"]
