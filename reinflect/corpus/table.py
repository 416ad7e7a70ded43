"""The one reader and the one writer of tables."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.corpus.cells import format_cells, read_cells
from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.spelling import forgiving, tidy
from reinflect.errors import InputError
from reinflect.files import PathLike, write_atomically

ID, SOURCE, CHANGE, TARGET = OFFICIAL_COLUMNS = ("ID", "Source", "Change", "Target")
PREDICTED, CONFIDENCE = "Predicted Target", "Confidence"

_KNOWN_COLUMNS = {name.casefold(): name for name in (*OFFICIAL_COLUMNS, PREDICTED, CONFIDENCE)}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """A file's cells exactly as they stand, and the line on which each row stood."""

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[int, ...]

    def column(self, name: str) -> list[str]:
        if name not in self.columns:
            raise InputError(f"{self.name}: there is no {name} column (found: {', '.join(self.columns)})")
        place = self.columns.index(name)
        return [row[place] for row in self.rows]

    def filled(self, name: str) -> list[str]:
        """A column in which no cell may be empty."""
        cells = self.column(name)
        for line, cell in zip(self.lines, cells, strict=True):
            if not tidy(cell):
                raise InputError(f"{self.name}, line {line}: {name} is empty")
        return cells

    def ids(self) -> list[str]:
        """The ID column, or else row numbers."""
        return self.column(ID) if ID in self.columns else [str(n + 1) for n in range(len(self.rows))]

    def queries(self) -> list[Query]:
        changes = [Change.parse(tidy(cell)) for cell in self.column(CHANGE)]
        for line, change in zip(self.lines, changes, strict=True):
            if not change:
                raise InputError(f"{self.name}, line {line}: {CHANGE} is empty")
        return list(map(Query, map(tidy, self.filled(SOURCE)), changes))

    def examples(self) -> list[Example]:
        """Every row, in order. A row with no answer has an empty target."""
        rows = zip(self.queries(), self.column(TARGET), self.ids(), strict=True)
        return [Example(query.source, query.change, tidy(target), id) for query, target, id in rows]

    def require_rows_of(self, other: "Table") -> None:
        """Refuse a table whose queries are not `other`'s, in the same order."""
        if len(self.rows) != len(other.rows):
            raise InputError(f"{self.name}: {len(self.rows)} rows, but {other.name} has {len(other.rows)}")
        for line, mine, theirs in zip(self.lines, self.queries(), other.queries(), strict=True):
            if (forgiving(mine.source), mine.change) != (forgiving(theirs.source), theirs.change):
                raise InputError(
                    f"{self.name}, line {line}: not the same source and change as in {other.name}"
                )

    def head(self, count: int | None) -> "Table":
        return replace(self, rows=self.rows[:count], lines=self.lines[:count])

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> "Table":
        """Replace the columns that exist, and append the others."""
        columns = (*self.columns, *(name for name in added if name not in self.columns))
        cells = [
            added[name] if name in added else [row[place] for row in self.rows]
            for place, name in enumerate(columns)
        ]
        return replace(self, columns=columns, rows=tuple(zip(*cells, strict=True)))

    def with_predictions(self, predictions: Sequence[Prediction]) -> "Table":
        confidences = ["" if p.confidence is None else f"{p.confidence:.3f}" for p in predictions]
        return self.with_columns({PREDICTED: [p.text for p in predictions], CONFIDENCE: confidences})

    def write(self, path: PathLike) -> None:
        write_atomically(path, format_cells(self.columns, self.rows, str(path)))


def read_table(path: PathLike) -> Table:
    try:
        return parse_table(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def parse_table(data: bytes, name: str) -> Table:
    numbered = read_cells(data, name)
    if not numbered:
        raise InputError(f"{name}: the file is empty")
    first_line, first = numbered[0]
    columns = tuple(_KNOWN_COLUMNS.get(tidy(cell).casefold(), cell) for cell in first)
    if SOURCE in columns or CHANGE in columns or TARGET in columns:
        numbered = numbered[1:]
    elif len(first) == len(OFFICIAL_COLUMNS):
        columns = OFFICIAL_COLUMNS
    else:
        raise InputError(f"{name}, line {first_line}: expected a header with {SOURCE} and {CHANGE}")
    if not numbered:
        raise InputError(f"{name}: there are no rows below the header")
    for line, cells in numbered:
        if any(cells[len(columns) :]):
            raise InputError(f"{name}, line {line}: {len(cells)} cells, but the header has {len(columns)}")
    rows = tuple(tuple((cells + [""] * len(columns))[: len(columns)]) for _, cells in numbered)
    return Table(name, columns, rows, tuple(line for line, _ in numbered))


def read_examples(paths: Iterable[PathLike]) -> list[Example]:
    """The answered rows of training files."""
    answered: list[Example] = []
    names = list(map(str, paths))
    for name in names:
        rows = read_table(name).examples()
        answered += (row for row in rows if row.target)
        if skipped := sum(not row.target for row in rows):
            log.warning("%s: skipped %d of %d rows, whose %s is empty", name, skipped, len(rows), TARGET)
    if not answered:
        raise InputError(f"{', '.join(names)}: no row has a {TARGET} to learn from")
    return answered
