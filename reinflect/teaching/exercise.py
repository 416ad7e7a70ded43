"""Gather exercises from tables, in which a speaker's answer wins over any prediction."""

import hashlib
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from reinflect.corpus.example import Change, Query
from reinflect.corpus.io.table import PREDICTED, TARGET, Table
from reinflect.corpus.spelling import Spelling, comparison_form, normalize
from reinflect.corpus.tags import TagNames, tag_spellings
from reinflect.errors import InputError
from reinflect.teaching.gaps import Gaps, find_gaps

TRANSFORM, FILL = KINDS = ("transform", "fill")
_NOT_TEXT = re.compile("[\x00-\x1f\ufffe\uffff]")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exercise:
    id: str
    """Depends on the source and the change alone, so a corrected answer is still the same exercise."""
    source: str
    instruction: str
    targets: tuple[str, ...]
    """All are right; the first is the one to show."""
    gaps: Gaps | None
    checked: bool


@dataclass(frozen=True)
class Lesson:
    """What every format is made from."""

    title: str
    language: str
    """That of the instructions."""
    sections: dict[str, list[Exercise]]
    """By kind; none is empty."""

    @property
    def exercises(self) -> list[Exercise]:
        return list({item.id: item for section in self.sections.values() for item in section}.values())


def gather(tables: Sequence[Table], names: TagNames, unchecked: bool) -> list[Exercise]:
    """One exercise for each source and change, in order of first appearance.

    The last table to answer or decline a row decides it. Several answers within that table are all right.
    """
    queries: dict[str, Query] = {}
    answers: dict[str, list[str]] = {}
    predictions: dict[str, str] = {}
    for table in tables:
        own: dict[str, list[str]] = {}
        for query, target, declined, predicted in _rows(table):
            queries.setdefault(id := _identity(query), query)
            if declined or target:
                own.setdefault(id, []).extend([] if declined else [target])
            elif predicted:
                predictions[id] = predicted
        answers |= own
    guesses = {id: [text] for id, text in predictions.items() if id not in answers}
    if left_out := len(queries) - len(answers) - len(guesses) * unchecked:
        hint = "; --unchecked exports their predictions, marked" if guesses and not unchecked else ""
        log.warning("left out %d of %d rows, which have no %s%s", left_out, len(queries), TARGET, hint)
    targets = {id: texts for id, texts in (answers | (guesses if unchecked else {})).items() if texts}
    if not targets:
        raise InputError(f"{', '.join(table.name for table in tables)}: no row has a {TARGET} to export")

    spelling = Spelling.of(text for id, texts in targets.items() for text in (queries[id].source, *texts))
    describe = cache(names.describe)
    exercises = []
    for id in filter(targets.__contains__, queries):
        source, *texts = (
            _NOT_TEXT.sub("", spelling.apply(text)) for text in (queries[id].source, *targets[id])
        )
        right, instruction = tuple(dict.fromkeys(texts)), _NOT_TEXT.sub("", describe(queries[id].change))
        exercises.append(Exercise(id, source, instruction, right, find_gaps(source, right), id in answers))
    if unnamed := sorted(t for t in {t for id in targets for t in queries[id].change} if not names.name(t)):
        shown = ", ".join(unnamed[:8]) + (", …" if len(unnamed) > 8 else "")
        log.warning("these tags are shown as written; name them with --tag-names: %s", shown)
    return exercises


def _rows(table: Table) -> Iterator[tuple[Query, str, bool, str]]:
    if PREDICTED not in table.columns:
        table.column(TARGET)  # Refuses a table that has neither.
    rows = zip(table.queries(), table.records(), table.declined(), strict=True)
    return (
        (query, normalize(row.get(TARGET, "")), no, normalize(row.get(PREDICTED, "")))
        for query, row, no in rows
    )


def _identity(query: Query) -> str:
    return hashlib.sha256(f"{comparison_form(query.source)}\t{_usual(query.change)}".encode()).hexdigest()[
        :20
    ]


def _usual(change: Change) -> str:
    return ",".join(sorted(tag_spellings().get(tag, tag) for tag in change))
