"""Notice a query that makes no sense. The reranker cannot: it was fitted on queries that do."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.ngrams import Ngrams
from reinflect.learner.text.orthography import GLUE
from reinflect.learner.text.pairs import Pair, Tag, kind_of

DOUBTED = 0.15
"""What each doubt leaves of the confidence."""
UNSEEN_TAG = 0.02
MIN_ODDS = -9.0
"""In nats: how much less likely a source's letters may be as the language than as random letters.
It doubts one real source in 200, and 97% of sentences of random words."""
MIN_LETTERS = 500
"""With fewer in its vocabulary, training says too little of what the language looks like."""
HELD = 0.95
"""A source has a value if the classifier gives it this probability."""


class Doubts:
    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon, analyser: Analyser) -> None:
        self._analyser = analyser
        self._parts = {part for pair in pairs for tag in pair.change for part in _parts(tag)}
        self._repeated = {category for pair in pairs for category in _repeated(pair)}
        self._letters, self._spelling = Counter("".join(lexicon.spread)), Ngrams(lexicon.spread, 3)

    def of(self, query: Pair) -> Iterator[tuple[str, float]]:
        """Each reason, with what it leaves of the confidence."""
        if self._is_foreign([word for word in query.source if GLUE not in word] or list(query.source)):
            yield "The source is not spelt like the training sentences.", DOUBTED
        for category in _repeated(query):
            if category not in self._repeated:
                yield f"The change asks for two values of {category}.", DOUBTED
        held = dict(self._analyser.features(query.source))
        for tag in query.change:
            if not self._parts.issuperset(_parts(tag)):
                yield f"No training row has {_written(tag)}.", UNSEEN_TAG
            elif held.get(tag, 0) > HELD:
                yield f"The source seems to have {_written(tag)} already.", DOUBTED

    def _is_foreign(self, words: Sequence[str]) -> bool:
        letters = [letter for word in words for letter in word if letter.isalpha()]
        if 2 * sum(letter not in self._letters for letter in letters) > len(letters) >= 3:
            return True
        at_random = -sum(len(word) + 1 for word in words) * math.log(len(self._letters) + 1)
        odds = sum(map(self._spelling.log_probability, words)) - at_random
        return self._letters.total() >= MIN_LETTERS and odds < MIN_ODDS


def _parts(tag: Tag) -> tuple[str, Tag]:
    """`A[B]:1` is understood if training has `A[B]`, and `1` in any role of `A`."""
    category, value = tag
    return category, (kind_of(category), value)


def _repeated(pair: Pair) -> list[str]:
    return [
        name for name, count in Counter(category for category, _ in pair.change).items() if name and count > 1
    ]


def _written(tag: Tag) -> str:
    return ":".join(filter(None, tag))
