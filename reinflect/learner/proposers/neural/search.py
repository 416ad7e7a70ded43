"""Find the likeliest targets by beam search, and score given ones. Every step gives one letter."""

import numpy as np

from reinflect.learner.proposers.neural.decoder import FLOOR, Decoder
from reinflect.learner.proposers.neural.network import COPY, EDGE, Array

WIDTH, MARGIN = 4, 5
"""A hypothesis is dropped when it is so many places or nats behind its source's best."""
UNSEEN_LETTER = -15.0
"""The log probability of writing a letter that training lacks. Such a letter can be copied as any other."""
MAX_GROWTH = 40


def likeliest(decoder: Decoder, classes: Array) -> list[tuple[int, list[int], float]]:
    """Targets, each after its source's index and before its log probability."""
    count, width = decoder.outcomes.shape
    rows, written = decoder.start(np.arange(count)), np.zeros((count, 0), int)
    finished, found = np.full(count, FLOOR + MARGIN, np.float32), []
    for _ in range(width - decoder.known + MAX_GROWTH):
        rows, totals = decoder.step(rows, classes)
        best = finished.copy()
        np.maximum.at(best, rows.source, totals.max(1))
        parent, option = np.divmod(np.flatnonzero(totals > best[rows.source, None] - MARGIN), width)
        source, score = rows.source[parent], totals[parent, option]
        letter = decoder.outcomes[source, option]
        kept = np.lexsort((-score, source))[np.arange(len(source)) - source.searchsorted(source) < WIDTH]
        for n in kept[letter[kept] == EDGE].tolist():
            found.append((int(source[n]), written[parent[n]].tolist(), float(score[n])))
            finished[source[n]] = max(finished[source[n]], score[n])
        if not len(kept := kept[letter[kept] != EDGE]):
            break
        rows = decoder.extend(rows, parent[kept], option[kept], letter[kept], score[kept])
        written = np.concatenate([written[parent[kept]], letter[kept, None]], 1)
    return found


def log_probabilities(decoder: Decoder, classes: Array, sources: Array, targets: Array, lag: float) -> Array:
    """Of each target, by its likeliest action at every letter. Those that start alike share a row so far.

    Of equal targets, the first sets the pace. One that falls `lag` nats behind it is taken to stay there.
    """
    found, live, behind = np.full(len(targets), FLOOR), np.arange(len(targets)), np.zeros(len(targets))
    firsts: dict[bytes, int] = {}
    leader = np.array([firsts.setdefault(target.tobytes(), n) for n, target in enumerate(targets)])
    roots, row = np.unique(sources, return_inverse=True)
    rows = decoder.start(roots)
    for letters in targets.T:
        rows, totals = decoder.step(rows, classes)
        branches, branch = np.unique(row * len(classes) + letters[live], return_inverse=True)
        parent, letter = np.divmod(branches, len(classes))
        totals = np.where(decoder.outcomes[rows.source[parent]] == letter[:, None], totals[parent], -np.inf)
        totals[:, COPY] = np.where(letter >= decoder.known, rows.score[parent] + UNSEEN_LETTER, -np.inf)
        option, score = totals.argmax(1), totals.max(1)
        goes_on = (letter != EDGE) & (score > FLOOR)
        found[live] = np.maximum(score[branch], FLOOR)
        behind[live] = found[leader[live]] - found[live]
        goes_on[branch[behind[live] > lag]] = False
        if not goes_on.any():
            break
        rows = decoder.extend(rows, *(array[goes_on] for array in (parent, option, letter, score)))
        live, row = live[goes_on[branch]], (goes_on.cumsum() - 1)[branch[goes_on[branch]]]
    return np.where(behind > lag, found[leader] - behind, found)
