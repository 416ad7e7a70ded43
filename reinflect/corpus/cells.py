"""Turn a file into rows of cells, and rows of cells into a file's bytes."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from reinflect.errors import InputError


def read_cells(data: bytes, name: str) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with its line number."""
    import charset_normalizer

    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise InputError(f"{name}: this is not a table of text")
    text = str(decoded)
    delimiter = max("\t,;", key=text.lstrip().partition("\n")[0].count) if "\t" not in text else "\t"
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        return [(reader.line_num, cells) for cells in reader if any(cell.strip() for cell in cells)]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}") from None


def format_cells(columns: Sequence[str], rows: Sequence[Sequence[str]], name: str) -> bytes:
    """The bytes of a file called `name`: CSV if it ends so, or else TSV."""
    import pandas as pd

    delimiter = "," if Path(name).suffix.lower() == ".csv" else "\t"
    frame = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    return frame.to_csv(sep=delimiter, index=False, lineterminator="\n").encode()
