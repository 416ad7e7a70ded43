"""A training set in one spelling, and queries brought to that spelling."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.limits import limit_sentence
from reinflect.corpus.spelling import Spelling
from reinflect.corpus.tags import tag_spellings
from reinflect.errors import InputError

log = logging.getLogger(__name__)


class TrainingSet:
    def __init__(self, examples: Sequence[Example]) -> None:
        if not examples:
            raise InputError("there are no training examples")
        self.spelling = Spelling.of(
            limit_sentence(text) for row in examples for text in (row.source, row.target)
        )
        self.examples = [
            replace(row, source=self.spelling.apply(row.source), target=self.spelling.apply(row.target))
            for row in examples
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
        return Query(self.spelling.apply(limit_sentence(query.source)), Change(tuple(tags)))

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
