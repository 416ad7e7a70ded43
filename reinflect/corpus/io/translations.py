"""The column that translates each row's source."""

from reinflect.corpus.io.table import Table
from reinflect.corpus.spelling import normalize

TRANSLATION = "Translation"
_HEADINGS = ("translation", "traducción", "traduccion")


def translations(table: Table) -> list[str]:
    """Each row's translation; all empty if there is no such column."""
    name = next((name for name in table.columns if normalize(name).lower() in _HEADINGS), None)
    return list(map(normalize, table.column(name))) if name else [""] * len(table.rows)
