"""What a speaker types on a review sheet, and how an answer is told from a remark."""

import re
import unicodedata
from collections.abc import Collection, Mapping

lazy from rapidfuzz.distance import Indel

from reinflect.corpus.io.header import ALTERNATIVES, NOTES, PREDICTED, SOURCE, SUGGESTED, TARGET
from reinflect.corpus.spelling import comparison_form, normalize
from reinflect.errors import InputError

CHOICES = {str(number): column for number, column in enumerate((PREDICTED, *ALTERNATIVES), 1)}
"""The digit that accepts each suggestion."""
DECLINED = "0"
"""The change makes no sense for this sentence."""
MIN_RATIO, MIN_TRIGRAMS = 0.55, 0.3
"""Texts are alike if they share so much of their letters in order, and of their runs of three letters.
`benchmarks.remarks` counts the mistakes that these make."""

Row = Mapping[str, str]


def is_sheet(columns: Collection[str]) -> bool:
    return PREDICTED in columns and (ALTERNATIVES[0] in columns or SUGGESTED in columns)


def mark(row: Row) -> str | None:
    """The digit that stands in place of an answer. Where the source is itself a number, none does."""
    typed = normalize(row.get(TARGET, ""))
    is_mark = PREDICTED in row and (typed in CHOICES or typed == DECLINED)
    return typed if is_mark and not normalize(row.get(SOURCE, "")).isdigit() else None


def answer(row: Row, where: str) -> str:
    """The row's `Target`, with an accepted suggestion, or a correction typed over one, written out."""
    digit, column = mark(row), TARGET
    if digit in CHOICES:
        if not normalize(row.get(column := CHOICES[digit], "")):
            raise InputError(f"{where}: {TARGET} is {digit}, but this row has no {column}")
    elif not normalize(row[TARGET]) and _is_corrected(row):
        column = PREDICTED
    typed = row[column]
    if digit != DECLINED and is_doubtful(typed, row) and _can_tell(typed, row):
        raise InputError(
            f"{where}: {column} is “{normalize(typed)}”, which is unlike the sentence and the suggestions. "
            f"Type 1, 2 or 3 under {TARGET} to accept a suggestion, {DECLINED} if the change does not apply, "
            f"or the whole sentence; remarks go under {NOTES}. If this is the whole right answer, "
            f"type it under both {TARGET} and {PREDICTED}"
        )
    return typed


def is_doubtful(text: str, row: Row) -> bool:
    """Whether an answer on a sheet is unlike all else in its row. To type it twice is to insist on it."""
    if not is_sheet(row) or not normalize(text) or _same(row.get(TARGET, ""), row[PREDICTED]):
        return False
    shown = (SOURCE, SUGGESTED if _is_corrected(row) else PREDICTED, *ALTERNATIVES)
    return not any(are_alike(text, row.get(column, "")) for column in shown)


def are_alike(text: str, other: str) -> bool:
    """`Ella tuvo maíz.` is like `Ella tienó maíz.`, and `no se dice` is not. Nor is the lone word `tuvo`."""
    if _same(text, other):
        return True
    words, others = _words(text), _words(other)
    if not words or len(words) == 1 < len(others):
        return False
    one, two = (f" {' '.join(some)} " for some in (words, others))
    mine, theirs = ({padded[n : n + 3] for n in range(len(padded) - 2)} for padded in (one, two))
    return (
        Indel.normalized_similarity(one.strip(), two.strip()) >= MIN_RATIO
        and 2 * len(mine & theirs) / (len(mine) + len(theirs)) >= MIN_TRIGRAMS
    )


def with_suggestion(row: Row, text: str) -> Row:
    """A sheet's row under a new `Predicted Target`. An answer that was like the old one stays valid."""
    renewed = {**row, PREDICTED: text, **({SUGGESTED: text} if SUGGESTED in row else {})}
    typed = row.get(TARGET, "")
    if not mark(row) and is_doubtful(typed, renewed) and not is_doubtful(typed, row):
        renewed[ALTERNATIVES[0] if ALTERNATIVES[0] in row else SUGGESTED] = typed
    return renewed


def _can_tell(typed: str, row: Row) -> bool:
    """One word may become any other, as `go` becomes `went`, but not a tick or a number."""
    words = _words(typed)
    is_tick = words in ([], ["x"], ["ok"], ["yes"]) or normalize(typed).casefold() == "sí"
    return len(_words(row.get(SOURCE, ""))) > 1 or is_tick or any(map(str.isdigit, words))


def _is_corrected(row: Row) -> bool:
    suggested = normalize(row.get(SUGGESTED, ""))
    return bool(suggested and normalize(row[PREDICTED])) and not _same(suggested, row[PREDICTED])


def _same(text: str, other: str) -> bool:
    return comparison_form(normalize(text)) == comparison_form(normalize(other))


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation. A Chinese character counts as a word."""
    spaced = re.sub("[\u3040-\u9fff]", r" \g<0> ", text.replace("\u200b", " "))
    kept = (c for c in unicodedata.normalize("NFD", spaced.casefold()) if c.isalnum() or c.isspace())
    return "".join(kept).split()
