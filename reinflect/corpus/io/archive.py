"""The submission zip: `<language>.results.<n>.tsv`, with the prediction in `Target`."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reinflect.corpus.io.cells import format_cells
from reinflect.corpus.io.table import CHANGE, OFFICIAL_COLUMNS, PREDICTED, SOURCE, TARGET, Table, parse_table
from reinflect.corpus.limits import limit_bytes
from reinflect.errors import InputError

MAX_SYSTEMS = 9
_MEMBER = re.compile(r"(?P<language>[^/]+)\.results\.[1-9]\.tsv")


def pack(predictions: Mapping[str, Sequence[Table]]) -> bytes:
    """Zip each language's test predictions, one table a system. The same tables give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for language, tables in predictions.items():
            for number, table in enumerate(tables, 1):
                member = zipfile.ZipInfo(f"{language}.results.{number}.tsv")
                member.external_attr = 0o644 << 16
                rows = list(zip(table.ids(), *map(table.column, (SOURCE, CHANGE, PREDICTED)), strict=True))
                archive.writestr(
                    member, format_cells(OFFICIAL_COLUMNS, rows, member.filename), zipfile.ZIP_DEFLATED
                )
    return buffer.getvalue()


def faults(path: Path, tests: Mapping[str, Table]) -> Iterator[str]:
    """What is wrong with a zip. A language's rows are compared with its test file, if that is given."""
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: this is not a readable zip ({error})") from None
    with archive:
        if not archive.namelist():
            yield f"{path}: the zip is empty"
        limit_bytes(sum(member.file_size for member in archive.infolist()), f"{path}, unpacked")
        expected = dict(tests)
        for name in archive.namelist():
            if not (match := _MEMBER.fullmatch(name)):
                yield f"{path}: {name} should be called <language>.results.<1 to 9>.tsv, in no folder"
                continue
            try:
                table = _read_member(archive.read(name), f"{path}: {name}")
                table.require_rows_of(expected.setdefault(match["language"], table))
            except (InputError, zipfile.BadZipFile, zlib.error) as error:
                yield str(error)


def _read_member(data: bytes, name: str) -> Table:
    """The organisers' programs will not be as forgiving as our reader."""
    header = "\t".join(OFFICIAL_COLUMNS).encode()
    if not data.startswith((header + b"\n", header + b"\r")) or data.decode(errors="ignore").encode() != data:
        raise InputError(
            f"{name}: it must be UTF-8 with tabs, and the columns must be {', '.join(OFFICIAL_COLUMNS)}"
        )
    table = parse_table(data, name)
    table.filled(TARGET)
    return table
