"""Propose answers from the training pairs, then rank them by the support that they have."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.learner.word_edits import replay
from reinflect.progress import track

NEIGHBOURS = 25


class Learner:
    def __init__(self, examples: Sequence[Example], seed: int = 0) -> None:
        self._examples = examples

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        return [self.predict(query) for query in track(queries, "Predicting", len(queries))]

    def predict(self, query: Query, offered: Sequence[str] = ()) -> Prediction:
        """The best answer among the learner's own and those `offered` by other systems."""
        support = self._propose(query)
        for text in offered:
            support[text] += 1
        total = sum(support.values())
        (text, best), *others = support.most_common(5)
        return Prediction(text, best / total, tuple((other, share / total) for other, share in others))

    def _propose(self, query: Query, chain: bool = True) -> Counter[str]:
        def closeness(row: Example) -> float:
            shared = len(row.change.features & query.change.features)
            overlap = shared / len(row.change.features | query.change.features)
            return float(overlap**6 * (fuzz.ratio(row.source, query.source) / 100) ** 3)

        support: Counter[str] = Counter({query.source: 1e-9})
        for row in sorted(self._examples, key=closeness, reverse=True)[:NEIGHBOURS]:
            for text in filter(None, replay(row, query.source)):
                missing = Change(tuple(tag for tag in query.change if tag not in row.change.features))
                if chain and missing and len(missing) < len(query.change):
                    text = self._propose(Query(text, missing), chain=False).most_common(1)[0][0]
                support[text] += closeness(row)  # type: ignore[assignment]
        return support
