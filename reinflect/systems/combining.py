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

    power: float = 3
    """A candidate with v votes has its odds multiplied by this power of 1 + v."""
    floor: float = 0.003
    """A candidate with a vote first gets this share of the chance that all are wrong. So where the learner
    knows nothing, the votes decide."""
    doubt: float = 2.5
    """The power for the odds that all are wrong, with all the votes. It moves only confidences."""

    def weigh(self, ranking: "Ranking", votes: Sequence[str]) -> "Ranking":
        """The chances after the votes.

        The learner gives `Yo sabo` 0.3 and `Yo sé` 0.1, which leaves 0.6 for neither. One vote for `Yo sé`
        makes its weight 0.81, so it wins. With 0.6 * 5.66 for neither, its chance is 0.18.
        """
        if not votes:
            return ranking
        counts, none = Counter(votes), max(0, 1 - sum(p for _, p in ranking))
        weights = {
            text: (p + self.floor * none) * (1 + counts[text]) ** self.power if counts[text] else p
            for text, p in ranking
        }
        total = sum(weights.values()) + none * (1 + len(votes)) ** self.doubt
        return sorted(((text, weight / total) for text, weight in weights.items()), key=lambda pair: -pair[1])


class Combiner:
    def __init__(self, training: TrainingSet, seed: int) -> None:
        self.learner = offline.learner(training.examples, seed, training.grammar)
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
