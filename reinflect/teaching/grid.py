"""A paradigm's forms, and their layout in rows and columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from reinflect.corpus.example import Change
from reinflect.corpus.io.paradigm_sheet import NO_FORM
from reinflect.corpus.tags import TagNames
from reinflect.teaching.cells import Features
from reinflect.teaching.wording import wording

ATTESTED, CHECKED, GUESSED = "attested", "checked", "guessed"
MARKS = {ATTESTED: "", CHECKED: " ✓", GUESSED: " (?)"}
"""They tell forms apart where there is no colour."""


@dataclass(frozen=True)
class Cell:
    change: Change
    """What leads to it from the source. It is empty in the source's own cell."""
    text: str = NO_FORM
    status: str = ATTESTED
    confidence: float | None = None


Row = tuple[tuple[str, ...], tuple[Cell, ...]]


@dataclass(frozen=True)
class Paradigm:
    """Each row is its labels and its cells. A cell has a `change`, a `text`, a `confidence` if it is a guess,
    and a `status`: `attested`, `checked` or `guessed`.
    """

    source: str
    source_tags: Change
    headings: tuple[str, ...]
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


def blocks(paradigm: Paradigm) -> list[tuple[str, list[Row]]]:
    """The rows under titles made of all their labels but the last, which keeps a table narrow."""
    return [(title, list(rows)) for title, rows in groupby(paradigm.rows, lambda row: ", ".join(row[0][:-1]))]


def lay_out_paradigm(
    source: str,
    own: Features,
    cells: Sequence[Features],
    across: Sequence[str],
    fill: Callable[[Features], Cell],
    names: TagNames,
    language: str,
) -> Paradigm:
    """The tags `across` are the last category's. A grid that would be mostly gaps becomes a list."""
    words = wording(language)

    def label(tags: str) -> str:
        named = (names.in_words(t) or t.rpartition(":")[2].replace("_", " ") for t in Change.parse(tags))
        return ", ".join(named) or words["as_source"]

    *down, last = cells[0]
    source_tags = Change.parse(own.values())
    lines = dict.fromkeys(tuple(cell[category] for category in down) for cell in cells)
    if not down or 2 * len(cells) <= len(lines) * len(across):
        listed = tuple(((names.describe(c.change) or words["as_source"],), (c,)) for c in map(fill, cells))
        return Paradigm(source, source_tags, (words["change_to"],), (words["form"],), listed)
    rows = tuple(
        (
            tuple(map(label, line)),
            tuple(fill(dict(zip(down, line, strict=True)) | {last: tag}) for tag in across),
        )
        for line in lines
    )
    headings = tuple(names.names.get(category, category).upper() for category in down)
    return Paradigm(source, source_tags, headings, tuple(map(label, across)), rows)
