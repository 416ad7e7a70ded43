"""Read XLSX, and write it so that text stays text and a sheet is ready to be read and filled in."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any

lazy import openpyxl
lazy import xlsxwriter  # type: ignore[import-untyped]
lazy from openpyxl.utils.escape import unescape

from reinflect.corpus.io.delimited import not_a_table
from reinflect.corpus.io.header import SUGGESTED, Rows
from reinflect.corpus.limits import limit_bytes, limit_rows
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

NARROWEST, WIDEST, TO_FILL = 6, 40, 32
"""Column widths, in characters."""
LINE_POINTS = 16
MAX_CELL_CHARACTERS = 32_767
UNREADABLE = (zipfile.BadZipFile, zlib.error, OSError, LookupError, ValueError, TypeError, SyntaxError)
"""What a damaged workbook raises."""
_TYPED_SPECIALLY = tuple("=+-@'")


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    to_fill: str | None = None
    """The column in which people are to type."""
    hint: str = ""
    """Shown beside a cell of that column while it is selected."""
    fill_width: int = TO_FILL
    fonts: Mapping[tuple[int, int], Mapping[str, object]] = field(default_factory=dict)
    """XlsxWriter's font properties, by row and column."""


def read_workbook(data: bytes, name: str) -> dict[str, Rows]:
    """The visible sheets that hold anything, by their names."""
    try:
        _refuse_if_large(data, name)
        with warnings.catch_warnings(action="ignore"):  # They are about features that only writing loses.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = (page for page in book if page.sheet_state == "visible")
            return {page.title: rows for page in visible if (rows := list(_rows(page)))}
    except InputError:
        raise
    except UNREADABLE:
        raise not_a_table(name) from None


def _refuse_if_large(data: bytes, name: str) -> None:
    """Count rows in the raw XML, since parsing as many as the limit takes many seconds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limit_bytes(sum(member.file_size for member in archive.infolist()), f"{name}, unpacked")
        for member in archive.namelist():
            if "worksheets/" in member:
                rows = archive.read(member).split(b"</row>")
                limit_rows(sum(b"</v>" in row or b"</t>" in row for row in rows) - 1, name)


def _rows(page: Any) -> Iterator[tuple[int, list[str]]]:
    def text(cell: Any) -> str:
        if not isinstance(cell.value, str):
            return _shown(cell)
        # A spreadsheet hides an apostrophe typed at the start of a cell. Before a letter, it was a letter.
        hidden = not all_marked and cell.value[:1].isalpha() and cell.style_array.quotePrefix
        return ("'" if hidden else "") + (unescape(cell.value) if "_x" in cell.value else cell.value)

    page.reset_dimensions()  # Some programs state a wrong size.
    all_marked = None
    for line, row in enumerate(page.iter_rows(), 1):
        if all_marked is None and (filled := [cell for cell in row if cell.value is not None]):
            all_marked = all(cell.style_array.quotePrefix for cell in filled)
        if any(map(normalize, cells := list(map(text, row)))):
            yield line, cells


def _shown(cell: Any) -> str:
    """A cell that is not text, as the spreadsheet shows it: 7 in the format `000` is `007`."""
    value = cell.value
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if isinstance(value, int | float) and value % 1 == 0:
        return str(int(value)).zfill(0 if cell.number_format.strip("0") else len(cell.number_format))
    return str(value).removesuffix(" 00:00:00")


def format_workbook(sheets: Sequence[Sheet]) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same rows give the same bytes.
        for sheet in sheets:
            _add_sheet(book, sheet)
    return buffer.getvalue()


def _add_sheet(book: Any, sheet: Sheet) -> None:
    @cache
    def style(to_fill: bool, marked: bool, **font: object) -> Any:
        text = {
            "num_format": "@",
            "text_wrap": True,
            "valign": "vcenter",
            "indent": 1,
            "quote_prefix": marked,
        }
        lines = {"bottom": 1, "bottom_color": "#D0D7DE"}
        return book.add_format(text | lines | font | ({"bg_color": "#FFF8DC"} if to_fill else {}))

    page = book.add_worksheet(sheet.name)
    heading = book.add_format({"bold": True, "bg_color": "#DDE7F0", "valign": "vcenter", "indent": 1})
    heights = [1] * len(sheet.rows)
    for index, name in enumerate(sheet.columns):
        cells, to_fill = [row[index] for row in sheet.rows], name == sheet.to_fill
        longest = max(map(len, cells), default=0)
        if longest > MAX_CELL_CHARACTERS:
            raise InputError(f"{name}: XLSX holds {MAX_CELL_CHARACTERS:,} characters a cell; write TSV")
        widest = WIDEST if len(sheet.columns) > 1 else 2 * WIDEST
        width = min(widest, max(sheet.fill_width if to_fill else NARROWEST, len(name), longest))
        page.set_column(index, index, width + 4, None, {"hidden": name == SUGGESTED})
        _write(page, 0, index, name, heading)
        for row, text in enumerate(cells):
            font = sheet.fonts.get((row, index), {})
            _write(page, row + 1, index, text, style(to_fill, text.startswith(_TYPED_SPECIALLY), **font))
            if len(text) > width and name != SUGGESTED:
                heights[row] = max(heights[row], len(text) // (width - 3) + 1)
        if to_fill and sheet.hint and cells:
            page.data_validation(
                1, index, len(cells), index, {"validate": "any", "input_message": sheet.hint}
            )
            page.set_selection(1, index, 1, index)
    # Half a line to spare keeps stacked marks from being clipped.
    for row, lines in enumerate([1, *heights]):
        page.set_row(row, LINE_POINTS * (lines + 0.5))
    page.freeze_panes(1, 0)
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    page.set_landscape()
    page.fit_to_pages(1, 0)
    page.repeat_rows(0)


def _write(page: Any, row: int, column: int, text: str, style: Any) -> None:
    if not text:
        page.write_blank(row, column, None, style)
    elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup.
        page.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        page.write_string(row, column, text, style)
