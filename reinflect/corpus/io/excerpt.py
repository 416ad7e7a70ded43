"""Cut a workbook down to its headers and its rows with long texts, which can then be checked at once."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from itertools import islice

from reinflect.corpus.io.workbook import UNREADABLE
from reinflect.corpus.limits import MAX_BYTES, MAX_CHARACTERS, MAX_TITLE_ROWS

MAX_LONG_ROWS = 1_000
_STRINGS = "xl/sharedStrings.xml"
_VALUE = re.compile(rb"<v>(\d+)</v>")
_SHARED_CELL = re.compile(rb't="s"([^>]*)><v>(\d+)</v>')
_UNNUMBERED_ROW = re.compile(rb"<row\b(?![^>]* r=)")


def excerpt(data: bytes) -> bytes | None:
    """None if no text is long, or if the reader is to refuse the file anyway. No XML is parsed."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                return None
            return _excerpt({name: archive.read(name) for name in archive.namelist()})
    except UNREADABLE:
        return None


def _excerpt(members: Mapping[str, bytes]) -> bytes | None:
    strings = members.get(_STRINGS, b"").split(b"</si>")
    long = {b"%d" % index for index, text in enumerate(strings) if len(text) > MAX_CHARACTERS}
    if not long and not any(b"<is>" in xml for xml in members.values()):
        return None
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as short:
        for name, xml in members.items():
            if "worksheets/" in name:
                xml = _cut(xml, strings, long)
            short.writestr(name, b"<sst/>" if name == _STRINGS else xml)
    return buffer.getvalue()


def _cut(sheet: bytes, strings: Sequence[bytes], long: set[bytes]) -> bytes:
    """Each row that is kept has its own number, and holds its texts itself."""

    def is_long(row: bytes) -> bool:
        is_inline = len(row) > MAX_CHARACTERS and b"<is>" in row
        return is_inline or bool(long and not long.isdisjoint(_VALUE.findall(row)))

    def inline(cell: re.Match[bytes]) -> bytes:
        return b't="inlineStr"%s><is>%s</is>' % (cell[1], strings[int(cell[2])].partition(b"<si>")[2])

    *rows, end = sheet.split(b"</row>")
    found = islice((index for index, row in enumerate(rows) if is_long(row)), MAX_LONG_ROWS)
    kept = (
        _UNNUMBERED_ROW.sub(b'<row r="%d"' % (index + 1), _SHARED_CELL.sub(inline, rows[index]))
        for index in sorted({*range(len(rows))[:MAX_TITLE_ROWS], *found})
    )
    return b"</row>".join([*kept, end])
