"""Forms from conjugation grids. One of a grid's axes holds the verbs, and the others are categories."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

lazy from rapidfuzz.fuzz import partial_ratio

from reinflect.corpus.io.header import Rows
from reinflect.corpus.io.importers.blocks import TITLE, find_blocks
from reinflect.corpus.io.importers.cells import CORNER, ROW, SHEET, Cell, find_cells
from reinflect.corpus.io.importers.form import Form, as_tag
from reinflect.corpus.io.importers.headings import ASIDE, VERB, common_category, features_of, heading_of
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

_PLACES = (SHEET, TITLE, CORNER)
_HOW_TO_SAY = (
    "Write Verb as the heading of the verbs' names (in a row above them, if they run across), "
    "or “Verb: NAME” above a table of one verb"
)
RESEMBLANCE = 70
"""How well a verb's name matches some part of its form, out of 100: `cantar` and `yo canto` have 80."""

log = logging.getLogger(__name__)


def grid_forms(sheets: Mapping[str, Rows], name: str) -> list[Form]:
    cells: list[Cell] = []
    for sheet, rows in sheets.items():
        if heading_of(sheet) != ASIDE:
            where = f"{name}, sheet {sheet}" if len(sheets) > 1 else name
            for block in find_blocks([(line, list(map(normalize, row))) for line, row in rows]):
                cells += find_cells(block, sheet, where)
    if not cells:
        raise InputError(f"{name}: this is not a conjugation grid, a treebank or interlinear text")
    axes: dict[str, dict[str, None]] = defaultdict(dict)
    for cell in cells:
        for axis, label in cell.labels.items():
            axes[axis][label] = None
    labels = {axis: list(found) for axis, found in axes.items()}
    verbs = _verb_axis(cells, labels, name)
    categories = _categories(cells, labels, verbs)
    return _without_remarks(list(_forms(cells, verbs, categories, Path(name).stem)), name)


def _verb_axis(cells: Sequence[Cell], labels: Mapping[str, Sequence[str]], name: str) -> str | None:
    """None if the file has only one verb."""
    if VERB in labels:
        return VERB
    unknown = [axis for axis in labels if axis.startswith("?") and not common_category(labels[axis])]
    unknown.sort(key=lambda axis: (len(labels[axis]) == 1, axis not in _PLACES))
    if named := next((axis for axis in unknown if _names_its_forms(axis, cells)), None):
        return named
    varying = [axis for axis in labels if len(labels[axis]) > 1]
    if not (guess := next((axis for axis in unknown if axis in varying), None)):
        return None
    shown = ", ".join(labels[guess][:3])
    if guess not in _PLACES and len(varying) < 3:
        raise InputError(
            f"{name}: it is not clear whether {shown} are verbs or forms of one verb. {_HOW_TO_SAY}"
        )
    log.warning("%s: %s were taken for verbs. If they are not: %s", name, shown, _HOW_TO_SAY)
    return guess


def _names_its_forms(axis: str, cells: Sequence[Cell]) -> bool:
    """A pronoun stands whole in its forms, while a verb's name only resembles them."""

    def resembles(label: str, form: str) -> bool:
        is_whole = " " in form and label in form.split()
        return len(label) > 2 and not is_whole and partial_ratio(label, form) >= RESEMBLANCE

    return 2 * sum(resembles(cell.labels.get(axis, "").lower(), cell.text.lower()) for cell in cells) > len(
        cells
    )


def _categories(
    cells: Sequence[Cell], labels: Mapping[str, Sequence[str]], verbs: str | None
) -> dict[str, str]:
    """Each axis's category. A sheet or a title has one only if some cells differ in nothing else."""

    def cell_count(axes: Sequence[str]) -> int:
        return len({tuple(map(cell.labels.get, axes)) for cell in cells})

    axes = list(labels)
    for place in _PLACES:
        others = [axis for axis in axes if axis != place]
        if place != verbs and cell_count(others) == cell_count(axes):
            axes = others
    names = {axis: as_tag(axis.removeprefix("?")) for axis in axes if axis != verbs}
    for place in names.keys() & _PLACES:
        if (category := common_category(labels[place])) and category not in names.values():
            names[place] = category
    if ROW in names and CORNER not in axes and len(labels.get(CORNER, ())) == 1 and verbs != VERB:
        names[ROW] = as_tag(labels[CORNER][0])
    return names


def _forms(
    cells: Sequence[Cell], verbs: str | None, categories: Mapping[str, str], only_verb: str
) -> Iterator[Form]:
    paradigms: dict[str, dict[frozenset[tuple[str, str]], tuple[Cell, dict[str, str]]]] = defaultdict(dict)
    for cell in cells:
        if verbs and verbs not in cell.labels:
            raise InputError(f"{cell.where}: no verb's name stands above “{cell.text}” or beside it")
        features: dict[str, str] = {}
        for axis in filter(categories.__contains__, cell.labels):
            features |= features_of(categories[axis], cell.labels[axis])
        paradigm = paradigms[cell.labels[verbs] if verbs else only_verb]
        first, _ = paradigm.setdefault(frozenset(features.items()), (cell, features))
        if first.text != cell.text:
            raise InputError(
                f"{cell.where}: “{cell.text}” has the same labels as “{first.text}” ({first.where}). "
                f"Give each row and column a label of its own. {_HOW_TO_SAY}"
            )
    for verb, paradigm in paradigms.items():
        translations = {cell.translation for cell, _ in paradigm.values()} - {""}
        of_the_verb = translations.pop() if len(translations) == 1 else ""
        for cell, features in paradigm.values():
            for text in cell.text.split(" / "):
                yield Form(text, verb, features, cell.translation or of_the_verb)


def _without_remarks(forms: Sequence[Form], name: str) -> list[Form]:
    """What stands in the cells of most verbs, such as `checked` or `no se dice`, is a form of none."""
    verb_counts = Counter(text for text, _ in dict.fromkeys((form.text, form.lexeme) for form in forms))
    most = max(2, len({form.lexeme for form in forms}) / 2)
    for text in (text for text, count in verb_counts.items() if count > most):
        log.warning("%s: left out “%s”, which stands as a form of %d verbs", name, text, verb_counts[text])
    return [form for form in forms if verb_counts[form.text] <= most]
