"""Read test predictions that were made elsewhere, for a submission's zip."""

from pathlib import Path

from reinflect.corpus.io.table import PREDICTED, TARGET, Table, read_table
from reinflect.errors import InputError


def prediction_file(folder: Path, language: str) -> Path:
    if not folder.is_dir():
        raise InputError(f"{folder}: --predictions takes folders that each hold <language>-test.tsv")
    found = sorted(path for path in folder.iterdir() if path.stem == f"{language}-test")
    if not found:
        raise InputError(f"{folder}: there is no {language}-test.tsv; add it, or pick some --languages")
    if len(found) > 1:
        raise InputError(f"{folder}: both {found[0].name} and {found[1].name}; keep one")
    return found[0]


def checked_predictions(path: Path, test: Table) -> Table:
    """The test file's rows, with the file's `Predicted Target` or, if it has none, its `Target`."""
    table = read_table(path)
    table.require_rows_of(test)
    column = TARGET if PREDICTED not in table.columns and TARGET in table.columns else PREDICTED
    return test.with_columns({PREDICTED: table.filled(column)})
