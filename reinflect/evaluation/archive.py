"""The submission zip: `<language>.results.<n>.tsv`, with the prediction in `Target`."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reinflect.corpus.cells import format_cells
from reinflect.corpus.table import CHANGE, OFFICIAL_COLUMNS, PREDICTED, SOURCE, TARGET, Table, parse_table
from reinflect.errors import InputError

MOST_SYSTEMS = 9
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
        expected = dict(tests)
        for name in archive.namelist():
            if not (match := _MEMBER.fullmatch(name)):
                yield f"{path}: {name} should be called <language>.results.<1 to 9>.tsv, in no folder"
                continue
            try:
                table = parse_table(archive.read(name), f"{path}: {name}")
                _check_member(table, expected.setdefault(match["language"], table))
            except (InputError, zipfile.BadZipFile) as error:
                yield str(error)


def _check_member(table: Table, test: Table) -> None:
    if table.columns != OFFICIAL_COLUMNS:
        raise InputError(f"{table.name}: the columns must be {', '.join(OFFICIAL_COLUMNS)}")
    table.filled(TARGET)
    table.require_rows_of(test)
