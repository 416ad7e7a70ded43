"""Gather exercises from tables, in which a speaker's answer wins over any prediction."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from reinflect.corpus.example import Change, Query
from reinflect.corpus.io.header import TRANSLATION
from reinflect.corpus.io.table import PREDICTED, TARGET, Table
from reinflect.corpus.spelling import Spelling, comparison_form, normalize
from reinflect.corpus.tags import TagNames, tag_spellings
from reinflect.corpus.words import Alphabet
from reinflect.errors import InputError
from reinflect.teaching.gaps import Gaps, find_gaps

TRANSFORM, FILL = KINDS = ("transform", "fill")
MAX_TAGS_LISTED = 8
_NOT_TEXT = re.compile("[\x00-\x1f\ufffe\uffff]")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exercise:
    id: str
    """Depends on the source and the change alone, so a corrected answer is still the same exercise."""
    source: str
    translation: str
    """Of the source; often empty."""
    instruction: str
    targets: tuple[str, ...]
    """All are right; the first is the one to show."""
    gaps: Gaps | None
    checked: bool
    question_mark_optional: bool
    """A learner may add one, since many questions are written without. Not where the change removes it."""


@dataclass(frozen=True)
class Lesson:
    """What every format is made from."""

    title: str
    language: str
    """That of the instructions."""
    sections: dict[str, list[Exercise]]
    """By kind; none is empty."""
    alphabet: Alphabet

    @property
    def exercises(self) -> list[Exercise]:
        return list({item.id: item for section in self.sections.values() for item in section}.values())


@dataclass(frozen=True)
class _Row:
    query: Query
    targets: tuple[str, ...]
    checked: bool
    translation: str


def gather(
    tables: Sequence[Table], names: TagNames, unchecked: bool, tags: Sequence[str] = ()
) -> tuple[list[Exercise], Alphabet]:
    """One exercise for each source and change, in order of first appearance; and the alphabet of all rows.

    With `tags`, only the changes that have one of them. A category, such as `TENSE`, stands for all its tags.
    """
    rows = _answered(tables, unchecked)
    spelling = Spelling.of(text for row in rows for text in (row.query.source, *row.targets))
    alphabet = Alphabet.of([(row.query.source, target) for row in rows for target in row.targets])
    rows = _tagged(rows, tags) if tags else rows
    describe = cache(names.describe)
    exercises = []
    for row in rows:
        source, *texts = (
            _NOT_TEXT.sub("", spelling.apply(text)) for text in (row.query.source, *row.targets)
        )
        if alphabet.lower(source) not in map(alphabet.lower, texts):
            targets = tuple(dict.fromkeys(texts))
            exercise = Exercise(
                id=identity(row.query),
                source=source,
                translation=_NOT_TEXT.sub("", row.translation),
                instruction=_NOT_TEXT.sub("", describe(row.query.change)),
                targets=targets,
                gaps=find_gaps(source, targets, alphabet),
                checked=row.checked,
                question_mark_optional="?" not in source + alphabet.letters,
            )
            exercises.append(exercise)
    if not exercises:
        raise InputError("every answer is the same as its source, so there is nothing to practise")
    if same := len(rows) - len(exercises):
        log.warning("left out %d of %d rows, whose answer is the same as their source", same, len(rows))
    if unnamed := sorted(t for t in {t for row in rows for t in row.query.change} if not names.in_words(t)):
        log.warning("these tags are shown as written; name them with --tag-names: %s", _listed(unnamed))
    return exercises, alphabet


def _answered(tables: Sequence[Table], unchecked: bool) -> list[_Row]:
    """The last table to answer or decline a row decides it. Several answers in it are all right."""
    queries: dict[str, Query] = {}
    answers: dict[str, list[str]] = {}
    predictions: dict[str, str] = {}
    translated: dict[str, str] = {}
    for table in tables:
        if PREDICTED not in table.columns:
            table.column(TARGET)  # Refuses a table that has neither.
        own: dict[str, list[str]] = {}
        for query, row, declined in zip(table.queries(), table.records(), table.declined(), strict=True):
            queries.setdefault(id := identity(query), query)
            target, predicted = normalize(row.get(TARGET, "")), normalize(row.get(PREDICTED, ""))
            if declined or target:
                own.setdefault(id, []).extend([] if declined else [target])
            elif predicted:
                predictions[id] = predicted
            if translation := normalize(row.get(TRANSLATION, "")):
                translated[id] = translation
        answers |= own
    guesses = {id: [text] for id, text in predictions.items() if id not in answers}
    if left_out := len(queries) - len(answers) - len(guesses) * unchecked:
        hint = "; --unchecked exports their predictions, marked" if guesses and not unchecked else ""
        log.warning("left out %d of %d rows, which have no %s%s", left_out, len(queries), TARGET, hint)
    targets = answers | (guesses if unchecked else {})
    if not any(targets.values()):
        raise InputError(f"{', '.join(table.name for table in tables)}: no row has a {TARGET} to export")
    return [
        _Row(query, tuple(targets[id]), id in answers, translated.get(id, ""))
        for id, query in queries.items()
        if targets.get(id)
    ]


def _tagged(rows: Sequence[_Row], tags: Sequence[str]) -> list[_Row]:
    def tags_and_categories(change: Change) -> set[str]:
        return _usual(change) | {tag.partition(":")[0] for tag in change}

    wanted = _usual(Change.parse(normalize(",".join(tags))))
    present = Counter(tag for row in rows for tag in row.query.change)
    absent = wanted - tags_and_categories(Change(tuple(present)))
    commonest = [tag for tag, _ in present.most_common()]
    remark = f"no row has {_listed(sorted(absent))}; the rows have {_listed(commonest)}"
    if absent == wanted:
        raise InputError(remark)
    if absent:
        log.warning("%s", remark)
    return [row for row in rows if wanted & tags_and_categories(row.query.change)]


def identity(query: Query) -> str:
    """The same for every spelling of one source and change."""
    key = f"{comparison_form(query.source)}\t{','.join(sorted(_usual(query.change)))}"
    return hashlib.sha256(key.encode()).hexdigest()[:20]


def _usual(change: Change) -> set[str]:
    return {tag_spellings().get(tag, tag) for tag in change}


def _listed(tags: Sequence[str]) -> str:
    return ", ".join(tags[:MAX_TAGS_LISTED]) + (", …" if len(tags) > MAX_TAGS_LISTED else "")
