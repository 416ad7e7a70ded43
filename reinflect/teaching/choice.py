"""Choose which of one sentence's rows to put to a speaker."""

from collections.abc import Sequence

from reinflect.corpus.example import Query
from reinflect.corpus.prediction import Prediction

MAX_CANDIDATES = 100
"""Only so many of the most doubtful rows are weighed against each other, which keeps the work linear."""
CARRY_OVER = 0.6
"""The chance that an answer puts right another row that is as like it as can be."""

_Traits = tuple[frozenset[str], frozenset[str]]


def choose(queries: Sequence[Query], predictions: Sequence[Prediction], count: int) -> list[int]:
    """The places of the `count` rows whose answers are expected to put most rows right.

    An answer settles its own row, and helps those that ask for like changes and are predicted to take like
    forms. For `Ella tiene maíz`, the past `tuvo` also gives `no tuvo` and `tuvieron`; with it chosen, those
    two are worth little, and the second question goes to the future, `tendrá`.
    """
    doubt = list(map(useful_doubt, predictions))
    by_doubt = sorted(range(len(queries)), key=lambda index: -doubt[index])
    traits = {index: _traits(queries[index], predictions[index].text) for index in by_doubt[:MAX_CANDIDATES]}
    helps = {
        one: {other: 1.0 if one == other else _help(traits[one], traits[other]) for other in traits}
        for one in traits
    }
    chosen: list[int] = []
    while helps and len(chosen) < count:
        best = max(helps, key=lambda one: sum(share * doubt[other] for other, share in helps[one].items()))
        chosen.append(best)
        for other, share in helps.pop(best).items():
            doubt[other] *= 1 - share
    return (chosen + by_doubt[MAX_CANDIDATES:])[:count]


def useful_doubt(prediction: Prediction) -> float:
    """Greatest at a confidence of a third.

    A row of which the learner can make nothing is often an oddity, from which it learns nothing either.
    """
    confidence = prediction.confidence or 0
    return (1 - confidence) * confidence**0.5


def _traits(query: Query, target: str) -> _Traits:
    """The feature changes, and the runs of three characters that the target has and the source lacks."""
    before, after = (f" {text.lower()} " for text in (query.source, target))
    runs = (after[start : start + 3] for start in range(len(after) - 2))
    return query.change.features, frozenset(run for run in runs if run not in before)


def _help(known: _Traits, wanted: _Traits) -> float:
    shares = [
        len(mine & theirs) / (len(mine | theirs) or 1) for mine, theirs in zip(known, wanted, strict=True)
    ]
    return CARRY_OVER * sum(shares) / len(shares)
