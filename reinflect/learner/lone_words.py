"""The learner, with the one-word training rows used inside sentences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.grammar.lexicon import folded
from reinflect.learner.model import Learner, Ranked, Ranking
from reinflect.learner.text.orthography import GLUE


class LoneWord(NamedTuple):
    word: str
    form: str
    row: Example


class LoneWordLearner(Learner):
    """Given `tiene → tuvo`, its own past `Ella tienió maíz` becomes `Ella tuvo maíz`.

    Any more that a query asks, such as the negative, is then asked of that sentence.
    """

    def __init__(
        self, examples: Sequence[Example], seed: int = 0, weights: Mapping[str, np.ndarray] | None = None
    ) -> None:
        super().__init__(examples, seed, weights)
        self._lone: dict[str, list[LoneWord]] = defaultdict(list)
        for row in reversed(examples):  # Of two rows that disagree, the later may be a correction.
            old, new = self._words(row.source), self._words(row.target)
            if len(old) == len(new) == 1:
                self._lone[folded(old[0])].append(LoneWord(folded(old[0]), new[0], row))

    def rank_all(self, queries: Sequence[Query], offered: Sequence[Sequence[str]] = ()) -> Iterator[Ranked]:
        lone = {query: found for query in queries if (found := self._lone_word(query))}
        firsts = super().rank_all([Query(query.source, each.row.change) for query, each in lone.items()])
        mended, rests = {}, {}
        for (query, each), first in zip(lone.items(), firsts, strict=True):
            ranking = self._with_form(query.source, each, first.ranking)
            rest = Change(tuple(tag for tag in query.change if tag not in each.row.change.features))
            if not rest:
                mended[query] = ranking
            elif ranking[0][0] != first.ranking[0][0]:  # Otherwise the row tells the learner nothing new.
                rests[query] = Query(ranking[0][0], rest), ranking[0][1]
        seconds = super().rank_all([rest for rest, _ in rests.values()])
        for (query, (_, share)), second in zip(rests.items(), seconds, strict=True):
            mended[query] = [(text, share * probability) for text, probability in second.ranking]
        for query, ranked in zip(queries, super().rank_all(queries, offered), strict=True):
            if shares := dict(mended.get(query, ())):
                others = ((text, 0.0) for text, _ in ranked.ranking if text not in shares)
                ranked = ranked._replace(ranking=[*shares.items(), *others])
            yield ranked

    def prediction(self, query: Query, ranked: Ranked) -> Prediction:
        found, lone = super().prediction(query, ranked), self._lone_word(query)
        if lone and folded(lone.form) in map(folded, self._words(found.text)):
            return replace(found, grammar=(f"a training row: {lone.row.source} → {lone.row.target}",))
        return found

    def _lone_word(self, query: Query) -> LoneWord | None:
        """The row that makes most of the query's change, unless the whole sentence's answer is known."""
        words = self._words(query.source)
        found = (
            each
            for word in (words if len(words) > 1 else ())
            for each in self._lone.get(folded(word), ())
            if each.row.change.features <= query.change.features
            and not self._is_answered(Query(query.source, each.row.change))
        )
        return None if self._is_answered(query) else max(found, key=lambda e: len(e.row.change), default=None)

    def _is_answered(self, query: Query) -> bool:
        return query in self._targets or query in self._corrections

    def _with_form(self, source: str, lone: LoneWord, ranking: Ranking) -> Ranking:
        """A candidate that changes other words, and not this one, stays as it is."""
        old, found = set(map(folded, self._words(source))), defaultdict[str, float](float)
        for text, probability in ranking:
            new = [word for word in map(folded, self._words(text)) if word == lone.word or word not in old]
            if new == [lone.word] or (new and lone.word not in new):
                word = max(new, key=lambda word: max(ratio(word, lone.word), ratio(word, folded(lone.form))))
                text = self._replaced(text, word, lone.form, source)
            found[text] += probability
        return sorted(found.items(), key=lambda answer: -answer[1])

    def _replaced(self, text: str, word: str, form: str, source: str) -> str:
        words = (
            each if folded(each) != word else form[0].title() + form[1:] if each[0].isupper() else form
            for each in self.orthography.read(text)
        )
        return self.orthography.write(tuple(words), source)

    def _words(self, text: str) -> list[str]:
        return [word for word in self.orthography.read(text) if GLUE not in word]
