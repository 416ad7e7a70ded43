"""Use the known forms of the query's own sentence, so that an irregular stem carries over."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.analysis.derivation import SURE, change_between, is_reversible
from reinflect.learner.reranker.features import FeatureValues
from reinflect.learner.text.alignment import Aligner
from reinflect.learner.text.pairs import Pair, Tags, Words, overlap

MAX_SIBLINGS = 2
MAX_LINKED = 100
"""The search for forms that other rows link to a source stops at about so many."""


def _closeness(one: Tags, other: Tags) -> float:
    """Two persons of one tense are closer than two forms that have no category in common."""
    categories = ([(category, "") for category, _ in change] for change in (one, other))
    return (2 * overlap(one, other) + overlap(*categories)) / 3


class Siblings:
    """Nothing in `ella tiene` reveals its past. From `ella tuvo`, though, `ellos tuvieron` is regular."""

    def __init__(self, pairs: Sequence[Pair], analyser: Analyser, aligner: Aligner) -> None:
        self._pairs, self._analyser, self._aligner = pairs, analyser, aligner
        self._by_source: dict[Words, list[Pair]] = defaultdict(list)
        self._by_target: dict[Words, list[Pair]] = defaultdict(list)
        for pair in pairs:
            self._by_source[pair.source].append(pair)
            self._by_target[pair.target].append(pair)
        self._unlinked: set[Pair] = set()
        self._known_forms = lru_cache(1 << 12)(self._forms)

    def extended(self, pairs: Sequence[Pair], listed: Sequence[Pair]) -> Siblings:
        """The newest come first, so that of two that are equally near, a correction counts.

        No chain leads through the `listed` pairs: they were looked up for the queries, which must not meet.
        """
        siblings = Siblings([*reversed(pairs), *listed[::-1], *self._pairs], self._analyser, self._aligner)
        siblings._unlinked = set(listed)
        return siblings

    def propose(
        self, queries: Sequence[Pair], edit: Callable[[list[Pair]], list[dict[Words, float]]]
    ) -> list[dict[Words, float]]:
        """Edit the nearest known forms instead of the source. The nearer the form, the more it counts.

        One that is the very form asked for is just a candidate, since rows may alter more than they say.
        """
        starts = [
            (index, 0.2 + 0.8 * closeness, Pair(sibling.target, change))
            for index, query in enumerate(queries)
            for closeness, sibling in self.nearest(query)
            if is_reversible(sibling.change + query.change)
            and (
                change := change_between(sibling.change, query.change, self._analyser.features(query.source))
            )
        ]
        proposals: list[dict[Words, float]] = [defaultdict(float) for _ in queries]
        for own, query in zip(proposals, queries, strict=True):
            own |= {sibling.target: 1.0 for closeness, sibling in self.nearest(query) if closeness == 1}
        for (index, weight, _), found in zip(starts, edit([pair for _, _, pair in starts]), strict=True):
            for words, probability in found.items():
                proposals[index][words] += weight * probability
        return proposals

    def features_of(self, query: Pair, candidates: Sequence[Words]) -> FeatureValues:
        """How much of what the known forms did to the source's words each candidate does too."""
        if not (nearest := self.nearest(query)):
            return {}
        known = [self._novelties(query.source, sibling.target) for _, sibling in nearest]
        novelties = (self._novelties(query.source, words) for words in candidates)
        others = {sibling.target for closeness, sibling in nearest if closeness < 1}
        return {
            "like a sibling": [
                max(len(theirs & mine) / (len(theirs) + 1) for theirs in known) for mine in novelties
            ],
            "same as a sibling": [words in others for words in candidates],
        }

    def nearest(self, query: Pair) -> list[tuple[float, Pair]]:
        found = [(_closeness(query.change, pair.change), pair) for pair in self._known_forms(query.source)]
        return sorted(found, key=lambda sibling: -sibling[0])[:MAX_SIBLINGS]

    def _forms(self, source: Words) -> list[Pair]:
        """The source's own rows, and a pair for each sentence to which a chain of rows leads from it."""
        rows = self._by_source.get(source, [])
        changes: dict[Words, dict[str, str]] = {source: {}}
        reached = [source]
        for sentence in reached:
            for other, step in self._steps(sentence) if len(reached) < MAX_LINKED else ():
                if other not in changes:
                    changes[other] = changes[sentence] | dict(step)
                    reached.append(other)
        own, given = self._analyser.features(source), {source, *(row.target for row in rows)}
        held = {tag for tag, probability in own if probability > SURE}
        linked = (
            Pair(source, tuple(tag for tag in change.items() if tag not in held), words)
            for words, change in changes.items()
            if words not in given
        )
        return [*rows, *(pair for pair in linked if pair.change)]

    def _steps(self, sentence: Words) -> Iterator[tuple[Words, Tags]]:
        """The sentences that are one row away, forwards or backwards, with the change that leads there."""
        for row in self._by_source.get(sentence, ()):
            if is_reversible(row.change) and row not in self._unlinked:
                yield row.target, row.change
        for row in self._by_target.get(sentence, ()):
            if is_reversible(row.change) and row not in self._unlinked:
                yield row.source, change_between(row.change, (), self._analyser.features(row.source))

    def _novelties(self, source: Words, target: Words) -> set[str]:
        """The pairs of letters that inflecting brought into the source's words."""
        changed = [f" {new} " for old, new, _ in self._aligner.align(source, target) if old and old != new]
        had = f" {' '.join(source)} "
        return {
            run
            for word in changed
            for start in range(len(word) - 1)
            if (run := word[start : start + 2]) not in had
        }
