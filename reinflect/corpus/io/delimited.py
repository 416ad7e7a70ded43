"""Read and write TSV and CSV."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

from reinflect.corpus.io.header import Names, Rows, find_header
from reinflect.corpus.limits import MAX_ROWS, MAX_TITLE_ROWS, limit_rows, too_long
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

DELIMITERS = "\t;,"
_HEAD_CHARACTERS = 100_000
_LINE = re.compile(r"[^\r\n]+(?:\r*\n|\r)?|\r*\n|\r")
_BINARY = re.compile(r"[\x00-\x08]|\A(?:%PDF|\{\\rtf|<\?xml|<!DOCTYPE|<html)", re.IGNORECASE)


class NotATable(InputError):
    """Another kind of file altogether, rather than a table with a fault."""


def not_a_table(name: str) -> NotATable:
    return NotATable(f"{name}: this is not a table that can be read; save it as XLSX, CSV or TSV")


def read_delimited(data: bytes, name: str, names: Names) -> Rows:
    """The delimiter is the one under which a header shows, so commas in titles and tags do not mislead."""
    text = _decoded(data, name)
    head = text[:_HEAD_CHARACTERS]

    def certainty(delimiter: str) -> tuple[int, int]:
        reader = csv.reader(_lines(head, delimiter), delimiter=delimiter)
        header = find_header([(0, row) for row in islice(filter(any, reader), MAX_TITLE_ROWS)], names)
        return header.certainty if header else (0, 0)

    rows = list(islice(_rows(text, max(DELIMITERS, key=certainty), name), MAX_ROWS + 2))
    limit_rows(len(rows) - 1, name)  # The header does not count.
    return rows


def format_delimited(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    lines: list[str] = []
    # The writer quotes only the line breaks that its own line end holds, so it is given both.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(rows)
    data = "".join(line.removesuffix("\r\n") + "\n" for line in lines).encode()
    # Excel takes a CSV without this mark for Windows-1252.
    return data if delimiter == "\t" else codecs.BOM_UTF8 + data


def _decoded(data: bytes, name: str) -> str:
    import charset_normalizer

    # Left to itself, the library judges by how tidy the text looks, and can be wrong about a few rows: it
    # finds `kirjastohoitajapääsihteeri` too messy to be text, and prefers `Ä“Bola` to `ēBola`.
    readings = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"])
    decoded = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if decoded is None or _BINARY.search(str(decoded)[:_HEAD_CHARACTERS]):
        raise not_a_table(name)
    return str(decoded)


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
