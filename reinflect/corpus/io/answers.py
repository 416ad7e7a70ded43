"""What a speaker types in a review sheet's `Target`, and the guard that keeps it from being overwritten."""

from collections.abc import Mapping

from reinflect.corpus.io.header import ALTERNATIVES, PREDICTED, SOURCE, TARGET
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.files import PathLike, refuse_to_overwrite

CHOICES = {str(number): column for number, column in enumerate((PREDICTED, *ALTERNATIVES), 1)}
"""The digit that accepts each suggestion."""
DECLINED = "0"
"""The change makes no sense for this sentence."""
NOTES = "Notes"


def mark(row: Mapping[str, str]) -> str | None:
    """The digit that stands in place of an answer. Where the source is itself a number, none does."""
    typed = normalize(row.get(TARGET, ""))
    is_mark = PREDICTED in row and (typed in CHOICES or typed == DECLINED)
    return typed if is_mark and not normalize(row.get(SOURCE, "")).isdigit() else None


def answer(row: Mapping[str, str], where: str) -> str:
    """The row's `Target`, with an accepted suggestion written out."""
    if (digit := mark(row)) in CHOICES:
        if not normalize(chosen := row.get(CHOICES[digit], "")):
            raise InputError(f"{where}: {TARGET} is {digit}, but this row has no {CHOICES[digit]}")
        return chosen
    typed = normalize(row[TARGET])
    # An `x` may mean right or wrong, and neither it nor `ok` may reach a learner as a sentence.
    is_remark = typed.casefold() in ("x", "ok", "sí", "yes") or not any(map(str.isalpha, typed))
    if ALTERNATIVES[0] in row and typed and not digit and is_remark and row[PREDICTED] != row[TARGET]:
        raise InputError(
            f"{where}: {TARGET} is “{typed}”. Type 1, 2 or 3 to accept a suggestion, {DECLINED} if the "
            "change does not apply, or the whole sentence"
        )
    return row[TARGET]


def refuse_to_lose_answers(path: PathLike) -> None:
    refuse_to_overwrite(path)
