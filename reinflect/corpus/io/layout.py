"""Find the one table in a file's sheets, and square it: a name for each column, a cell for each name."""

from collections.abc import Mapping

from reinflect.corpus.io.header import (
    INSTRUCTION,
    NOTES,
    SOURCE,
    TRANSLATION,
    Header,
    Names,
    Rows,
    find_header,
    width,
)
from reinflect.corpus.limits import limit_rows
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

_COMMENTARY = {TRANSLATION, INSTRUCTION, NOTES}
"""Columns that may repeat, and that do not make a sheet a table."""


def lay_out(
    sheets: Mapping[str, Rows], name: str, names: Names, or_sentences: bool = False
) -> tuple[tuple[str, ...], Rows, int]:
    """The columns, the rows and the header's line. With `or_sentences`, a plain list is a `Source` column."""
    if not sheets:
        raise InputError(f"{name}: the file is empty")
    header, rows = _table_among(sheets, name, names, or_sentences)
    columns, body = header.columns, rows[header.start :]
    heading_line, heading = rows[header.start - 1] if header.certainty[0] > 1 else (rows[0][0], None)
    for column in names:
        if columns.count(column) > 1 and column not in _COMMENTARY:
            raise InputError(f"{name}, line {heading_line}: more than one column means {column}; rename one")
    body = [row for row in body if row[1] != heading]  # Files that were joined repeat their header.
    if not body:
        raise InputError(f"{name}: there are no rows below the header")
    limit_rows(len(body), name)
    for line, cells in body:
        if len(cells) > len(columns) and width(cells) > len(columns):
            raise InputError(
                f"{name}, line {line}: {width(cells)} cells, but the header has {len(columns)}. "
                "Give every column a heading, and in CSV put quotes around a cell that holds a separator"
            )
        cells[len(columns) :] = [""] * (len(columns) - len(cells))
    used = [
        n
        for n, column in enumerate(columns)
        if normalize(column) or any(normalize(row[n]) for _, row in body)
    ]
    if len(used) < len(columns):
        body = [(line, [cells[n] for n in used]) for line, cells in body]
    return tuple(columns[n] for n in used), body, heading_line


def _table_among(
    sheets: Mapping[str, Rows], name: str, names: Names, or_sentences: bool
) -> tuple[Header, Rows]:
    headers = {title: header for title, rows in sheets.items() if (header := find_header(rows, names))}
    telling = names.keys() - _COMMENTARY
    tables = [title for title, header in headers.items() if len(telling & set(header.columns)) > 1]
    if len(tables) > 1:
        raise InputError(
            f"{name}: the sheets {', '.join(tables)} each hold a table; save each as a file of its own"
        )
    if headers:
        title = (tables or list(headers))[0]
        return headers[title], sheets[title]
    rows = next(iter(sheets.values()))
    if or_sentences and all(width(cells) == 1 for _, cells in rows):
        return Header((SOURCE,), 0, (0, 0)), rows
    line, cells = rows[0]
    raise InputError(
        f"{name}, line {line}: expected a table with a header such as {', '.join(list(names)[:4])}, "
        f"but found “{normalize(' '.join(cells)[:60])}”"
    )
