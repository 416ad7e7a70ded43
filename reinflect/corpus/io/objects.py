"""Turn a DataFrame, or rows that a program holds, into the cells that a file would have."""

from collections.abc import Iterable, Mapping
from typing import Any

from reinflect.corpus.example import Example, Query
from reinflect.corpus.io.header import CHANGE, CONFIDENCE, ID, OFFICIAL_COLUMNS, SOURCE, TARGET, Rows
from reinflect.corpus.spelling import as_typed, normalize
from reinflect.errors import InputError

_BY_LENGTH = {1: (SOURCE,), 2: (SOURCE, CHANGE), 3: (SOURCE, CHANGE, TARGET), 4: OFFICIAL_COLUMNS}


def is_frame(data: object) -> bool:
    """Told without importing pandas, which takes longer than most commands."""
    return hasattr(data, "itertuples")


def cells_of(data: Any, name: str) -> Rows:
    """A header, and then the rows that hold anything, numbered from 1."""
    if is_frame(data):
        frame = data.reset_index() if any(data.index.names) else data
        values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        if any(isinstance(column, str) for column in frame.columns):
            return _numbered(list(frame.columns), values)
        data = values
    if not isinstance(data, Iterable) or isinstance(data, Mapping | bytes):
        raise InputError(f"expected a path, a Table, a DataFrame or rows, but got {type(data).__name__}")
    records = [_record(row, f"{name}, line {line}") for line, row in enumerate(data, 1)]
    if not records:
        raise InputError(f"{name}: there are no rows")
    columns = list(dict.fromkeys(column for record in records for column in record))
    return _numbered(columns, (map(record.get, columns) for record in records))


def _record(row: Any, where: str) -> Mapping[Any, object]:
    if isinstance(row, Query):
        return {SOURCE: as_typed(row.source, row.typed_source), CHANGE: row.change}
    if isinstance(row, Example):
        target = as_typed(row.target, row.typed_target)
        return {**({ID: row.id} if row.id else {}), **_record(row.query, where), TARGET: target}
    if isinstance(row, Mapping):
        return row
    if hasattr(row, "_asdict"):
        return row._asdict()
    cells = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row]
    if len(cells) not in _BY_LENGTH:
        raise InputError(
            f"{where}: {len(cells)} values; a row is (source, change, target), perhaps after an ID"
        )
    return dict(zip(_BY_LENGTH[len(cells)], cells, strict=True))


def _numbered(columns: list[Any], rows: Iterable[Iterable[object]]) -> Rows:
    body = (list(map(_cell, row, columns, strict=False)) for row in rows)
    filled = [(line, cells) for line, cells in enumerate(body, 1) if any(map(normalize, cells))]
    return [(1, list(map(str, columns))), *filled]


def _cell(value: object, column: object) -> str:
    if value is None or value != value:  # Only NaN differs from itself.
        return ""
    if isinstance(value, float):
        # pandas makes 1.0 of a speaker's 1 in a column that has gaps.
        return f"{value:.3f}" if column == CONFIDENCE else str(value).removesuffix(".0")
    return ", ".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)
