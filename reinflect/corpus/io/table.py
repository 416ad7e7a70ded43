"""The one reader and the one writer of tables."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

lazy import pandas

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.io.answers import DECLINED, answer, is_sheet, mark, with_suggestion
from reinflect.corpus.io.cells import format_cells, read_bytes, read_cells
from reinflect.corpus.io.damage import garbled_word, stray_tags
from reinflect.corpus.io.excerpt import excerpt
from reinflect.corpus.io.header import ALTERNATIVES, COLUMN_NAMES, SUGGESTED, Rows
from reinflect.corpus.io.header import CHANGE as CHANGE
from reinflect.corpus.io.header import CONFIDENCE as CONFIDENCE
from reinflect.corpus.io.header import ID as ID
from reinflect.corpus.io.header import OFFICIAL_COLUMNS as OFFICIAL_COLUMNS
from reinflect.corpus.io.header import PREDICTED as PREDICTED
from reinflect.corpus.io.header import SOURCE as SOURCE
from reinflect.corpus.io.header import TARGET as TARGET
from reinflect.corpus.io.layout import lay_out
from reinflect.corpus.io.objects import cells_of, is_frame
from reinflect.corpus.io.paradigm_sheet import unfolded
from reinflect.corpus.io.precedence import Answer, settle
from reinflect.corpus.limits import TooLong, fits, too_long
from reinflect.corpus.prediction import FALLBACK, Prediction
from reinflect.corpus.spelling import comparison_form, normalize
from reinflect.errors import InputError
from reinflect.files import PathLike, write_atomically

type TableLike = PathLike | Table | pandas.DataFrame | Iterable[Any]
"""A path, a `Table`, a DataFrame, or rows: tuples, dictionaries, `Example`s or `Query`s."""
type Tables = TableLike | Iterable[TableLike]

_FORMULA_ERROR = re.compile(r"#(?:[¿¡]?[A-Z/0]+[?!]|N/[AD])|Err:\d{3}")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """A file's cells as they stand, with accepted suggestions written out, and each row's line."""

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = field(repr=False)
    lines: tuple[int, ...] = field(repr=False)
    header_line: int = field(default=1, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def to_pandas(self) -> pandas.DataFrame:
        """Every cell is text, except that `Confidence` is a number."""
        frame = pandas.DataFrame(list(self.rows), columns=list(self.columns))
        if CONFIDENCE in self.columns:
            frame[CONFIDENCE] = pandas.to_numeric(frame[CONFIDENCE], errors="coerce")
        return frame

    def column(self, name: str) -> list[str]:
        """The cells under one heading."""
        if name not in self.columns:
            cause = f"there is no {name} column (found: {', '.join(self.columns)})"
            if name == CHANGE and TARGET not in self.columns:
                cause += "; `reinflect queries` adds changes to a list of sentences"
            raise InputError(f"{self.name}, line {self.header_line}: {cause}")
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def filled(self, name: str) -> list[str]:
        """A column in which no cell may be empty."""
        cells = self.column(name)
        for line, cell in zip(self.lines, cells, strict=True):
            if not normalize(cell):
                raise InputError(f"{self.name}, line {line}: {name} is empty")
        return cells

    def ids(self) -> list[str]:
        """The ID column, or else row numbers."""
        return self.column(ID) if ID in self.columns else [str(n + 1) for n in range(len(self.rows))]

    def queries(self) -> list[Query]:
        """Every row's source and change, in order."""
        changes = list(map(cache(Change.parse), self.column(CHANGE)))
        for line, change in zip(self.lines, changes, strict=True):
            if not change:
                raise InputError(f"{self.name}, line {line}: {CHANGE} is empty")
        rows = zip(self.filled(SOURCE), changes, strict=True)
        return [Query(normalize(source), change, typed_source=source) for source, change in rows]

    def examples(self) -> list[Example]:
        """Every row, in order. A row with no answer has an empty target."""
        cells = ["" if no else cell for cell, no in zip(self.column(TARGET), self.declined(), strict=True)]
        return [
            Example(q.source, q.change, normalize(cell), id, typed_source=q.typed_source, typed_target=cell)
            for q, cell, id in zip(self.queries(), cells, self.ids(), strict=True)
        ]

    def answers(self) -> list[Answer]:
        """The rows that are answered or declined."""
        rows = zip(self.lines, self.examples(), self.declined(), strict=True)
        reviewed = PREDICTED in self.columns
        return [Answer(self.name, line, row, reviewed) for line, row, no in rows if row.target or no]

    def declined(self) -> list[bool]:
        """For each row, whether a speaker said that its change does not apply."""
        if PREDICTED not in self.columns:
            return [False] * len(self.rows)
        return [mark(row) == DECLINED for row in self.records()]

    def records(self) -> Iterator[dict[str, str]]:
        """Each row as a dictionary."""
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def require_rows_of(self, other: Table) -> None:
        """Refuse a table whose queries are not `other`'s, in the same order."""
        if len(self.rows) != len(other.rows):
            raise InputError(f"{self.name}: {len(self.rows)} rows, but {other.name} has {len(other.rows)}")
        for line, mine, theirs in zip(self.lines, self.queries(), other.queries(), strict=True):
            if (comparison_form(mine.source), mine.change) != (comparison_form(theirs.source), theirs.change):
                raise InputError(
                    f"{self.name}, line {line}: not the same source and change as in {other.name}"
                )

    def head(self, count: int | None) -> Table:
        """The first rows."""
        return replace(self, rows=self.rows[:count], lines=self.lines[:count])

    def take(self, indices: Sequence[int]) -> Table:
        """The rows at these indices."""
        rows, lines = tuple(self.rows[n] for n in indices), tuple(self.lines[n] for n in indices)
        return replace(self, rows=rows, lines=lines)

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> Table:
        """Replace the columns that exist, and append the others."""
        columns = (*self.columns, *(name for name in added if name not in self.columns))
        cells = [
            added[name] if name in added else [row[index] for row in self.rows]
            for index, name in enumerate(columns)
        ]
        return replace(self, columns=columns, rows=tuple(zip(*cells, strict=True)))

    def with_predictions(self, predictions: Sequence[Prediction]) -> Table:
        """With `Predicted Target` and `Confidence`, from one prediction a row."""
        confidences = ["" if p.confidence is None else f"{p.confidence:.3f}" for p in predictions]
        texts, table = [prediction.text for prediction in predictions], self
        if is_sheet(self.columns):
            rows = list(map(with_suggestion, self.records(), texts, strict=True))
            table = self.with_columns(
                {
                    name: [row[name] for row in rows]
                    for name in (ALTERNATIVES[0], SUGGESTED)
                    if name in self.columns
                }
            )
        added = {PREDICTED: texts, CONFIDENCE: confidences}
        if FALLBACK in self.columns or any(p.fallback for p in predictions):
            added[FALLBACK] = ["learner" if p.fallback else "" for p in predictions]
        return table.with_columns(added)

    def content(self, path: PathLike) -> bytes:
        """As TSV, CSV or XLSX, by the extension."""
        return format_cells(self.columns, self.rows, str(path))

    def write(self, path: PathLike, overwrite: bool = False) -> None:
        """A file that a person has written or changed is replaced only with `overwrite`."""
        write_atomically(path, self.content(path), overwrite)


