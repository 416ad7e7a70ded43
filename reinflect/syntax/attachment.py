"""UAS and LAS as the CoNLL 2018 shared task defines them, and a paired bootstrap between two parses."""

from collections.abc import Sequence
from dataclasses import dataclass

from reinflect.errors import InputError
from reinflect.scoring.interval import MIN_GROUPS
from reinflect.syntax.sentence import Sentence
lazy from reinflect.scoring.bootstrap import bootstrap


@dataclass(frozen=True)
class AttachmentScores:
    sentences: int
    uas: float | None
    """None, like `las`, if no sentence has a gold parse."""
    las: float | None
    malformed: int


@dataclass(frozen=True)
class Difference:
    """One parse's score minus another's, with its 95% interval."""

    metric: str
    difference: float
    low: float
    high: float
    wins: float | None
    """The percentage of resamples in which it is ahead. None if there are too few sentences to say."""


def attachment_scores(gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> AttachmentScores:
    malformed = sum(sentence.fault is not None for sentence in parsed)
    if not (counts := _counts(gold, parsed)):
        return AttachmentScores(len(parsed), None, None, malformed)
    attached, labelled, words = map(sum, zip(*counts, strict=True))
    return AttachmentScores(len(parsed), 100 * attached / words, 100 * labelled / words, malformed)


def differences(
    gold: Sequence[Sentence], parsed: Sequence[Sentence], other: Sequence[Sentence], seed: int
) -> list[Difference]:
    """Resample whole sentences, the same ones for both parses."""
    counts = _counts(gold, parsed), _counts(gold, other)
    ours, theirs = bootstrap(
        counts, lambda totals: 100 * totals[:, :2] / totals[:, 2:], range(len(counts[0])), seed=seed
    )
    gap = ours - theirs
    wins = 100 * ((gap.values + gap.deviations).round(9) > 0).mean(axis=0)
    return [
        Difference(metric, *interval, share if gap.groups >= MIN_GROUPS else None)
        for metric, interval, share in zip(("UAS", "LAS"), gap.intervals(), wins.tolist(), strict=True)
    ]


def require_comparable(gold: Sequence[Sentence], other: Sequence[Sentence], name: str) -> None:
    if not any(sentence.arcs for sentence in gold):
        raise InputError(f"{name} cannot be compared: the input has no gold parses")
    if [sentence.words for sentence in gold] != [sentence.words for sentence in other]:
        raise InputError(
            f"{name} holds other sentences; make it with the same input, --split, --seed and --projective"
        )


def _counts(gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> list[tuple[int, int, int]]:
    """For each sentence with a gold parse: right heads, right heads with right relations, and words."""
    counts = []
    for truth, guess in zip(gold, parsed, strict=True):
        if truth.arcs:
            pairs = zip(truth.arcs, guess.arcs, strict=True) if guess.arcs else ()
            attached = [
                _universal(a.relation) == _universal(b.relation) for a, b in pairs if a.head == b.head
            ]
            counts.append((len(attached), sum(attached), len(truth.arcs)))
    return counts


def _universal(relation: str) -> str:
    return relation.partition(":")[0].lower()
