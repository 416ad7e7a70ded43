"""A training set in one spelling, and queries brought to that spelling."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.limits import limit_sentence
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.saved import Grammar
from reinflect.corpus.spelling import Spelling, as_typed
from reinflect.corpus.tags import tag_spellings
from reinflect.errors import InputError

log = logging.getLogger(__name__)


class TrainingSet:
    def __init__(self, examples: Sequence[Example], grammar: Grammar | None = None) -> None:
        if not examples:
            raise InputError("there are no training examples")
        self.grammar = grammar or {}
        typed = [
            (as_typed(row.source, row.typed_source), as_typed(row.target, row.typed_target))
            for row in examples
        ]
        self.spelling = Spelling.of(limit_sentence(text) for pair in typed for text in pair)
        self.examples = [
            Example(
                self.spelling.apply(source),
                row.change,
                self.spelling.apply(target),
                row.id,
                typed_source=source,
                typed_target=target,
            )
            for row, (source, target) in zip(examples, typed, strict=True)
        ]
        self.features = frozenset(feature for row in examples for feature in row.change)
        self._respelt = {
            absent: present
            for pair in tag_spellings().items()
            for absent, present in (pair, pair[::-1])
            if absent not in self.features and present in self.features
        }

    def adapt(self, query: Query) -> Query:
        """The query as the training data would write it."""
        tags = dict.fromkeys(self._respelt.get(feature, feature) for feature in query.change)
        typed = limit_sentence(as_typed(query.source, query.typed_source))
        return Query(
            self.spelling.in_case(self.spelling.apply(typed)), Change(tuple(tags)), typed_source=typed
        )

    def written(self, prediction: Prediction) -> Prediction:
        """A system's prediction in the training data's spelling."""
        alternatives = tuple((self.spelling.write(text), p) for text, p in prediction.alternatives)
        return replace(prediction, text=self.spelling.write(prediction.text), alternatives=alternatives)

    def remarks(self, queries: Iterable[Query]) -> list[str]:
        """A line for each feature change that training lacks, with its row count."""
        unseen = Counter(tag for query in queries for tag in query.change if tag not in self.features)
        return [self.remark(tag, rows) for tag, rows in unseen.most_common()]

    def remark(self, tag: str, rows: int) -> str:
        fate = f"is read as {self._respelt[tag]}" if tag in self._respelt else "never occurs in training"
        return f"{tag} ({rows} row{'s' if rows > 1 else ''}) {fate}"

    def adapt_all(self, queries: Sequence[Query], name: str) -> list[Query]:
        """Adapt the queries of the file `name`, and warn of the feature changes that training lacks."""
        for remark in self.remarks(queries):
            log.warning("%s: %s", name, remark)
        return [self.adapt(query) for query in queries]
