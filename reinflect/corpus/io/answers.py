"""What a speaker types in a review sheet's `Target`, and the guard that keeps it from being overwritten."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reinflect.corpus.io.cells import read_bytes, read_cells
from reinflect.corpus.io.delimited import NotATable
from reinflect.corpus.io.header import (
    ALTERNATIVES,
    COLUMN_NAMES,
    PREDICTED,
    SOURCE,
    TARGET,
    Header,
    Rows,
    find_header,
)
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.files import PathLike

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


def refuse_to_lose_answers(path: PathLike, kept: Iterable[Mapping[str, str]] | None = None) -> None:
    """Refuse to replace a table that has any `Target` filled in.

    A run's own output may hold targets and must be replaceable, so it gives the rows that it is about to
    write as `kept`. Then only what was typed in a review sheet counts, and only if those rows lack it.
    """
    if not Path(path).is_file():
        return
    cells = {row.get(name) for row in kept or () for name in (TARGET, NOTES)}
    for line, row in _rows(path):
        typed = [row.get(name, "") for name in (TARGET, NOTES) if name == TARGET or ALTERNATIVES[0] in row]
        is_at_risk = kept is None or ALTERNATIVES[0] in row or mark(row)
        if is_at_risk and any(normalize(cell) and (cell not in cells or mark(row)) for cell in typed):
            raise InputError(
                f"{path}, line {line}: this file holds answers, so it is not overwritten; choose another path"
            )


def _rows(path: PathLike) -> Iterator[tuple[int, dict[str, str]]]:
    """Every sheet's rows, unchecked: answers are worth keeping even in a table that has a fault."""

    def header_with_target(rows: Rows) -> Header | None:
        header = find_header(rows, COLUMN_NAMES)
        return header if header and TARGET in header.columns else None

    try:
        sheets = read_cells(
            read_bytes(path), str(path), COLUMN_NAMES, lambda rows: bool(header_with_target(rows))
        )
    except NotATable:
        return
    except InputError as error:
        raise InputError(f"{error}. The file may hold answers, so it is not overwritten") from None
    for rows in sheets.values():
        if header := header_with_target(rows):
            for line, cells in rows[header.start :]:
                yield line, dict(zip(header.columns, cells + [""] * len(header.columns), strict=False))
