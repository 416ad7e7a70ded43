"""Pack training examples into rows of one length, so that JAX compiles once."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from reinflect.learner.proposers.neural.network import (
    COPY,
    EDGE,
    TAG_FEATURES,
    UNKNOWN,
    Array,
    Features,
    Source,
)
from reinflect.learner.proposers.neural.scripts import Scripts, example_of, lengths
from reinflect.learner.proposers.neural.vocabulary import Vocabulary
from reinflect.learner.text.letters import WRITTEN

LETTERS_A_STEP, MIN_ROOM = 512, 8
"""An example takes at least so many of a step's places, which bounds the number of examples."""
TAG_ROOM = 2
"""Only every so-manyth position can hold a tag, which saves attention's time."""
ROW_LENGTHS = 64, 128
STEPS_AT_ONCE = 25
MASKED = 0.1
"""The share of letters that are shown as unknown."""


class Batch(NamedTuple):
    """Arrays of steps by rows by positions. An example's source, target and tags share its positions."""

    source: Source
    bags: Array
    """By step, example and feature."""
    owner: Array
    """The example's index among its step's `bags`."""
    tags: Array
    beliefs: Array
    counts: Array
    """Whether a letter of a target is here."""
    goes_on: Array
    last: Array
    last_class: Array
    copied: Array
    pointer: Array
    end: Array
    upcoming: Array
    action: Array


def batches(
    scripts: Scripts,
    features: Sequence[Features],
    weights: Array,
    vocabulary: Vocabulary,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    """Endlessly, `STEPS_AT_ONCE` steps at a time. An example's weight says in how many passes it is."""
    classes, longest = vocabulary.classes(vocabulary.letters), _longest(scripts)
    length = next((n for n in ROW_LENGTHS if np.quantile(longest, 0.9) <= n), ROW_LENGTHS[-1])
    weights, shape = weights * (longest <= length), (STEPS_AT_ONCE, LETTERS_A_STEP // length, length)
    cells = [(row, *cell) for row, each in enumerate(features) for cell in each.bag.items()]
    rows, columns, values = np.array(cells, np.float32).reshape(-1, 3).T
    bags = sparse.csr_array(
        (values, (rows.astype(int), columns.astype(int))), (len(features), vocabulary.feature_count)
    )
    # The padding has the last tag, which nobody believes.
    tags = np.vstack([*(each.tags for each in features), np.zeros(TAG_FEATURES, np.int32)])
    beliefs = np.hstack([*(each.beliefs for each in features), np.float32(0)])
    tag_counts = np.array([len(each.tags) for each in features])

    def one_pass() -> Array:
        taken = rng.random(len(weights)) * weights.max() < weights
        varied = scripts.only(taken).shortened(classes, rng).invented(classes, rng)
        return _rows(varied, taken, tag_counts, length, rng)

    waiting, needed = one_pass(), shape[0] * shape[1]
    while True:
        passes = [waiting]
        while sum(each.shape[1] for each in passes) < needed:
            passes.append(one_pass())
        now, waiting = np.split(np.hstack(passes), [needed], 1)
        stems, *numbers = now.reshape(-1, *shape)
        letters, example, start, end, tag, target, action, pointer, upcoming = np.array(numbers, np.int32)
        owner = (start + length * np.arange(shape[1], dtype=np.int32)[:, None]) // MIN_ROOM
        owners = np.zeros((STEPS_AT_ONCE, LETTERS_A_STEP // MIN_ROOM), int)
        goes_on, counts = start != np.arange(length), target != UNKNOWN
        owners[np.nonzero(counts)[0], owner[counts]] = example[counts]
        last, copied = (
            np.where(goes_on, np.roll(target, 1, -1), EDGE),
            np.roll(action == COPY, 1, -1) & goes_on,
        )
        masked, last_masked = rng.random((2, *shape)) < MASKED
        yield Batch(
            Source(np.where(masked & (letters != EDGE), UNKNOWN, letters), classes[letters], stems),
            bags[owners.ravel()].toarray().reshape(*owners.shape, -1),
            owner,
            tags[tag[..., ::TAG_ROOM]],
            beliefs[tag[..., ::TAG_ROOM]],
            counts,
            goes_on.astype(np.float32),
            np.where(last_masked & copied, UNKNOWN, last),
            classes[last],
            copied.astype(np.float32),
            pointer,
            end,
            upcoming,
            action,
        )


def _rows(scripts: Scripts, taken: Array, tag_counts: Array, length: int, rng: np.random.Generator) -> Array:
    """One pass over the examples that are `taken`, by field, row and position."""
    sizes = np.maximum(_longest(scripts), TAG_ROOM * tag_counts[taken]).clip(MIN_ROOM)
    places, count = _pack(sizes, length, rng)
    starts, source_lengths, origins = places % length, lengths(scripts.letters), scripts.origins

    def spread(lengths: Array, values: Array, padding: int = 0) -> Array:
        """Put the values, so many for each example, in their places."""
        row = np.full(count * length, padding, np.float32)
        row[_ranges(places, lengths)] = values
        return row.reshape(count, length)

    # Indices among all the letters become positions in a row.
    shift = (starts + source_lengths - np.cumsum(source_lengths))[example_of(scripts.target)]
    pointers = np.maximum.accumulate(np.append(0, origins[:-1] + 1))
    upcoming = np.minimum.accumulate(np.where(origins == WRITTEN, origins[-1], origins)[::-1])[::-1]
    actions = np.where(origins == WRITTEN, scripts.target, COPY)
    first_tags = np.cumsum(tag_counts) - tag_counts
    return np.array(
        [
            spread(source_lengths, scripts.stems),
            spread(source_lengths, scripts.letters, EDGE),
            *(
                spread(sizes, each.repeat(sizes))
                for each in (np.flatnonzero(taken), starts, starts + source_lengths - 1)
            ),
            spread(
                TAG_ROOM * tag_counts[taken],
                _ranges(first_tags[taken], tag_counts[taken]).repeat(TAG_ROOM),
                -1,
            ),
            *(
                spread(lengths(scripts.target), each)
                for each in (scripts.target, actions, pointers + shift, upcoming + shift)
            ),
        ]
    )


def _pack(sizes: Array, length: int, rng: np.random.Generator) -> tuple[Array, int]:
    """Each example's place, and the number of rows. A row takes the largest that fits, again and again."""
    waiting = sorted(zip(sizes.tolist(), rng.random(len(sizes)).tolist(), range(len(sizes)), strict=True))
    rows, starts, row, used = [0] * len(sizes), [0] * len(sizes), 0, 0
    while waiting:
        if fitting := bisect_left(waiting, (length - used + 1,)):
            size, _, example = waiting.pop(fitting - 1)
            rows[example], starts[example], used = row, used, used + size
        else:
            row, used = row + 1, 0
    return rng.permutation(row + 1)[rows] * length + starts, row + 1


def _longest(scripts: Scripts) -> Array:
    return np.maximum(lengths(scripts.letters), lengths(scripts.target))


def _ranges(starts: Array, counts: Array) -> Array:
    return np.arange(counts.sum()) + (starts + counts - np.cumsum(counts)).repeat(counts)
