"""Read and write TSV and CSV."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

lazy import charset_normalizer

from reinflect.corpus.io.header import CHANGE, Header, Names, Rows, are_tags, find_header
from reinflect.corpus.limits import MAX_ROWS, MAX_TITLE_ROWS, limit_rows, too_long
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

DELIMITERS = "\t;,"
_HEAD_CHARACTERS = 100_000
_LINE = re.compile(r"[^\r\n]+(?:\r*\n|\r)?|\r*\n|\r")
_BINARY = re.compile(r"[\x00-\x08]|\A(?:%PDF|\{\\rtf|<\?xml|<!DOCTYPE|<html)", re.IGNORECASE)
_NEGATIVE_NUMBER = r"-(?:0(?=\.)|[1-9]\d{0,6})(?:\.\d{0,6}[1-9])?\Z"
"""A spreadsheet shows it as it is written."""
_NOT_TEXT = rf"(?!{_NEGATIVE_NUMBER})" r"(?:\s*[=+@-].*|0\d+|\d{16,}|\d+E\d+|\d+(?:[-/:]\d+)+|TRUE|FALSE)"
_TO_GUARD = re.compile(f"'*{_NOT_TEXT}", re.DOTALL | re.IGNORECASE)
"""A spreadsheet would evaluate or rewrite these. In CSV they get an apostrophe, which reading removes."""


def not_a_table(name: str) -> InputError:
    return InputError(f"{name}: this is not a table that can be read; save it as XLSX, CSV or TSV")


def read_delimited(data: bytes, name: str, names: Names, or_sentences: bool = False) -> Rows:
    """The delimiter is the one under which a header shows, so commas in titles and tags do not mislead."""
    text = decoded(data, name)
    head = text[:_HEAD_CHARACTERS]

    def certainty(delimiter: str) -> tuple[int, bool, int]:
        reader = csv.reader(_lines(head, delimiter), delimiter=delimiter)
        rows = list(islice(filter(any, reader), MAX_TITLE_ROWS))
        header = find_header([(0, row) for row in rows], names)
        named, fit = header.certainty if header else (0, 0)
        if header and or_sentences and fit and delimiter != "\t" and not _is_all_tagged(rows, header):
            named, fit = 0, 0
        # No sentence or tag holds a tab, so without headings, tabs on most lines decide.
        has_tabs = delimiter == "\t" and 2 * sum(len(row) > 1 for row in rows) > len(rows)
        return max(named, has_tabs), has_tabs, fit

    return split_rows(text, max(DELIMITERS, key=certainty), name)


def split_rows(text: str, delimiter: str, name: str) -> Rows:
    rows = list(islice(_rows(text, delimiter, name), MAX_ROWS + 2))
    limit_rows(len(rows) - 1, name)  # The header does not count.
    if delimiter != "\t":
        for _, cells in rows:
            cells[:] = (c[1:] if c.startswith("'") and _TO_GUARD.fullmatch(c) else c for c in cells)
    return rows


def _is_all_tagged(rows: Sequence[Sequence[str]], header: Header) -> bool:
    """A list of sentences is no CSV just because one ends in `2,50.` or in `, D.C.`"""
    index = header.columns.index(CHANGE)
    cells = [row[index] if index < len(row) else "" for row in rows]
    return all(are_tags(cell) and re.match(r" *[^\W\d][^ ]+:\S|[A-Z]", cell) for cell in cells)


def format_delimited(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    if delimiter != "\t":
        rows = ([f"'{cell}" if _TO_GUARD.fullmatch(cell) else cell for cell in row] for row in rows)
    lines: list[str] = []
    # The writer quotes only the line breaks that its own line end holds, so it is given both.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(rows)
    data = "".join(line.removesuffix("\r\n") + "\n" for line in lines).encode()
    # Excel takes a CSV without this mark for Windows-1252.
    return data if delimiter == "\t" else codecs.BOM_UTF8 + data


def decoded(data: bytes, name: str) -> str:
    # Left to itself, the library judges by how tidy the text looks, and can be wrong about a few rows: it
    # finds `kirjastohoitajapääsihteeri` too messy to be text, and prefers `Ä“Bola` to `ēBola`.
    readings = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"])
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if best is None or _BINARY.search(str(best)[:_HEAD_CHARACTERS]):
        raise not_a_table(name)
    return str(best)


def _rows(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    # People type `Source, Change`. No program writes that, so its spaces are not part of the cells.
    typed = delimiter != "\t" and bool(re.match(rf"\s*[^{delimiter}\r\n]+({delimiter} [^,;\n]+)+\n", text))
    reader = csv.reader(_lines(text, delimiter), delimiter=delimiter, strict=True, skipinitialspace=typed)
    line = 1
    try:
        for cells in reader:
            if any(map(normalize, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(f"{name}, line {line}: a cell") from None
        raise InputError(f'{name}, line {line}: a cell opens with " and is never closed') from None


def _lines(text: str, delimiter: str) -> Iterator[str]:
    """The lines, with CSV's quotes around each cell whose own first character is a quotation mark.

    `"dijo ""ven"" ayer"` is a quoted cell, but `"Ko'ox," tu ya'alaj` is a sentence as it was typed.
    """
    if delimiter == "\t":
        # An opening mark in one sentence and a closing one in another have the tabs of a row between them.
        quoted, typed = r'(?:[^"\t]++|"")*+\t*+(?:[^"\t]++|"")*+', r"[^\t\r\n]*"
    else:
        quoted, typed = r'(?:[^"]++|"")*+', rf'[^"\r\n]*"[^"{delimiter}\r\n]+(?=[{delimiter}\r\n]|\Z)'
    opening = re.compile(rf'"(?<![^{delimiter}\r\n]")(?:{quoted}"(?![^{delimiter}\r\n])|({typed}))')
    text = opening.sub(lambda cell: cell[0] if cell[1] is None else _in_quotes(cell[0]), text)
    return (line[0] for line in _LINE.finditer(text))


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
