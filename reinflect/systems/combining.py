"""Choose among the learner's candidates and other systems' answers, by their chances and their votes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reinflect.corpus.example import Query
from reinflect.corpus.limits import fits
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.progress import track
from reinflect.prompting.replies import restore
from reinflect.systems import offline

if TYPE_CHECKING:
    from reinflect.learner.model import Ranked, Ranking


@dataclass(frozen=True)
class Rule:
    """The same for every language. The defaults were chosen while looking at the official dev sets."""

    root: float = 3
    """A vote adds this root of a candidate's chance: the ranker is too hard on what it did not expect."""
    vote: float = 1
    doubt: float = 0.5
    """What each vote adds to the odds that every candidate is wrong. It moves no choice, only confidences."""

    def weigh(self, ranking: "Ranking", votes: Sequence[str]) -> "Ranking":
        """The chances after the votes. Votes that disagree count for less.

        The learner gives `Yo sabo` 0.3 and `Yo sé` 0.064, which leaves 0.636 for neither. One vote for
        `Yo sé` adds the cube root of 0.064, so it wins with 0.464 against 0.3. With 0.636 * 1.5 for
        neither, its chance is 0.27.
        """
        if not votes:
            return ranking
        support = {text: self.vote * count**2 / len(votes) for text, count in Counter(votes).items()}
        weights = {text: p + support.get(text, 0) * p ** (1 / self.root) for text, p in ranking}
        none = max(0, 1 - sum(p for _, p in ranking)) * (1 + self.doubt * len(votes))
        total = sum(weights.values()) + none
        return sorted(((text, weight / total) for text, weight in weights.items()), key=lambda pair: -pair[1])


class Combiner:
    def __init__(self, training: TrainingSet, seed: int) -> None:
        self.learner = offline.learner(training.examples, seed)
        self._spelling = training.spelling
        self._answered = {row.query for row in training.examples}

    def is_open(self, query: Query) -> bool:
        """False if a training row answers it, which no vote overrules."""
        return query not in self._answered

    def predict_all(self, queries: Sequence[Query], answers: Sequence[Iterable[str]]) -> list[Prediction]:
        """`answers` holds, for each query, what the other systems said."""
        polls = track(self.polls(queries, answers), "Combining", len(queries))
        return [
            self.learner.prediction(query, ranked._replace(ranking=Rule().weigh(ranked.ranking, votes)))
            for (ranked, votes), query in zip(polls, queries, strict=True)
        ]

    def polls(
        self, queries: Sequence[Query], answers: Sequence[Iterable[str]]
    ) -> Iterator[tuple["Ranked", list[str]]]:
        """For each query, the learner's ranking of its own candidates and the votes, and those votes."""
        votes = [self._votes(query, texts) for query, texts in zip(queries, answers, strict=True)]
        return zip(self.learner.rank_all(queries, votes), votes, strict=True)

    def _votes(self, query: Query, answers: Iterable[str]) -> list[str]:
        """The answers as the learner would write them. The source is what a system says when it has none."""
        if not self.is_open(query):
            return []
        read, write = self.learner.orthography.read, self.learner.orthography.write
        restored = (
            restore(self._spelling.apply(text), query.source, self._spelling)
            for text in filter(fits, answers)
        )
        written = (write(read(text), query.source) for text in restored)
        return [text for text in written if text not in ("", query.source)]
