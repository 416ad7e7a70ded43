"""Use the known forms of the query's own sentence, so that an irregular stem carries over."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.analysis.derivation import change_between, is_reversible
from reinflect.learner.reranker.features import FeatureValues
from reinflect.learner.text.alignment import Aligner
from reinflect.learner.text.pairs import Pair, Tags, Words, overlap

MAX_SIBLINGS = 2


def _closeness(one: Tags, other: Tags) -> float:
    """Two persons of one tense are closer than two forms that have no category in common."""
    categories = ([(category, "") for category, _ in change] for change in (one, other))
    return (2 * overlap(one, other) + overlap(*categories)) / 3


class Siblings:
    """Nothing in `ella tiene` reveals its past. From `ella tuvo`, though, `ellos tuvieron` is regular."""

    def __init__(self, pairs: Sequence[Pair], analyser: Analyser, aligner: Aligner) -> None:
        self._pairs, self._analyser, self._aligner = pairs, analyser, aligner
        self._by_source: dict[Words, list[Pair]] = defaultdict(list)
        for pair in pairs:
            self._by_source[pair.source].append(pair)

    def extended(self, pairs: Sequence[Pair]) -> "Siblings":
        """The newest come first, so that of two that are equally near, a correction counts."""
        return Siblings([*reversed(pairs), *self._pairs], self._analyser, self._aligner)

    def propose(
        self, queries: Sequence[Pair], edit: Callable[[list[Pair]], list[dict[Words, float]]]
    ) -> list[dict[Words, float]]:
        """Edit the nearest known forms instead of the source. The nearer the form, the more it counts."""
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
        return {
            "like a sibling": [
                max(len(theirs & mine) / (len(theirs) + 1) for theirs in known) for mine in novelties
            ],
            "same as a sibling": [
                any(words == sibling.target for _, sibling in nearest) for words in candidates
            ],
        }

    def nearest(self, query: Pair) -> list[tuple[float, Pair]]:
        found = [
            (_closeness(query.change, pair.change), pair) for pair in self._by_source.get(query.source, ())
        ]
        return sorted(found, key=lambda sibling: -sibling[0])[:MAX_SIBLINGS]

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
