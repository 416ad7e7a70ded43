"""Fit the network with JAX: Muon (Jordan et al. 2024) for its matrices, and Adam for the rest.

Muon's step is then scaled so that every unit moves about as far, as in NorMuon (Li et al. 2025).
"""

import math
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from reinflect.learner.proposers.neural import network
from reinflect.learner.proposers.neural.batches import STEPS_AT_ONCE, TAG_ROOM, Batch
from reinflect.learner.proposers.neural.network import COPY, MATRICES, Array, Backend, Weights

# These come from a regression of accuracy on some 1,700 short trainings, in which all were varied at random.
LEARNING_RATE, WARM_UP_STEPS, WEIGHT_DECAY, MAX_GRADIENT = 0.011, 20, 0.17, 0.5
DROPOUT, LABEL_SMOOTHING = 0.22, 0.03
WRITING = 1.4
"""A letter that is written weighs so much in the loss, beside one that is copied."""
BAG_DROPOUT = 0.5
"""So many examples lose their bag of features, which leaves only attention to the tags."""
RESETS = 0.03
"""At each letter, so many of the encoder's units forget all, so that it does not rely on what is far away."""
LOOKAHEAD = 0.15
"""While it writes, it also learns where its next copy will come from, with this weight."""
MOMENTUM, SQUARES_DECAY, MUON_SCALE, ADAM_SCALE = 0.89, 0.97, 0.3, 1.5
MUON_ROUNDS = (8.2, -23.6, 17.3), (4.1, -2.9, 0.54)
"""The first two polynomials of the Polar Express (Amsel et al. 2025), rounded."""
NOISE, MASKS = 1 << 17, 8
"""A step's dropout masks are slices of so many random numbers, which is much faster than drawing new ones."""

_REST = "rest"
"""All that Adam trains is packed into one vector, which compiles faster."""
_Shapes = tuple[tuple[str, tuple[int, ...]], ...]

_COMPILER_OPTIONS = {
    "xla_cpu_multi_thread_eigen": False,
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED",
    "xla_backend_optimization_level": 1,
}
"""One thread a network keeps the sums in one order, whatever the number of cores. The rest save time."""

# XLA adds in another order when its pool has a single thread. It reads this when it first computes.
os.environ.setdefault("PJRT_NPROC", str(max(2, os.cpu_count() or 2)))


class Trainer:
    """The learning rate falls to zero over `steps`, which may be taken in several goes."""

    def __init__(self, weights: Weights, steps: int, rng: np.random.Generator) -> None:
        self._shapes = tuple((name, array.shape) for name, array in weights.items() if name not in MATRICES)
        packed = {name: weights[name] for name in MATRICES}
        packed[_REST] = np.concatenate([weights[name].ravel() for name, _ in self._shapes])
        zeros = {name: np.zeros_like(array) for name, array in packed.items()}
        squares = {name: array[0] if name in MATRICES else array for name, array in zeros.items()}
        self._state = jax.device_put((packed, zeros, squares), jax.devices("cpu")[0])
        self._steps, self._taken, self._rng = steps, 0, rng
        self._noise = rng.random(2 * NOISE, np.float32)

    def take(self, batches: Iterator[Batch], until: float) -> Iterator[int]:
        """Train until this share of the steps is taken, and report the steps as they are."""
        batch = next(batches)
        while self._taken < until * self._steps:
            numbers = self._taken + np.arange(1, STEPS_AT_ONCE + 1, dtype=np.float32)
            rates = LEARNING_RATE * np.minimum(
                numbers / WARM_UP_STEPS, 1.5 * (1 - numbers / self._steps)
            ).clip(0, 1)
            offsets = self._rng.integers(NOISE, size=(STEPS_AT_ONCE, MASKS), dtype=np.int32)
            self._state = _steps(self._shapes, self._state, self._noise, (batch, offsets, rates, numbers))
            self._taken += STEPS_AT_ONCE
            batch = next(batches)
            jax.block_until_ready(self._state)
            yield STEPS_AT_ONCE

    @property
    def weights(self) -> Weights:
        return _unpacked(np, self._shapes, jax.tree.map(np.array, self._state[0]))


def _unpacked(xp: Any, shapes: _Shapes, packed: Weights) -> Weights:
    parts = xp.split(packed[_REST], np.cumsum([math.prod(shape) for _, shape in shapes])[:-1])
    rest = {name: part.reshape(shape) for (name, shape), part in zip(shapes, parts, strict=True)}
    return {name: packed[name] for name in MATRICES} | rest


@partial(jax.jit, static_argnums=0, compiler_options=_COMPILER_OPTIONS)
def _steps(shapes: _Shapes, state: Any, noise: Array, inputs: Any) -> Any:
    def step(state: Any, now: Any) -> Any:
        batch, offsets, rate, number = now
        gradients = jax.grad(lambda w: _loss(_unpacked(jnp, shapes, w), batch, noise, offsets))(state[0])
        return _updated(state, gradients, rate, number), None

    return jax.lax.scan(step, state, inputs)[0]


def _updated(state: Any, gradients: Weights, rate: Array, number: Array) -> Any:
    weights, means, squares = map(dict, state)
    norm = jnp.sqrt(sum((gradient**2).sum() for gradient in gradients.values()))
    for name, gradient in gradients.items():
        gradient *= jnp.minimum(1, MAX_GRADIENT / (norm + 1e-9))
        means[name] = MOMENTUM * means[name] + (1 - MOMENTUM) * gradient
        if name in MATRICES:
            direction = _orthogonalised(MOMENTUM * means[name] + (1 - MOMENTUM) * gradient)
            update, square = MUON_SCALE * direction, (direction**2).mean(0)
        else:
            update, square = ADAM_SCALE * means[name] / (1 - MOMENTUM**number), gradient**2
        squares[name] += (1 - SQUARES_DECAY) * (square - squares[name])
        update /= jnp.sqrt(squares[name] / (1 - SQUARES_DECAY**number)) + 1e-7
        weights[name] -= rate * (update + WEIGHT_DECAY * weights[name])
    return weights, means, squares


