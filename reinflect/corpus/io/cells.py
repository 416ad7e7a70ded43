"""Turn a file of any format into rows of cells, and rows of cells into a file's bytes."""

import os
from collections.abc import Sequence
from pathlib import Path

from reinflect.corpus.io.delimited import format_delimited, read_delimited
from reinflect.corpus.io.header import Names, Rows
from reinflect.corpus.io.workbook import Sheet, format_workbook, read_workbook
from reinflect.corpus.limits import MAX_BYTES, limit_bytes
from reinflect.corpus.saved import is_saved, parse_saved
from reinflect.errors import InputError
from reinflect.files import PathLike

ZIP = b"PK\x03\x04"
_OTHER_SPREADSHEETS = {".xls", ".xlsm", ".xlsb", ".ods", ".numbers"}


def read_bytes(path: PathLike) -> bytes:
    if "\0" in str(path):
        raise InputError(f"{str(path)!r}: this is not a file's name")
    try:
        with open(path, "rb") as file:
            limit_bytes(os.fstat(file.fileno()).st_size, str(path))
            data = file.read(MAX_BYTES + 1)  # A pipe has no size to ask for.
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    limit_bytes(len(data), str(path))
    return data


def read_cells(data: bytes, name: str, names: Names, or_sentences: bool = False) -> dict[str, Rows]:
    """Each sheet that holds anything. The content decides the format, whatever the file's name."""
    if is_saved(data):
        return {name: list(enumerate(parse_saved(data, name).examples, 1))}
    if data.startswith(ZIP):
        return read_workbook(data, name)
    rows = read_delimited(data, name, names, or_sentences)
    return {"": rows} if rows else {}


def format_of(path: PathLike) -> str:
    """`xlsx` or `csv` if the name ends so, or else `tsv`."""
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_SPREADSHEETS:
        raise InputError(f"{path}: {suffix} cannot be written; end the name in .xlsx, .csv or .tsv")
    return suffix[1:] if suffix in (".xlsx", ".csv") else "tsv"


def format_cells(columns: Sequence[str], rows: Sequence[Sequence[str]], name: str) -> bytes:
    """The bytes of a file called `name`."""
    if format_of(name) == "xlsx":
        return format_workbook([Sheet("Table", columns, rows)])
    return format_delimited([columns, *rows], "," if format_of(name) == "csv" else "\t")
