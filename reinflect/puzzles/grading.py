"""Score answers to puzzles, where a question may have several right ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from reinflect.corpus.spelling import comparison_form
from reinflect.errors import InputError
from reinflect.puzzles.puzzle import Item, alternatives
from reinflect.scoring import sacre

_BARE_CHOICE = re.compile(r"(?<!\S)\w+(?:/\w+)+(?=[\s.,?!]|$)(?![^()]*\))")


@dataclass(frozen=True)
class Answer:
    file: str
    repeat: int
    item: Item
    text: str | None
    """None if the reply marked no answer."""

    @property
    def right(self) -> bool:
        """Every reading must be right: `he/she sings` can be, but a guess of `(cat/dog)` is not."""
        return bool(self.text) and set(self.readings) <= set(self.references)

    @property
    def references(self) -> list[str]:
        return list(map(_comparable, self.item.answers))

    @property
    def readings(self) -> list[str]:
        text = self.text or ""
        if _comparable(text) not in self.references:
            try:
                return list(map(_comparable, alternatives(_BARE_CHOICE.sub(r"(\g<0>)", text))))
            except InputError:
                pass  # Too many readings to list are too many to be right.
        return [_comparable(text)]


@dataclass(frozen=True)
class PuzzleScores:
    """Means over the repeats. The scores are None if no question came with its answer."""

    rows: int
    accuracy: float | None
    bleu: float | None
    chrf: float | None


def grade(answers: Sequence[Answer]) -> PuzzleScores:
    repeats = sorted({answer.repeat for answer in answers})
    scored = [answer for answer in answers if answer.item.answer]
    if not scored:
        return PuzzleScores(len(answers) // len(repeats), None, None, None)
    runs = [_scores([answer for answer in scored if answer.repeat == repeat]) for repeat in repeats]
    return PuzzleScores(len(scored) // len(repeats), *map(fmean, zip(*runs, strict=True)))


def _scores(answers: Sequence[Answer]) -> tuple[float, float, float]:
    hypotheses = [answer.readings[0] for answer in answers]
    references = [answer.references for answer in answers]
    return (
        100 * fmean(answer.right for answer in answers),
        sacre.corpus_score("bleu", hypotheses, references),
        sacre.corpus_score("chrf", hypotheses, references),
    )


def _comparable(text: str) -> str:
    """One file has `he` and `He`, both apostrophes, and full stops on only some sentences."""
    return comparison_form(text).lower().rstrip(".?! ")
