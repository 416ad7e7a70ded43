"""Make a new pair from any two members of a paradigm."""

import random
from collections import defaultdict
from collections.abc import Sequence

from reinflect.learner.analysis.classifier import Analyser, Beliefs
from reinflect.learner.text.pairs import UNNAMED, Pair, Tags, Words

PARTNERS = 8
"""A target is paired with at most so many other forms of its source."""
MAX_DERIVED = 3000
DERIVED_WEIGHT = 0.5
SURE = 0.6
"""A source is taken to have a value that the classifier gives more than this."""


def change_between(first: Tags, second: Tags, own: Beliefs) -> Tags:
    """The change from one form of a source to another, given the source's own features.

    From the negative of `canto` to its past, it is the past and also the affirmative again.
    """
    values = {category: value for (category, value), probability in own if probability > SURE}
    have, want = dict(first), dict(second)
    wanted = ((category, want.get(category, values.get(category, UNNAMED))) for category in want | have)
    return tuple((category, value) for category, value in wanted if value != have.get(category))


def is_reversible(change: Tags) -> bool:
    """Bare tags do not say which value they replace."""
    return all(category for category, _ in change)


def derived_pairs(pairs: Sequence[Pair], analyser: Analyser, rng: random.Random) -> list[Pair]:
    """From each target back to its source, or across to another target of that source."""
    given = {(pair.source, pair.target) for pair in pairs}
    by_source: dict[Words, list[Pair]] = defaultdict(list)
    for pair in pairs:
        if is_reversible(pair.change):
            by_source[pair.source].append(pair)
    derived = []
    for source, rows in by_source.items():
        own, members = analyser.features(source), [Pair(source, (), source), *rows]
        for row in rows:
            for other in rng.sample(members, min(len(members), PARTNERS)):
                change = change_between(row.change, other.change, own)
                if change and row.target != other.target and (row.target, other.target) not in given:
                    given.add((row.target, other.target))
                    derived.append(Pair(row.target, change, other.target, row.paradigm, DERIVED_WEIGHT))
    return rng.sample(derived, min(len(derived), MAX_DERIVED))
