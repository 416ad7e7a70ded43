"""Learn how far to trust each system, from its answers to queries that the training rows answer too."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from reinflect.corpus.example import Query
from reinflect.corpus.training import TrainingSet
from reinflect.systems.combining import Combiner, Poll, Rule

MIN_TRIALS, MAX_TRIALS = 20, 200
LEVELS, ROUNDS = range(-3, 9), 3
"""A system's trust is the usual one times 3 to one of these powers. Each is chosen in turn, so many times."""
PER_LEVEL = 0.5
"""The nats that the trials must gain for each level away from the usual."""


def learn_trust(training: TrainingSet, seed: int, answers: Mapping[Query, Sequence[str]]) -> list[float]:
    """For each system, or nothing if there are too few trials. `answers` are the systems', by query.

    The trials are hidden from a second learner, and the trust is that which best combines it with them.
    A system that gets them all right has probably seen them, so its trust stays the usual.
    """
    targets = defaultdict(set)
    for row in training.examples:
        targets[row.query].add(row.target)
    known = [query for query in targets if query in answers]
    trials = known[:: math.ceil(len(known) / min(MAX_TRIALS, math.ceil(len(targets) / 2))) or 1]
    if len(trials) < MIN_TRIALS:
        return []
    hidden = set(trials)
    rest = TrainingSet([row for row in training.examples if row.query not in hidden], training.grammar)
    polls = list(Combiner(rest, seed).polls(trials, [answers[query] for query in trials]))
    rights = [targets[query] for query in trials]
    erring = [
        system
        for system, own in enumerate(zip(*(poll.votes for poll in polls), strict=True))
        if any(vote and vote not in right for vote, right in zip(own, rights, strict=True))
    ]
    return fit_trust(polls, rights, erring)


def fit_trust(polls: Sequence[Poll], rights: Sequence[Container[str]], tried: Sequence[int]) -> list[float]:
    """Each system's trust, which is the usual unless its index is among the `tried`."""

    def trust(levels: Sequence[int]) -> list[float]:
        return [Rule.usual_trust * 3.0**level for level in levels]

    def likelihood(levels: Sequence[int]) -> float:
        """Of choosing a right answer, where there is one to choose."""
        total, rule = -PER_LEVEL * sum(map(abs, levels)), Rule(trust(levels))
        for poll, right in zip(polls, rights, strict=True):
            weighed = rule.weigh(poll)
            if chance := sum(p for text, p in weighed if text in right):
                total += math.log(chance / sum(p for _, p in weighed))
        return total

    levels = [0] * len(polls[0].votes)
    for system in [*tried] * ROUNDS:
        levels = max(([*levels[:system], level, *levels[system + 1 :]] for level in LEVELS), key=likelihood)
    return trust(levels)
