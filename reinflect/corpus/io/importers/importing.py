"""Make one training table of the files to import, and say what was understood."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from reinflect.corpus.io.cells import ZIP, format_of, read_bytes
from reinflect.corpus.io.damage import garbled_word
from reinflect.corpus.io.delimited import DELIMITERS, decoded, split_rows
from reinflect.corpus.io.header import (
    CHANGE,
    COLUMN_NAMES,
    OFFICIAL_COLUMNS,
    SOURCE,
    TRANSLATION,
    Rows,
    find_header,
)
from reinflect.corpus.io.importers.flex import is_flex, read_flex
from reinflect.corpus.io.importers.form import PRESENT, Form
from reinflect.corpus.io.importers.grid import grid_forms
from reinflect.corpus.io.importers.headings import heading_of
from reinflect.corpus.io.importers.interlinear import interlinear_forms
from reinflect.corpus.io.importers.pairs import pairs, paradigms_of
from reinflect.corpus.io.importers.toolbox import is_toolbox, read_toolbox
from reinflect.corpus.io.importers.treebank import is_treebank, treebank_forms
from reinflect.corpus.io.paradigm_sheet import holds_guesses
from reinflect.corpus.io.table import Table
from reinflect.corpus.io.workbook import read_workbook
from reinflect.corpus.limits import limit_rows, limit_sentence
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, path_list, refuse_to_overwrite
from reinflect.options import listed

GRID, TREEBANK, FLEX, TOOLBOX = "a conjugation grid", "a CoNLL-U treebank", "FLEx text", "Toolbox text"
MAX_LISTED = 12

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Imported:
    table: Table
    understood: tuple[str, ...]
    """Lines for the user: each file's kind, then the lexemes and the tags."""


def import_examples(
    inputs: Paths,
    output: PathLike | None = None,
    *,
    parts_of_speech: Sequence[str] = (),
    overwrite: bool = False,
) -> Imported:
    """Pair the forms in conjugation grids, treebanks and interlinear text. Each file is known by its content.

    By default, a treebank gives its verbs, and interlinear text all its words.
    """
    names = list(map(str, path_list(inputs)))
    if output:
        format_of(output)
        refuse_to_overwrite(output, names, overwrite)
    forms: list[Form] = []
    understood = []
    for name in names:
        kind, found = _read(name)
        for word in filter(None, (garbled_word(form.text) for form in found)):
            raise InputError(f"{name}: “{word}” is garbled; save the original as XLSX or in UTF-8")
        if kind == GRID and len(names) > 1:  # Two workbooks may each call a verb `Sheet1`.
            found = [replace(form, lexeme=f"{form.lexeme} ({name})") for form in found]
        wanted = () if kind == GRID else listed(parts_of_speech) or (["VERB"] if kind == TREEBANK else ())
        chosen = _with_parts_of_speech(found, wanted, name)
        understood.append(
            f"{name}: {kind}, with {len(chosen):,} forms" + (f" of {', '.join(wanted)}" if wanted else "")
        )
        forms += chosen
    paradigms = paradigms_of(forms)
    table = _table(paradigms, forms, ", ".join(names))
    if output:
        table.write(output, overwrite)
    return Imported(table, (*understood, *_account(paradigms, forms)))


def _read(name: str) -> tuple[str, list[Form]]:
    data = read_bytes(name)
    if data.startswith(ZIP):
        sheets = read_workbook(data, name)
    elif is_flex(data):
        return FLEX, list(interlinear_forms(read_flex(data, name)))
    elif is_treebank(text := decoded(data, name)):
        return TREEBANK, list(treebank_forms(text, name))
    elif is_toolbox(text):
        return TOOLBOX, list(interlinear_forms(read_toolbox(text, name)))
    else:
        lines = text.splitlines()
        delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
        sheets = {"": split_rows(text, delimiter, name)}
    if any(map(holds_guesses, sheets.values())):
        raise InputError(f"{name}: this sheet holds guesses; give it to --train as it is, after your table")
    if any(map(_is_training_table, sheets.values())):
        raise InputError(
            f"{name}: this is a table of {SOURCE} and {CHANGE} already; give it to --train as it is"
        )
    return GRID, grid_forms(sheets, name)


def _is_training_table(rows: Rows) -> bool:
    header = find_header(rows, COLUMN_NAMES)
    if not header or not {SOURCE, CHANGE} <= set(header.columns):
        return False
    return header.certainty[0] > 1 or (
        all(first := rows[header.start][1][:3]) and not any(map(heading_of, first))
    )


def _with_parts_of_speech(forms: list[Form], wanted: Sequence[str], name: str) -> list[Form]:
    folded = {part.casefold() for part in wanted}
    chosen = [form for form in forms if not wanted or form.part_of_speech.casefold() in folded]
    if forms and not chosen:
        present = _listed(
            part or "none" for part, _ in Counter(f.part_of_speech for f in forms).most_common()
        )
        raise InputError(f"{name}: no word is {' or '.join(wanted)}; its parts of speech are {present}")
    return chosen


def _table(paradigms: Sequence[Sequence[Form]], forms: Sequence[Form], name: str) -> Table:
    lexeme_count = len({form.lexeme for form in forms})
    if not paradigms:
        marked = sum(bool(form.features) for form in forms)
        raise InputError(
            f"{name}: too little to learn from. Of {len(forms):,} forms, {marked:,} have features or glossed "
            f"affixes, and none of the {lexeme_count:,} lexemes has two forms that differ in them"
        )
    limit_rows(2 * sum(len(paradigm) - 1 for paradigm in paradigms), f"the pairs of {name}")
    rows: dict[tuple[str, str, str], str] = {}
    for source, change, target in pairs(paradigms):
        rows.setdefault(
            (limit_sentence(source.text), change, limit_sentence(target.text)), source.translation
        )
    if max(Counter(change for _, change, _ in rows).values()) < 3:
        log.warning(
            "%s: this may be too little to learn from. %d of %d lexemes have two or more forms, "
            "and no change is seen three times",
            *(name, len(paradigms), lexeme_count),
        )
    cells = tuple((str(number), *row) for number, row in enumerate(rows, 1))
    table = Table(name, OFFICIAL_COLUMNS, cells, tuple(range(2, len(rows) + 2)))
    return table.with_columns({TRANSLATION: list(rows.values())} if any(rows.values()) else {})


def _account(paradigms: Sequence[Sequence[Form]], forms: Sequence[Form]) -> Iterator[str]:
    yield f"Lexemes with two or more forms ({len(paradigms):,}): {_listed(p[0].lexeme for p in paradigms)}"
    values: dict[str, list[str]] = defaultdict(list)
    for paradigm in paradigms:
        for form in paradigm:
            for category, value in form.features.items():
                values["Glosses" if value == PRESENT else category].append(
                    category if value == PRESENT else value
                )
    yield from (f"{category}: {_listed(found)}" for category, found in values.items())
    spellings: dict[object, set[str]] = defaultdict(set)
    for form in forms:
        spellings[form.cell].add(form.text)
    if several := [sorted(texts) for texts in spellings.values() if len(texts) > 1]:
        yield (
            f"Cells with several forms, of which the commonest or first is kept ({len(several):,}): "
            + _listed(map(" / ".join, several), 3)
        )


def _listed(items: Iterable[str], count: int = MAX_LISTED) -> str:
    distinct = list(dict.fromkeys(items))
    return ", ".join(distinct[:count]) + (", …" if len(distinct) > count else "")