def _orthogonalised(matrix: Array) -> Array:
    """Roughly, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix /= jnp.linalg.norm(matrix) + 1e-7
    for linear, cubic, quintic in MUON_ROUNDS:
        gram = matrix @ matrix.T
        matrix = linear * matrix + (quintic * gram @ gram + cubic * gram) @ matrix
    return matrix


def _loss(weights: Weights, batch: Batch, noise: Array, offsets: Array) -> Array:
    starts = iter(offsets)

    def kept(share: float, *shape: int) -> Array:
        return jax.lax.dynamic_slice(noise, (next(starts),), (math.prod(shape),)).reshape(shape) > share

    def dropout(array: Array) -> Array:
        return array * kept(DROPOUT, *array.shape) / (1 - DROPOUT)

    def forgetful_lstm(weights: Array, inputs: Array, keep: Array) -> Array:
        return _lstm(weights, inputs, keep * kept(RESETS, *keep.shape))

    ops = Backend(jnp, _matmul, forgetful_lstm, dropout)
    embedded = _matmul(batch.bags, weights["features"]) * kept(BAG_DROPOUT, len(batch.bags), 1)
    encoded = network.encode(ops, weights, batch.source, features := embedded[batch.owner])
    pointed = jax.nn.one_hot(batch.pointer, encoded.shape[1]) @ encoded
    inputs = network.decoder_inputs(
        ops, weights, pointed, batch.last, batch.last_class, batch.copied, features
    )
    hidden = _lstm(weights["decoder_state"], inputs.swapaxes(0, 1), batch.goes_on.T[..., None])
    hidden = dropout(hidden.swapaxes(0, 1))
    beliefs = (batch.owner[..., None] == batch.owner[:, None, ::TAG_ROOM]) * batch.beliefs[:, None]
    attended = network.attend(
        ops, weights, (hidden, pointed), network.embed_tags(weights, batch.tags), beliefs
    )
    jumps = network.log_jumps(ops, weights, (hidden, attended), encoded, batch.pointer, batch.end)
    seen = hidden, pointed, jnp.exp(jumps) @ encoded, attended
    actions = network.log_actions(ops, weights, seen, batch.last, features)
    right = (actions * jax.nn.one_hot(batch.action, actions.shape[-1])).sum(-1)
    jump = (jumps * jax.nn.one_hot(batch.upcoming, jumps.shape[-1])).sum(-1)
    score = (1 - LABEL_SMOOTHING) * right + LABEL_SMOOTHING * actions.mean(-1)
    score = jnp.where(batch.action == COPY, score + jump, WRITING * score + LOOKAHEAD * jump)
    return -(score * batch.counts).mean()


# The two gradients below are JAX's own, arranged for its CPU kernels. They save an eighth of a step's time.


def _flat(array: Array) -> Array:
    return array.reshape(-1, array.shape[-1])


def _weight_gradient(inputs: Array, gradient: Array) -> Array:
    return jax.lax.optimization_barrier(_flat(inputs).T) @ _flat(gradient)


@jax.custom_vjp
def _matmul(rows: Array, matrix: Array) -> Array:
    return (_flat(rows) @ matrix).reshape(*rows.shape[:-1], -1)


_matmul.defvjp(
    lambda rows, matrix: (_matmul(rows, matrix), (rows, matrix)),
    lambda saved, gradient: (_matmul(gradient, saved[1].T), _weight_gradient(saved[0], gradient)),
)


@jax.custom_vjp
def _lstm(weights: Array, inputs: Array, keep: Array) -> Array:
    return _lstm_forward(weights, inputs, keep)[0]


def _lstm_forward(weights: Array, inputs: Array, keep: Array) -> Any:
    def step(state: Any, now: Any) -> Any:
        found = network.lstm_step(jnp, state[1] * now[1], now[0] + (state[0] * now[1]) @ weights)
        return found[:2], found

    zeros = jnp.zeros((inputs.shape[1], len(weights)))
    hidden, cells, gates = jax.lax.scan(step, (zeros, zeros), (inputs, keep))[1]
    return hidden, (weights, hidden, cells, gates, keep)


def _lstm_backward(saved: Any, gradient: Array) -> Any:
    weights, hidden, cells, gates, keep = saved
    (keeps, show, new), shown = jnp.split(gates, network.GATES, -1), jnp.tanh(2 * cells)
    slopes = (
        0.5 * jnp.concatenate([jnp.roll(cells, 1, 0) * keep - new, shown, 1 - keeps], -1) * (1 - gates**2)
    )
    to_cell, carried, transposed = (1 + show) * (1 - shown**2), 0.5 * (1 + keeps) * keep, weights.T

    def step(later: Any, now: Any) -> Any:
        of_hidden = later[0] + now[0]
        of_cell = later[1] + of_hidden * now[1]
        of_inputs = jnp.concatenate([of_cell, of_hidden, of_cell], -1) * now[2]
        return (of_inputs @ transposed * now[4], of_cell * now[3]), of_inputs

    zeros = jnp.zeros_like(hidden[0])
    of_inputs = jax.lax.scan(step, (zeros, zeros), (gradient, to_cell, slopes, carried, keep), reverse=True)[
        1
    ]
    return _weight_gradient(jnp.roll(hidden, 1, 0) * keep, of_inputs), of_inputs, None


_lstm.defvjp(_lstm_forward, _lstm_backward)