def read_table(data: TableLike, *, or_sentences: bool = False) -> Table:
    """Read TSV, CSV, XLSX, a DataFrame or rows. With `or_sentences`, a file may be a plain list."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return parse_table(read_bytes(data), str(data), or_sentences)
    name = "<DataFrame>" if is_frame(data) else "<rows>"
    return _checked({name: cells_of(data, name)}, name)


def table_list(data: Tables) -> list[Path | Table]:
    """One table or several, as a list. Files are not read yet. In a list, a string is a path."""
    if _is_table(data) or isinstance(data, Mapping) or not isinstance(data, Iterable):
        return [_path_or_table(data)]
    tables: list[Any] = []
    for are_tables, group in groupby(data, _is_table):
        items = list(group)
        tables += items if are_tables else [items]
    return list(map(_path_or_table, tables))


def read_tables(data: Tables) -> list[Table]:
    return list(map(read_table, table_list(data)))


def _path_or_table(data: TableLike) -> Path | Table:
    return Path(data) if isinstance(data, str | os.PathLike) else read_table(data)


def _is_table(item: object) -> bool:
    """As opposed to one row, or to a list that holds tables."""
    if isinstance(item, list) and item:
        return all(isinstance(row, tuple | Mapping | Example | Query) for row in item)
    return isinstance(item, str | os.PathLike | Table) or is_frame(item)


def parse_table(data: bytes, name: str, or_sentences: bool = False) -> Table:
    if short := excerpt(data):
        try:
            _parse(short, name, or_sentences)
        except TooLong:
            raise
        except InputError:
            pass  # Other faults are judged on the whole workbook.
    return _parse(data, name, or_sentences)


def _parse(data: bytes, name: str, or_sentences: bool) -> Table:
    sheets = read_cells(data, name, COLUMN_NAMES, or_sentences)
    return _checked(sheets, name, or_sentences, is_csv="" in sheets and b"\t" not in data)


def _checked(
    sheets: Mapping[str, Rows], name: str, or_sentences: bool = False, is_csv: bool = False
) -> Table:
    sheets = {title: unfolded(rows, name) for title, rows in sheets.items()}
    columns, body, line = lay_out(sheets, name, COLUMN_NAMES, or_sentences)
    table = Table(name, columns, tuple(tuple(cells) for _, cells in body), tuple(n for n, _ in body), line)
    for column in filter(columns.__contains__, (SOURCE, CHANGE, TARGET)):
        for line, cell in zip(table.lines, table.column(column), strict=True):
            if not fits(cell):
                raise too_long(f"{name}, line {line}: {column}")
            if _FORMULA_ERROR.fullmatch(cell):
                raise InputError(
                    f"{name}, line {line}: {column} is the spreadsheet's error {cell}; "
                    "format the cell as text and type it again"
                )
            if word := garbled_word(cell):
                raise InputError(
                    f"{name}, line {line}: “{word}” is garbled: it was saved in one encoding and read in "
                    "another. Save the original as XLSX or as CSV UTF-8, or type the word again"
                )
    if is_csv and {SOURCE, CHANGE, TARGET} <= set(columns):
        _refuse_stray_tags(table)
    if PREDICTED in columns and TARGET in columns:
        rows = zip(table.lines, table.records(), strict=True)
        return table.with_columns({TARGET: [answer(row, f"{name}, line {line}") for line, row in rows]})
    return table


def _refuse_stray_tags(table: Table) -> None:
    for column, other in ((TARGET, SOURCE), (SOURCE, TARGET)):
        if abs(table.columns.index(column) - table.columns.index(CHANGE)) == 1:
            cells = table.column(column)
            for index in stray_tags(table.column(CHANGE), cells, table.column(other)):
                raise InputError(
                    f"{table.name}, line {table.lines[index]}: {column} is “{cells[index].strip()}”: a tag, "
                    "it seems, after an unquoted comma or semicolon. In CSV, put quotes around the tags"
                )


def standing_examples(tables: Iterable[Table]) -> list[Example]:
    """The answers that no later sheet has replaced or withdrawn. Each disagreement gets a warning."""
    examples, disagreements = settle([table.answers() for table in tables])
    for disagreement in disagreements:
        log.warning("%s", disagreement)
    return examples


def read_examples(data: Tables) -> list[Example]:
    """The answered rows of training tables. A later sheet replaces or withdraws an earlier answer."""
    if not (tables := read_tables(data)):
        raise InputError("there are no training examples")
    answered = standing_examples(tables)
    for table in tables:
        rows = zip(table.column(TARGET), table.declined(), strict=True)
        if skipped := sum(no or not normalize(cell) for cell, no in rows):
            log.warning(
                "%s: skipped %d of %d rows, whose %s is empty", table.name, skipped, len(table.rows), TARGET
            )
    if not answered:
        raise InputError(f"{', '.join(table.name for table in tables)}: no row has a {TARGET} to learn from")
    return answered
