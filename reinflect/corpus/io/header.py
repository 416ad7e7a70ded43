"""Name the columns of a table, and find its header among a file's first rows."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

lazy from rapidfuzz.distance import LCSseq

from reinflect.corpus.example import split_tags
from reinflect.corpus.limits import MAX_TITLE_ROWS
from reinflect.corpus.spelling import normalize

ID, SOURCE, CHANGE, TARGET = OFFICIAL_COLUMNS = ("ID", "Source", "Change", "Target")
PREDICTED, CONFIDENCE = "Predicted Target", "Confidence"
TRANSLATION, INSTRUCTION, NOTES = "Translation", "Instruction", "Notes"
ALTERNATIVES = ("Alternative 2", "Alternative 3")
SUGGESTED = "Original Suggestion"
"""A sheet's copy of `Predicted Target`, by which a correction typed over that is known."""

Rows = list[tuple[int, list[str]]]
"""The rows of a file that hold anything, each with its line number."""

Names = Mapping[str, str]
"""Each column's own name, and the other headings that mean it, separated by commas."""

_LOOSE_HEADINGS = "predictions, predicted, hypothesis, hypotheses, output, system output, predicciones"
"""Each means the predictions only where no other heading may."""

_SPANISH = {
    SOURCE: "Oración",
    TRANSLATION: "Traducción",
    INSTRUCTION: "Instrucción",
    TARGET: "Respuesta",
    PREDICTED: "Respuesta sugerida",
    ALTERNATIVES[0]: "Alternativa 2",
    ALTERNATIVES[1]: "Alternativa 3",
    CONFIDENCE: "Confianza",
    NOTES: "Notas",
    CHANGE: "Cambio",
    SUGGESTED: "Sugerencia original",
}
"""The headings of a Spanish review sheet."""

COLUMN_NAMES: Names = {
    ID: "identificador",
    SOURCE: "sentence, sentences, source sentence, original, fuente, origen, oración, oraciones, frase, "
    "frases, oración original, oración fuente, oración de origen, frase original, texto original",
    CHANGE: "changes, tags, cambio, cambios, etiqueta, etiquetas, transformación, cambio gramatical",
    TARGET: "target sentence, result, answer, objetivo, destino, meta, resultado, respuesta, "
    "oración objetivo, oración meta, oración de destino, oración resultante, frase objetivo",
    PREDICTED: f"prediction, predicción, objetivo predicho, respuesta sugerida, {_LOOSE_HEADINGS}",
} | {name: heading for name, heading in _SPANISH.items() if name not in (*OFFICIAL_COLUMNS, PREDICTED)}

# `type: neg` in any case, or a bare tag in capitals such as `V.PTCP`, `3` or `NOM(1,SG)`.
_TAG = re.compile(r"[\w\[\]]+ ?: ?\S+|[A-Z0-9][A-Z0-9_./+-]*(?:\([A-Z0-9].*\))?")
# UniMorph has odder ones, such as `N;non{NOM}`, but never with a space.
_UNIMORPH = re.compile(r"[A-Z][A-Z0-9_.|]*;[!-~]+")
_DIGIT = re.compile(r"\d")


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
    meanings = _meanings(names)
    named = [_named(cells, meanings) for cells in head]
    counts = [len(names.keys() & columns) for columns in named]
    most = max(counts, default=0)
    if most < 2 and CHANGE in names and (implied := _implied(head)):
        return implied
    # Further down, a lone `original` or `frase` is more likely a word of the language than a heading.
    if most > 1 or (most and counts.index(most) < 2):
        return Header(named[counts.index(most)], counts.index(most) + 1, (most, 0))
    return None


def in_spanish(columns: Sequence[str]) -> tuple[str, ...]:
    """Headings that read back as these columns: `Source` stays beside an extra column called `Original`."""
    meanings = _meanings(COLUMN_NAMES)
    contested = {meanings.get(_folded(column)) for column in columns if column not in COLUMN_NAMES}
    return tuple(column if column in contested else _SPANISH.get(column, column) for column in columns)


def width(cells: Sequence[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((index for index in range(len(cells), 0, -1) if normalize(cells[index - 1])), 0)


def _meanings(names: Names) -> dict[str, str]:
    return {
        _folded(heading): name
        for name, others in names.items()
        for heading in (name, *others.split(","))
        if heading
    }


def _folded(heading: str) -> str:
    """`Oración_original:` is `oracionoriginal`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", heading[:100].casefold())))


def _named(cells: Sequence[str], meanings: Mapping[str, str]) -> tuple[str, ...]:
    """Beside a column called `Source`, one called `Original` is only an extra."""
    cells = cells[: width(cells)]
    headings = list(map(_folded, cells))
    taken = {meanings[key] for key in headings if key in meanings and key == _folded(meanings[key])}
    if sum(meanings.get(key) == PREDICTED for key in headings) > 1:
        loose = set(map(_folded, _LOOSE_HEADINGS.split(",")))
        meanings = {key: name for key, name in meanings.items() if key not in loose}
    return tuple(
        name if (name := meanings.get(key)) and (name not in taken or key == _folded(name)) else cell
        for cell, key in zip(cells, headings, strict=True)
    )


def _implied(head: Sequence[Sequence[str]]) -> Header | None:
    """The official columns in their order, less any `ID` or `Target`; or UniMorph's lemma, form and tags."""
    start = next((index for index, cells in enumerate(head) if width(cells) > 1), len(head))
    body = head[start:]
    readings = []
    for index in (2, 1):
        tags = [cells[index] for cells in body if len(cells) > index and are_tags(cells[index])]
        if 2 * len(tags) > len(body) and len(body[0]) > index and are_tags(body[0][index]):
            columns = OFFICIAL_COLUMNS[1:] if index == 1 else _with_tags_third(body)
            # A form in capitals, or with a colon for length, passes for a tag, but not as well as tags do.
            fit = sum(1 + (";" in cell) + (cell == cell.upper()) for cell in tags)
            readings += [(fit, Header(columns, start, (1, len(tags) * len(columns))))] if columns else []
    return max(readings, key=lambda reading: reading[0])[1] if readings else None


def _with_tags_third(body: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Before the tags stand an ID and a source, or a lemma and its form. Digits may be tones."""
    pairs = [(cells[0].casefold(), cells[1].casefold()) for cells in body if len(cells) > 1]
    are_alike = 2 * sum(2 * LCSseq.similarity(one, two) > len(one) > 1 for one, two in pairs) > len(pairs)
    has_semicolons = any(";" in cell for cells in body for cell in cells[2:3])
    if all(_DIGIT.search(one) for one, _ in pairs):
        are_forms = are_alike and all(_DIGIT.search(two) for _, two in pairs)
    else:
        are_forms = are_alike or has_semicolons
    if are_forms and (len(body[0]) == 3 or (are_alike and has_semicolons)):
        return SOURCE, TARGET, CHANGE
    return OFFICIAL_COLUMNS if len(body[0]) > 3 or _DIGIT.search(body[0][0]) else ()


def are_tags(cell: str) -> bool:
    tags = split_tags(text := normalize(cell))
    return bool(_UNIMORPH.fullmatch(text) or (tags and all(map(_TAG.fullmatch, tags))))


def is_named_tag(cell: str) -> bool:
    """It starts as `TYPE:NEG` does, and as no word does."""
    return bool(re.match(r"\s*[A-Z][A-Z_\[\]]+: ?[A-Z0-9]", cell)) and are_tags(cell)
