"""Cut a sheet into blocks: titles, a header of one row or more, and the rows below it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from reinflect.corpus.io.header import Rows, width
from reinflect.corpus.io.importers.headings import MEANING, VERB, category_of, heading_of

TITLE = "?title"


@dataclass(frozen=True)
class Block:
    titles: dict[str, str] = field(default_factory=dict)
    """By what each names: `VERB`, its `MEANING`, a category, or just a `TITLE`."""
    across: str | None = None
    """What the columns are, where a heading above them says so."""
    header: list[list[str]] = field(default_factory=list)
    body: Rows = field(default_factory=list)


def find_blocks(rows: Rows) -> Iterator[Block]:
    for panel in _panels(rows):
        yield from (block for block in _stacked(panel) if block.body)


def _panels(rows: Rows) -> Iterator[Rows]:
    """Tables that stand side by side, each with its own labels after an empty column. Rows come squared."""
    width = max((len(cells) for _, cells in rows), default=0)
    columns = list(zip(*(cells + [""] * (width - len(cells)) for _, cells in rows), strict=True))
    panels: list[list[tuple[str, ...]]] = []
    for index, column in enumerate(columns):
        if not any(column):
            continue
        labels = set(column) - {""}
        if not panels or (not any(columns[index - 1]) and 2 * len(labels & set(panels[0][0])) > len(labels)):
            panels.append([])
        panels[-1].append(column)
    for panel in panels:
        yield [(line, cells) for (line, _), *cells in zip(rows, *panel, strict=True) if any(cells)]


def _stacked(rows: Rows) -> list[Block]:
    blocks = [Block()]
    row_labels = Counter(cells[0] for _, cells in rows if cells[0] and any(cells[1:]))
    known = set(row_labels)
    for index, (line, cells) in enumerate(rows):
        block, following = blocks[-1], rows[index + 1][1] if index + 1 < len(rows) else [""]
        if cells[0] and not any(cells[1:]) and _must_be_a_header(following, block):
            known.update(following)
        if _is_title(cells, following, block, row_labels, _is_header(following, block, known)):
            blocks.append(_titled(block, cells))
            continue
        # Under a header with merged cells, a row with no label of its own goes on with the header.
        above = rows[index - 1][1]
        is_lower = above in block.header and not all(above[2:])
        is_first = not (block.header or block.body or category_of(cells[0]))
        if is_first or (is_lower and not cells[0]) or _is_header(cells, block, known):
            blocks.append(replace(block, header=[*block.header, cells] if is_lower else [cells], body=[]))
            known.update(filter(None, cells))
        else:
            block.body.append((line, cells))
    return blocks


def _is_title(
    cells: Sequence[str], following: Sequence[str], block: Block, row_labels: Counter[str], above_header: bool
) -> bool:
    filled = list(filter(None, cells))
    if len(filled) == 2 < len(cells):  # A verb's name and its translation.
        is_name = row_labels[cells[0]] == 1 or heading_of(cells[0]) == VERB
        return above_header and is_name and not any(map(category_of, filled))
    if len(filled) > 1 or not (block.header or block.body):
        return len(filled) == 1
    above = category_of(block.body[-1][1][0]) if block.body else None
    is_row_without_forms = cells[0] in row_labels or (above and above == category_of(cells[0]))
    is_label = not (cells[0] and following[0]) and not above_header
    return not (is_row_without_forms or is_label)


def _must_be_a_header(cells: Sequence[str], block: Block) -> bool:
    """It has an empty corner, and could not be one more row of the block."""
    all_labelled = bool(block.body) and all(row[0] for _, row in block.body)
    return not cells[0] and (all_labelled or any(width(row) < width(cells) for row in block.header[-1:]))


def _is_header(cells: Sequence[str], block: Block, known: Collection[str]) -> bool:
    """Where the block has forms, this row has mostly labels."""
    label_count = len(list(takewhile(heading_of, block.header[0]))) if block.header else 0
    rest = list(filter(None, cells[max(1, label_count) :]))
    labels = [c for c in rest if (c in known and c != cells[0]) or category_of(c) or heading_of(c)]
    return 2 * len(labels) > len(rest)


def _titled(block: Block, cells: Sequence[str]) -> Block:
    """The next block, under `cantar`, `Verbo: cantar`, `cantar (to sing)` or `Presente`."""
    title, *beside = filter(None, cells)
    if not cells[0] and (across := heading_of(title)):
        return replace(block, across=across, body=[])
    heading, _, rest = title.partition(":")
    if role := heading_of(heading) if rest or beside else None:
        title = rest.strip() or beside.pop()
    role = role or category_of(title) or TITLE
    titles = {role: title}
    if role in (VERB, TITLE):
        bracketed = re.fullmatch(r"(.+?) \((.+)\)", title)
        titles[role], titles[MEANING] = bracketed.groups() if bracketed else (title, "".join(beside))
    return replace(block, titles=block.titles | titles, body=[])
