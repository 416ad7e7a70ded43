"""The learner with a grammar: what the user's tables say is weighed with its own candidates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.saved import Grammar
from reinflect.corpus.spelling import Spelling
from reinflect.grammar.conditions import values_of
from reinflect.grammar.lexicon import Index, entries
from reinflect.grammar.sketch import Sketch, cased
from reinflect.grammar.tables import respelt
from reinflect.learner.analysis.listed_forms import TaggedForms, of_this_language
from reinflect.learner.analysis.listed_words import ListedWords, Match
from reinflect.learner.lone_words import LoneWordLearner
from reinflect.learner.model import Learner, Ranked, Ranking
from reinflect.learner.principal_parts import PrincipalParts

SAMPLE_ROWS = 0.25
"""A lexicon that would more than double the training rows adds only this share, which bounds the time."""
STRAY = 0.01
"""What is left to a candidate that alters some other word than the listed one, in a new way."""
CITED, NEGLIGIBLE = 0.1, 1e-4


class StandIn(NamedTuple):
    """A query with a training word in place of one that only the lexicon knows."""

    query: Query
    match: Match
    replaced: str


class InformedLearner(LoneWordLearner):
    def __init__(
        self,
        examples: Sequence[Example],
        seed: int,
        weights: Mapping[str, np.ndarray] | None,
        grammar: Grammar,
    ) -> None:
        self._spelling = Spelling.of(text for row in examples for text in (row.source, row.target))
        grammar = respelt(grammar, self._spelling.apply)
        listed = of_this_language(entries(grammar), examples)
        self._given, self._answers = {row.query for row in examples}, list[Example]()
        self._tagged = TaggedForms(examples, index := Index(listed))
        lengths = [len(form.split()) for entry in listed for form in entry.forms.values()]
        self._lists_sources = fmean(len(row.source.split()) for row in examples) < fmean(lengths or [1]) + 0.5
        """Whether a listed form is a whole source, not just one of its words."""
        rows = (row for entry in listed for row in self._tagged.rows(entry) if row.query not in self._given)
        added = list(islice(rows, len(examples) + 1)) if self._lists_sources else []
        if len(added) > len(examples):
            del added[int(SAMPLE_ROWS * len(examples)) :]
        super().__init__([*examples, *added], seed, weights)
        if added:
            self._lone.clear()  # Whole forms are listed, so a word alone is another cell, not a part of one.
        self._listed = ListedWords(index, examples, self.orthography)
        self._parts = PrincipalParts(self._listed, examples, self.features)
        self._sketch = Sketch(grammar, examples)
        self._grounds: dict[tuple[Query, str], list[str]] = defaultdict(list)
        """The entries and rules behind the answers that were last ranked."""

    def with_answers(self, examples: Sequence[Example]) -> Learner:
        taught = super().with_answers(examples)
        assert isinstance(taught, InformedLearner)
        taught._answers = list(examples)
        return taught

    def rank_all(self, queries: Sequence[Query], offered: Sequence[Sequence[str]] = ()) -> Iterator[Ranked]:
        self._grounds = defaultdict(list)
        answered = self._given | {row.query for row in self._answers}
        known = [row for source in dict.fromkeys(q.source for q in queries) for row in self._siblings(source)]
        taught = self._knowing(self._answers, [row for row in known if row.query not in answered])

        def rank(some: Sequence[Query], offered: Sequence[Sequence[str]] = ()) -> Iterator[Ranked]:
            asked = [query if query in answered else self._learners_part(query) for query in some]
            for query, ranked in zip(some, LoneWordLearner.rank_all(taught, asked, offered), strict=True):
                if query not in answered:
                    ranking = self._with_affixes(query, self._with_rules(query, ranked))
                    ranked = ranked._replace(ranking=ranking)
                yield ranked

        stand_ins = [None if query in answered else self._stand_in(query) for query in queries]
        theirs = rank([each.query for each in stand_ins if each])
        for query, stand_in, ranked in zip(queries, stand_ins, rank(queries, offered), strict=True):
            if query not in answered:
                other = (stand_in, next(theirs).ranking) if stand_in else None
                ranked = ranked._replace(ranking=self._with_lexicon(query, ranked.ranking, other))
            yield ranked

    def prediction(self, query: Query, ranked: Ranked) -> Prediction:
        found = super().prediction(query, ranked)
        grounds = [*found.grammar, *self._grounds[query, found.text]]
        return replace(found, grammar=tuple(dict.fromkeys(grounds)))

    def _learners_part(self, query: Query) -> Query:
        """Where the affix tables will finish its answer, it is spared the tags that only they know."""
        if self._sketch.covers(query.change):
            return query
        tags = (t for t in query.change if t in self._tagged.known or not self._sketch.covers(Change((t,))))
        return replace(query, change=Change(tuple(tags)))

    def _siblings(self, source: str, strays: bool = False) -> Iterator[Example]:
        if self._lists_sources and (match := self._listed.match(source)):
            features = [":".join(tag) for tag, probability in self.features(source) if probability > 0.5]
            yield from self._tagged.rows_from(source, features, match.entry, strays)

    def _stand_in(self, query: Query) -> StandIn | None:
        """The learner makes the rest of a sentence better around a word that it knows."""
        match = None if self._lists_sources else self._listed.match(query.source)
        if match and not self._listed.spread[match.word] and (known := self._parts.stand_in(match, query)):
            source = self._replaced(query.source, match.word, known.word, query.source)
            return StandIn(Query(self._spelling.in_case(source), query.change), known, match.word)
        return None

    def _with_rules(self, query: Query, ranked: Ranked) -> Ranking:
        """A candidate that the sound rules mend hands its probability on."""
        believed = (":".join(tag) for tag, probability in ranked.beliefs if tag[1] and probability > 0.5)
        values = values_of([*believed, *query.change])
        found = dict.fromkeys((text for text, _ in ranked.ranking), 0.0)
        for text, probability in ranked.ranking:
            mended, rules = self._sketch.mend(query.source, text, values)
            mended = self._spelling.in_case(mended)
            found[mended] = found.get(mended, 0) + probability
            self._grounds[query, mended] += map(str, rules)
        return _mixed(list(found.items()), [])

    def _with_affixes(self, query: Query, ranking: Ranking) -> Ranking:
        """Where the tables are silent on part of the change, they start from the learner's answer."""
        is_covered = self._sketch.covers(query.change)
        start = query.source if is_covered else ranking[0][0]
        trust, stated = self._sketch.trust(query.change), []
        for built in self._sketch.inflect(start, query.change, is_covered):
            text = self._spelling.in_case(cased(built.text, start))
            stated.append((text, trust * built.probability))
            self._grounds[query, text] += map(str, built.grounds)
        return _mixed(ranking, stated)

    def _with_lexicon(self, query: Query, ranking: Ranking, other: tuple[StandIn, Ranking] | None) -> Ranking:
        """The lexicon gives the word, and the learner's candidates give the rest of the sentence."""
        if not (match := self._listed.match(query.source, ranking)):
            return ranking
        for row in self._siblings(query.source, strays=True):
            if set(row.change) == set(query.change):  # It may be a slip, so it answers for its own cell only.
                self._grounds[query, row.target].append(f"{match.entry.where}: {match.entry}")
                return _mixed(ranking, [(row.target, 1)])
        if any(self._siblings(query.source)):  # The learner has had these forms, and does better alone.
            self._grounds[query, ranking[0][0]].append(f"{match.entry.where}: {match.entry}")
            return ranking
        hosts = list(self._hosts(query, match, ranking))
        if other and (stand_in := other[0]).replaced == match.word:
            hosts += self._hosts(stand_in.query, stand_in.match, other[1])
        total, mended = sum(weight for _, _, weight in hosts), []
        for form, probability, heading in self._parts.propose(match, query):
            for text, word, weight in hosts:
                text = self._spelling.in_case(self._replaced(text, word, form, query.source))
                mended.append((text, probability * weight / total))
                if probability >= CITED:
                    cell = f"{heading} = {match.entry.forms[heading]}"
                    self._grounds[query, text].append(f"{match.entry.where}: {cell}")
        return _mixed(ranking, mended)

    def _hosts(self, query: Query, match: Match, ranking: Ranking) -> Iterator[tuple[str, str, float]]:
        """Each candidate, its form of the matched word, and its weight as a frame for another form."""
        listed = self._listed
        for text, probability in ranking:
            if probability and (word := listed.counterpart(match, query.source, text)):
                rest = set(listed.words(text)) - {word}
                if match.word not in rest:
                    is_known = all(listed.spread[new] for new in rest.difference(listed.words(query.source)))
                    yield text, word, probability * (1 if is_known else STRAY)


def _mixed(ranking: Ranking, stated: Ranking) -> Ranking:
    """The learner's candidates share what probability the grammar's leave."""
    left = max(0, 1 - sum(probability for _, probability in stated))
    found = {text: probability * left for text, probability in ranking}
    for text, probability in stated:
        if probability > NEGLIGIBLE:
            found[text] = found.get(text, 0) + probability
    return sorted(found.items(), key=lambda answer: -answer[1])
