"""Find each form in a block, with all the labels that stand above it and beside it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reinflect.corpus.io.importers.blocks import Block
from reinflect.corpus.io.importers.headings import (
    ASIDE,
    MEANING,
    VERB,
    category_of,
    common_category,
    heading_of,
)

SHEET, CORNER, ROW, COLUMN = "?sheet", "?corner", "?row", "?column"
"""An axis is `VERB`, a category's name, or starts with `?` while its meaning is not known."""
DISTINCT = 0.75
"""Once the columns of labels tell this share of the rows apart, the next column holds forms."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cell:
    text: str
    labels: dict[str, str]
    """By axis, the outermost first."""
    translation: str
    where: str


def find_cells(block: Block, sheet: str, where: str) -> Iterator[Cell]:
    columns = list(zip(*(cells for _, cells in block.body), strict=True))
    header = block.header or [[str(n or "") for n in range(len(columns))]]
    headings = [next(filter(None, reversed(column)), "") for column in zip(*header, strict=True)]
    roles = list(map(heading_of, headings))
    meanings = [n for n, role in enumerate(roles) if role == MEANING]
    if roles[0] == MEANING and VERB not in roles:
        roles[0] = VERB
    down, start = _labels_down(columns, headings, roles)
    forms = [n for n in range(start, len(columns)) if headings[n] and roles[n] not in (MEANING, ASIDE)]
    for n in range(start, len(columns)):
        if n not in forms and n not in meanings and any(columns[n]):
            log.warning(
                "%s: left out the column %s",
                where,
                f"“{headings[n]}”" if headings[n] else "that has no heading",
            )
    across = _labels_across(header, forms, block.across)
    outer = {SHEET: sheet, **block.titles, CORNER: "" if roles[0] else headings[0]}
    meaning = outer.pop(MEANING, "")
    # One column of translations gives each row's first form; several give the forms to their left.
    translated = dict(
        zip(forms[:1] if len(meanings) == 1 else [n - 1 for n in meanings], meanings, strict=False)
    )
    for row, (line, cells) in enumerate(block.body):
        for n in forms:
            if any(map(str.isalpha, cells[n])) and cells[n].lower() != "n/a":
                labels = outer | {axis: down[axis][row] for axis in down} | {a: across[a][n] for a in across}
                translation = cells[translated[n]] if n in translated else ""
                labels = {axis: label for axis, label in labels.items() if label}
                yield Cell(cells[n], labels, translation or meaning, f"{where}, line {line}")


def _labels_down(
    columns: Sequence[Sequence[str]], headings: Sequence[str], roles: Sequence[str | None]
) -> tuple[dict[str, list[str]], int]:
    """Each row's label on each axis, and the first column of forms."""
    down: dict[str, list[str]] = {}
    start = 0
    for column, heading, role in zip(columns[:-1], headings, roles, strict=False):
        if role not in (MEANING, ASIDE):
            told_apart = len(set(zip(*down.values(), strict=True))) >= DISTINCT * len(column)
            category = None if role == VERB else common_category(column)
            if category_of(heading) or (heading and told_apart and not (role or category)):
                break
            own = f"?{heading.upper() or f'row {len(down) + 1}'}" if down else ROW
            down[role or category or own] = _filled(column)
        start += 1
    if set(down) <= {VERB}:  # One verb a row, so two rows with one name are two verbs.
        down[VERB] = list(_numbered(down.get(VERB) or columns[start]))
    return down, start


def _labels_across(
    header: Sequence[Sequence[str]], forms: Sequence[int], named: str | None
) -> dict[str, dict[int, str]]:
    """Each column's label on each axis. A label in an upper row spans the blank cells to its right."""
    across: dict[str, dict[int, str]] = {}
    for cells in header:
        labels = [cells[n] for n in forms]
        labels = labels if cells is header[-1] else _filled(labels)
        axis = common_category(labels) or named or COLUMN
        across[f"{COLUMN} {len(across) + 1}" if axis in across else axis] = dict(
            zip(forms, labels, strict=True)
        )
    return across


def _filled(labels: Sequence[str]) -> list[str]:
    """Merged cells are read as one label and then blanks."""
    last = ""
    return [last := label or last for label in labels]


def _numbered(names: Sequence[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"
