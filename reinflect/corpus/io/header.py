"""Name the columns of a table, and find its header among a file's first rows."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reinflect.corpus.limits import MAX_TITLE_ROWS
from reinflect.corpus.spelling import normalize

ID, SOURCE, CHANGE, TARGET = OFFICIAL_COLUMNS = ("ID", "Source", "Change", "Target")
PREDICTED, CONFIDENCE = "Predicted Target", "Confidence"
ALTERNATIVES = ("Alternative 2", "Alternative 3")

Rows = list[tuple[int, list[str]]]
"""The rows of a file that hold anything, each with its line number."""

Names = Mapping[str, str]
"""Each column's own name, and the other headings that mean it, separated by commas."""

COLUMN_NAMES: Names = {
    ID: "identificador",
    SOURCE: "sentence, sentences, source sentence, original, fuente, origen, oración, oraciones, frase, "
    "frases, oración original, oración fuente, oración de origen, frase original, texto original",
    CHANGE: "changes, tags, cambio, cambios, etiqueta, etiquetas, transformación, cambio gramatical",
    TARGET: "target sentence, result, answer, objetivo, destino, meta, resultado, respuesta, "
    "oración objetivo, oración meta, oración de destino, oración resultante, frase objetivo",
    PREDICTED: "prediction, predicción, objetivo predicho",
    CONFIDENCE: "confianza",
    **dict.fromkeys(ALTERNATIVES, ""),
}

# `type: neg` in any case, or a bare tag in capitals such as `V.PTCP` or `3`.
_TAG = re.compile(r"[\w\[\]]+ ?: ?\S+|[A-Z0-9][A-Z0-9_./+-]*")


@dataclass(frozen=True)
class Header:
    columns: tuple[str, ...]
    start: int
    """The place of the first row of data."""
    certainty: tuple[int, int]
    """Decides between readings of one file: how many columns are named, then how many cells fit."""


def find_header(rows: Rows, names: Names) -> Header | None:
    """The row that names most columns, or else the columns that the place of the tags implies."""
    head = [cells for _, cells in rows[:MAX_TITLE_ROWS]]
    meanings = {
        _folded(heading): name
        for name, others in names.items()
        for heading in (name, *others.split(","))
        if heading
    }
    named = [_named(cells, meanings) for cells in head]
    counts = [len(names.keys() & columns) for columns in named]
    most = max(counts, default=0)
    if most < 2 and CHANGE in names and (implied := _implied(head)):
        return implied
    # Further down, a lone `original` or `frase` is more likely a word of the language than a heading.
    if most > 1 or (most and counts.index(most) < 2):
        return Header(named[counts.index(most)], counts.index(most) + 1, (most, 0))
    return None


def width(cells: Sequence[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((index for index in range(len(cells), 0, -1) if normalize(cells[index - 1])), 0)


def _folded(heading: str) -> str:
    """`Oración_original:` is `oracionoriginal`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", heading[:100].casefold())))


def _named(cells: Sequence[str], meanings: Mapping[str, str]) -> tuple[str, ...]:
    """Beside a column called `Source`, one called `Original` is only an extra."""
    cells = cells[: width(cells)]
    headings = list(map(_folded, cells))
    taken = {meanings[key] for key in headings if key in meanings and key == _folded(meanings[key])}
    return tuple(
        name if (name := meanings.get(key)) and (name not in taken or key == _folded(name)) else cell
        for cell, key in zip(cells, headings, strict=True)
    )


def _implied(head: Sequence[Sequence[str]]) -> Header | None:
    """The official columns in their order, of which `ID` and `Target` may be absent."""
    start = next((index for index, cells in enumerate(head) if width(cells) > 1), len(head))
    body = head[start:]
    for columns in (OFFICIAL_COLUMNS, OFFICIAL_COLUMNS[1:]):
        index = columns.index(CHANGE)
        tagged = [len(cells) > index and _are_tags(cells[index]) for cells in body]
        if body and tagged[0] and 2 * sum(tagged) > len(body):
            if ID in columns and len(body[0]) == 3 and not any(map(str.isdigit, body[0][0])):
                return None  # Two sentences and then the tags: nothing says which is the source.
            return Header(columns, start, (1, sum(tagged) * len(columns)))
    return None


def _are_tags(cell: str) -> bool:
    tags = [tag.strip() for tag in re.split("[,;]", normalize(cell)) if tag.strip()]
    return bool(tags) and all(map(_TAG.fullmatch, tags))
