"""Every system's answers to one language's rows, resampled together so that any two can be compared."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from reinflect.corpus.io.table import PREDICTED, TARGET, Table
from reinflect.corpus.paradigms import paradigms
from reinflect.corpus.spelling import comparison_form, normalize
from reinflect.errors import InputError
from reinflect.scoring.answers import BASELINE, Answers
from reinflect.scoring.bootstrap import Floats, bootstrap, widened_to_wilson
from reinflect.scoring.effect import Effect
from reinflect.scoring.interval import RESAMPLES, Interval
from reinflect.scoring.row_statistics import row_statistics, scores


class Comparison:
    def __init__(self, answers: Sequence[Answers], resamples: int = RESAMPLES, seed: int = 0) -> None:
        self.answers, self.resamples, self.seed = answers, resamples, seed
        self.language = answers[0].language
        first, *others = (found.table for found in answers if found.permutation is None)
        for other in others:
            _require_same_rows(other, first)
        self.rows = first.examples()
        groups = paradigms(
            [
                replace(r, source=comparison_form(r.source), target=comparison_form(r.target))
                for r in self.rows
            ]
        )
        self.paradigms = len(set(groups))

        originals = [found for found in answers if found.permutation is None and not found.repeat]
        self.shown = {a.system: a.table for a in sorted(originals, key=lambda a: a.system == BASELINE)}
        """Each system's first run on the original text, with the baseline last."""

        runs = _runs(answers)
        # Languages are resampled independently, and alike whichever others are in the report.
        own_seed = zlib.crc32(f"{seed} {self.language}".encode())
        # Repeats share a condition. A model's sampling noise falls on each row apart, so resampling
        # paradigms covers it.
        alphabets, stacks = zip(*(zip(*own, strict=True) for own in runs.values()), strict=True)
        found = dict(
            zip(runs, bootstrap(stacks, scores, groups, resamples, own_seed, alphabets), strict=True)
        )
        self.original = {system: found[system, False] for system in self.shown}
        self._permuted = {system: resampled for (system, permuted), resampled in found.items() if permuted}

    def scores(self, system: str, permuted: bool = False) -> list[Interval]:
        """Accuracy, BLEU and chrF."""
        accuracy, *others = (self._permuted if permuted else self.original)[system].intervals()
        return [widened_to_wilson(accuracy, len(self.rows)), *others]

    @cached_property
    def effects(self) -> list[Effect]:
        """One for each system that was also run on permuted text."""
        return [
            Effect(
                self.language,
                system,
                self.scores(system),
                self.scores(system, permuted=True),
                (resampled - self.original[system]).intervals(),
                self.paradigms,
                len({found.permutation for found in self.answers if found.system == system} - {None}),
            )
            for system, resampled in self._permuted.items()
        ]


def compare(answers: Sequence[Answers], resamples: int = RESAMPLES, seed: int = 0) -> list[Comparison]:
    """One comparison a language."""
    by_language = defaultdict(list)
    for found in answers:
        by_language[found.language].append(found)
    return [Comparison(found, resamples, seed) for found in by_language.values()]


def _runs(answers: Sequence[Answers]) -> dict[tuple[str, bool], list[tuple[int, Floats]]]:
    """Each run's alphabet and row statistics, by system and whether permuted."""
    targets = [text for found in answers for text in found.table.filled(TARGET)]
    predicted = [text for found in answers for text in found.table.column(PREDICTED)]
    runs = defaultdict(list)
    for found, counts in zip(
        answers, np.split(row_statistics(targets, predicted), len(answers)), strict=True
    ):
        runs[found.system, found.permutation is not None].append((found.permutation or 0, counts))
    return runs


def _require_same_rows(table: Table, other: Table) -> None:
    table.require_rows_of(other)
    for line, mine, theirs in zip(table.lines, table.filled(TARGET), other.filled(TARGET), strict=True):
        if mine != theirs and comparison_form(normalize(mine)) != comparison_form(normalize(theirs)):
            raise InputError(f"{table.name}, line {line}: not the same {TARGET} as in {other.name}")
