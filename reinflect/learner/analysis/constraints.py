"""What the changes alone say about each sentence's feature values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from reinflect.learner.text.numbering import Flags, Ints


class Constraints(NamedTuple):
    possible: Flags
    """A row a sentence, and a column a value."""
    group: Ints
    """Sentences in one group have the same value."""


def constraints(links: Ints, values: Sequence[int | None], sentences: int, options: int) -> Constraints:
    """For one category. Each link joins a source to a target, and sets one of its values or leaves it alone.

    If `canto` → `cantaba` sets the past and `cantaba` → `no cantaba` leaves tense alone, then `no cantaba`
    is past too, and `canto` is anything but.
    """
    changed = np.array([value is not None for value in values])
    named = [value for value in values if value is not None]
    same = links[~changed]
    graph = sparse.coo_array((np.ones(len(same)), same.T), (sentences, sentences))
    count, group = connected_components(graph, directed=False)
    stated, denied = np.zeros((2, sentences, options), bool)
    stated[links[changed, 1], named] = denied[links[changed, 0], named] = True
    shared, excluded = np.zeros((2, count, options), bool)
    np.logical_or.at(shared, group, stated)
    np.logical_or.at(excluded, group, denied)
    # A group that contradicts itself holds a homonym or a slip, so nothing spreads through it.
    sound = ((shared.sum(axis=1) <= 1) & ~(shared & excluded).any(axis=1))[group]
    stated = np.where(sound[:, None], shared[group], stated)
    denied = np.where(sound[:, None], excluded[group], denied)
    return Constraints(
        np.where(stated.any(axis=1, keepdims=True), stated, ~denied),
        np.unique(np.where(sound, group, count + np.arange(sentences)), return_inverse=True)[1],
    )
