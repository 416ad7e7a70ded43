"""Pack training examples into rows of one length, so that JAX compiles once, and invent stems for them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reinflect.learner.proposers.neural.network import (
    COPY,
    EDGE,
    TAG_FEATURES,
    UNKNOWN,
    Array,
    Features,
    Source,
)
from reinflect.learner.text.letters import WRITTEN

LETTERS_A_STEP, EXAMPLES_A_STEP = 512, 64
ROW_LENGTHS = 64, 128
STEPS_AT_ONCE = 25
CONSONANT = 2
"""The class of the letters that are invented. Inventing vowels would hide their harmony."""
INVENTED_SHARE, INVENTED_LETTERS = 0.75, 0.7
"""So many examples get an invented stem (Anastasopoulos and Neubig 2019), with so many new consonants."""
MASKED = 0.1
"""The share of letters that are shown as unknown."""


class Script(NamedTuple):
    """One example in numbers. Both sentences end in `EDGE`."""

    source: Array
    """Rows of letters, stem probabilities, and whether each letter may be invented."""
    target: Array
    """Rows of letters, origins, pointers, and the origins of the next copies."""
    features: Features
    weight: float

    @classmethod
    def of(
        cls,
        source: Sequence[Sequence[float]],
        target: Sequence[int],
        origins: Sequence[int],
        features: Features,
        weight: float,
    ) -> "Script":
        own = np.array([*origins, len(source[0]) - 1])
        pointers = np.maximum.accumulate([0, *own[:-1] + 1])
        upcoming = np.minimum.accumulate(np.where(own == WRITTEN, own[-1], own)[::-1])[::-1]
        return cls(
            np.array(source, np.float32), np.array([target, own, pointers, upcoming]), features, weight
        )

    @property
    def length(self) -> int:
        return max(self.source.shape[1], self.target.shape[1])


class Batch(NamedTuple):
    """Arrays of steps by rows by positions. An owner is an example's index among its step's `features`."""

    source: Source
    source_owner: Array
    features: Array
    tags: Array
    beliefs: Array
    tag_owner: Array
    owner: Array
    goes_on: Array
    last: Array
    last_class: Array
    copied: Array
    pointer: Array
    end: Array
    upcoming: Array
    action: Array


def batches(
    scripts: Sequence[Script], classes: Array, width: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """Endlessly, `STEPS_AT_ONCE` steps at a time. `classes` is each letter's; `width` counts features."""
    usual = np.quantile([script.length for script in scripts], 0.9)
    length = next((length for length in ROW_LENGTHS if usual <= length), ROW_LENGTHS[-1])
    drawn = _draw([script for script in scripts if script.length <= length], rng)
    in_stems = np.concatenate([script.source[0, script.source[2] > 0] for script in scripts]).astype(int)
    odds = np.bincount(in_stems[classes[in_stems] == CONSONANT], minlength=1) ** 0.5 + 1e-9
    while True:
        sources, targets, features = _pack(drawn, length, width)
        letters, source_owner = sources[0].astype(np.int32), sources[3].astype(np.int32)
        invents = rng.random((STEPS_AT_ONCE, EXAMPLES_A_STEP)) < INVENTED_SHARE
        changes = invents[np.arange(STEPS_AT_ONCE)[:, None, None], source_owner] & (sources[2] > 0)
        changes &= (classes[letters] == CONSONANT) & (rng.random(letters.shape) < INVENTED_LETTERS)
        letters[changes] = rng.choice(len(odds), changes.sum(), p=odds / odds.sum())

        target, origin, pointer, upcoming, start, end, owner = targets
        copies, goes_on = origin != WRITTEN, np.diff(owner, prepend=-1) == 0
        written = np.where(copies, np.take_along_axis(letters, origin + start, -1), target)
        last, copied = np.where(goes_on, np.roll(written, 1, -1), EDGE), np.roll(copies, 1, -1) & goes_on
        masked, last_masked = rng.random((2, *letters.shape)) < MASKED
        yield Batch(
            Source(np.where(masked & (letters != EDGE), UNKNOWN, letters), classes[letters], sources[1]),
            source_owner,
            *features,
            owner,
            goes_on.astype(np.float32),
            np.where(last_masked & copied, UNKNOWN, last),
            classes[last],
            copied.astype(np.float32),
            pointer + start,
            end,
            upcoming + start,
            np.where(copies, COPY, target),
        )


def _draw(scripts: Sequence[Script], rng: np.random.Generator) -> Iterator[Script]:
    """Shuffled passes. A weight under 1 is the share of the passes that an example is in."""
    weights = np.array([script.weight for script in scripts])
    while True:
        taken = np.flatnonzero(rng.random(len(scripts)) * weights.max() < weights)
        yield from (scripts[index] for index in rng.permutation(taken).tolist())


def _pack(
    drawn: Iterator[Script], length: int, width: int
) -> tuple[Array, Array, tuple[Array, Array, Array, Array]]:
    """Owner 0 is the padding. Examples that find no room wait for the next step."""
    shape = STEPS_AT_ONCE, LETTERS_A_STEP // length, length
    sources, targets = np.zeros((4, *shape), np.float32), np.zeros((7, *shape), np.int32)
    features = np.zeros((STEPS_AT_ONCE, EXAMPLES_A_STEP, width), np.float32)
    tags, beliefs = np.zeros((*shape, TAG_FEATURES), np.int32), np.zeros(shape, np.float32)
    tag_owner = np.zeros(shape, np.int32)
    sources[0] = EDGE
    waiting: list[Script] = []
    for step in range(STEPS_AT_ONCE):
        queue, waiting, owner, used = waiting, [], 1, [(0, 0, 0)] * shape[1]
        while owner < EXAMPLES_A_STEP and len(waiting) < 3:
            script = queue.pop() if queue else next(drawn)
            own = script.features
            sizes = script.source.shape[1], script.target.shape[1], len(own.tags)
            for row, (i, j, k) in enumerate(used):
                if i + sizes[0] <= length and j + sizes[1] <= length and k + sizes[2] <= length:
                    used[row] = end, stop, last = i + sizes[0], j + sizes[1], k + sizes[2]
                    sources[:3, step, row, i:end], sources[3, step, row, i:end] = script.source, owner
                    targets[:4, step, row, j:stop] = script.target
                    targets[4:, step, row, j:stop] = (i,), (end - 1,), (owner,)
                    features[step, owner, list(own.bag)] = list(own.bag.values())
                    at = step, row, slice(k, last)
                    tags[at], beliefs[at], tag_owner[at] = own.tags, own.beliefs, owner
                    owner += 1
                    break
            else:
                waiting.append(script)
    return sources, targets, (features, tags, beliefs, tag_owner)
