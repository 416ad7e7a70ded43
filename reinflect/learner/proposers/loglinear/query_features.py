"""What is true of a whole query, and is crossed with the contexts of each decision."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from reinflect.learner.analysis.classifier import Beliefs
from reinflect.learner.text.numbering import Ints, Numbering
from reinflect.learner.text.pairs import UNNAMED, Pair, Tags, value_parts

TIERS = PLAIN, WITH_CHANGE, WITH_FEATURES, WITH_ALL, WITH_LETTERS = range(5)
"""How many query features a context is crossed with."""

# Features that are less direct than a requested tag start weaker.
PART, FORMER, INFERRED, COMBINATION, NEIGHBOUR = 0.5, 0.5, 0.5, 0.5, 0.7

USUAL = 0.15
"""Categories that change in a smaller share of the pairs also pool their values, as oblique cases can."""

_Strengths = dict[tuple[Hashable, Hashable], float]
"""By family and query feature. A family's query features are alternatives, as the values of a category do."""


Bundle = list[tuple[int, float]]
"""Query features by number, in order, with their strengths."""


class QueryFeatures:
    """Numbers the query features. Number 0 is true of everything, so that a context also counts by itself."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        changes = Counter(category for pair in pairs for category, _ in pair.change)
        self._usual = {category for category, count in changes.items() if count >= USUAL * len(pairs)}
        self._numbers = Numbering({(None, None): 0})
        self.learning = True

    def families(self) -> Ints:
        numbers = Numbering()
        return np.array([numbers[feature[0]] for feature in self._numbers if isinstance(feature, tuple)])

    def of_query(self, change: Tags, own: Beliefs, common_words: list[str]) -> list[Bundle]:
        """A bundle for each tier but the last."""
        changed = {category for category, _ in change}
        asked: _Strengths = {("change", frozenset(change)): 1.0}
        for category, value in change:
            asked[("set", category or value), value] = 1.0
            if category:
                asked[("changed", category), None] = 1.0
            for part in value_parts(value):
                asked[("set part", category), part] = PART
            if category and category not in self._usual:
                asked["rare", None] = asked["rare value", value] = 1.0
                asked |= {("rare part", part): PART for part in value_parts(value)}
        asked |= {
            (("was", c), value): FORMER * probability for (c, value), probability in own if c in changed
        }
        target = [(tag, 1.0) for tag in change] + [
            (tag, INFERRED * probability)
            for tag, probability in own
            if tag[0] not in changed and tag[1] != UNNAMED
        ]
        features = dict(asked)
        for (category, value), probability in target:
            features[("is", category or value), value] = probability
            for part in value_parts(value):
                feature = ("is part", category), part
                features[feature] = min(PART, features.get(feature, 0) + PART * probability)
        everything = features | {("word", word): NEIGHBOUR for word in common_words}
        for two in combinations([tag for tag, probability in target if probability > 0.6], 2):
            everything[frozenset(category or value for category, value in two), frozenset(two)] = COMBINATION
        return [
            self._bundle(strengths_by_feature) for strengths_by_feature in ({}, asked, features, everything)
        ]

    def of_word(self, word: str) -> Bundle:
        """Its letters, on which vowel and nasal harmony depend."""
        return self._bundle({("letter", letter): NEIGHBOUR for letter in word})

    def _bundle(self, strengths_by_feature: _Strengths) -> Bundle:
        found = sorted(
            (self._numbers[f], s)
            for f, s in strengths_by_feature.items()
            if self.learning or f in self._numbers
        )
        return [(0, 1.0), *found]


def pooled(bundles: Sequence[Bundle]) -> sparse.csr_array:
    """A row a bundle, and a column a query feature."""
    cells = np.array([cell for bundle in bundles for cell in bundle]).reshape(-1, 2)
    ends = np.cumsum([0, *map(len, bundles)], dtype=np.int32)
    shape = len(bundles), int(cells[:, 0].max(initial=0)) + 1
    return sparse.csr_array((cells[:, 1].astype(np.float32), cells[:, 0].astype(np.int32), ends), shape)
