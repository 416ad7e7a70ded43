"""Find and read the tables of a grammar, and tell their kinds by their headings."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median_high

from reinflect.corpus.io.cells import ZIP, read_bytes
from reinflect.corpus.io.delimited import DELIMITERS, decoded, split_rows
from reinflect.corpus.io.header import CHANGE, COLUMN_NAMES, SOURCE, find_header
from reinflect.corpus.io.importers.headings import ASIDE, MEANING, heading_of
from reinflect.corpus.io.workbook import read_workbook
from reinflect.corpus.limits import MAX_TITLE_ROWS
from reinflect.corpus.saved import Cells, Grammar, is_saved, parse_saved
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.files import Paths, path_list

LEXICON, AFFIXES, SOUNDS = KINDS = ("lexicon", "affixes", "sounds")
SLOT, FORM, TAGS, LEXEME, RULE = "Slot", "Form", "Tags", "Lexeme", "Rule"
_HEADINGS = {
    SLOT: "slots?|position|posici[oó]n|casilla|ranura",
    FORM: "forms?|formas?|affix|afijo",
    TAGS: "tags?|features|etiquetas?|rasgos",
    LEXEME: "lexem[ea]|lemm?a",
    RULE: "rules?|reglas?",
}
SYMBOL = r"[^\s{}(),#+./_=>→…-]+"
"""A sound or the name of a class, in a rule."""
_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}


@dataclass(frozen=True)
class GrammarTable:
    name: str
    kind: str
    columns: list[str]
    rows: list[tuple[int, list[str]]]
    """Each with its line, and with a cell for each column."""

    def records(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row by its headings, after where it is."""
        for line, row in self.rows:
            yield f"{self.name}, line {line}", dict(zip(self.columns, row, strict=True))

    def holds_forms(self, column: str) -> bool:
        """As opposed to glosses, classes and notes."""
        if self.kind != LEXICON:
            return column == (FORM if self.kind == AFFIXES else RULE)
        return bool(column) and heading_of(column) not in (MEANING, ASIDE)


def read_tables(paths: Paths) -> Grammar:
    """The tables of these files, workbooks, folders and saved systems."""
    grammar: Grammar = {}
    for path in grammar_files(paths):
        for name, cells in _tables(path):
            grammar[f"{path.parent / name}" if name in grammar else name] = cells
    return grammar


def grammar_files(paths: Paths) -> list[Path]:
    found = []
    for path in map(Path, path_list(paths)):
        if not (files := _files_in(path) if path.is_dir() else [path]):
            raise InputError(f"{path}: there is no table in this folder; name a language's own folder")
        found += files
    return list(dict.fromkeys(found))


def files_by_language(paths: Paths, languages: Sequence[str]) -> dict[str, list[Path]]:
    """A language has the folder with its name, and files such as `<language>-lexicon.csv`.

    A file that is named by itself need only start with `<language>-`. For one language, any will do.
    """
    found: dict[str, list[Path]] = {language: [] for language in languages}
    for path in map(Path, path_list(paths)):
        own = {language: _files_of(language, path) for language in languages}
        if len(languages) == 1 and not path.is_dir():
            own[languages[0]] = [path]
        if not any(own.values()):
            raise InputError(
                f"{path}: no grammar here is named for {', '.join(languages)}; "
                "give a folder for each language, or files such as <language>-lexicon.csv"
            )
        for language, files in own.items():
            found[language] += files
    return found


def tables_of(grammar: Grammar, kind: str) -> list[GrammarTable]:
    return [table for name, cells in grammar.items() if (table := _table(name, cells)).kind == kind]


def respelt(grammar: Grammar, spell: Callable[[str], str]) -> Grammar:
    """The same tables, with `spell` applied to all that is in the language."""
    result = {name: list(cells) for name, cells in grammar.items()}
    for name, cells in result.items():
        table = _table(name, cells)
        respell = partial(_symbols_respelt, spell) if table.kind != LEXICON else spell
        forms = list(map(table.holds_forms, table.columns))
        for line, row in table.rows:
            cells[line - 1] = [
                respell(cell) if is_form else cell for cell, is_form in zip(row, forms, strict=True)
            ]
    return result


def _symbols_respelt(spell: Callable[[str], str], cell: str) -> str:
    return re.sub(SYMBOL, lambda symbol: symbol[0] if symbol[0].isupper() else spell(symbol[0]), cell)


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES and path.name[0] not in ".~"
    )


def _files_of(language: str, path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.name.startswith(f"{language}-") else []
    if path.resolve().name == language:
        return _files_in(path)
    named = [
        file
        for file in _files_in(path)
        if file.stem.lower() in (f"{language.lower()}-{kind}" for kind in KINDS)
    ]
    return named + (_files_in(path / language) if (path / language).is_dir() else [])


def _tables(path: Path) -> Iterator[tuple[str, Cells]]:
    """Empty rows are kept, so that a row's index gives its line."""
    data = read_bytes(path)
    if is_saved(data):
        yield from parse_saved(data, str(path)).grammar.items()
        return
    if data.startswith(ZIP):
        sheets = {f"{path.name}, sheet {name}": rows for name, rows in read_workbook(data, str(path)).items()}
    else:
        text = decoded(data, str(path))
        sheets = {path.name: split_rows(text, _delimiter(text), str(path))}
    if not any(sheets.values()):
        raise InputError(f"{path}: the file is empty")
    for name, rows in sheets.items():
        if (
            (header := find_header(rows[:1], COLUMN_NAMES))
            and header.start
            and {SOURCE, CHANGE} <= {*header.columns}
        ):
            raise InputError(f"{name}: these are examples, not a grammar; give them to --train")
        by_line = dict(rows)
        yield name, [by_line.get(line, []) for line in range(1, max(by_line) + 1)]


def _delimiter(text: str) -> str:
    """Headings and glosses hold commas, so any other mark that most lines have comes first."""
    lines = list(filter(str.strip, text.splitlines()))[:200] or [""]
    counts = {mark: median_high(line.count(mark) for line in lines) for mark in DELIMITERS}
    return max(
        DELIMITERS,
        key=lambda mark: (counts[mark] > 0, counts[mark] > 0 or mark in lines[0], mark == "\t", mark != ","),
    )


def _table(name: str, cells: Cells) -> GrammarTable:
    rows = [(line, row) for line, row in enumerate(cells, 1) if any(map(normalize, row))]
    for index, (_, row) in enumerate(rows[:-1][:MAX_TITLE_ROWS]):
        header = list(map(normalize, row))
        named = [next((n for n, p in _HEADINGS.items() if re.fullmatch(p, h.lower())), h) for h in header]
        is_affixes = SLOT in named and (FORM in named or TAGS in named)
        kind = SOUNDS if RULE in named else AFFIXES if is_affixes else LEXICON
        if kind == AFFIXES and not {FORM, TAGS} <= {*named}:
            raise InputError(f"{name}: an affix table needs the columns {SLOT}, {FORM} and {TAGS}")
        if kind != LEXICON or sum(map(bool, header)) > 1:
            columns = header if kind == LEXICON else named
            body = [
                (line, _cells(row, columns, kind, f"{name}, line {line}")) for line, row in rows[index + 1 :]
            ]
            return GrammarTable(name, kind, columns, body)
    raise InputError(
        f"{name}: a table needs a row of headings and rows under it: {RULE}; or {SLOT}, {FORM} and {TAGS}; "
        "or, for a lexicon, one for each form"
    )


def _cells(row: Sequence[str], columns: Sequence[str], kind: str, where: str) -> list[str]:
    cells = [normalize(cell) for cell in row] + [""] * (len(columns) - len(row))
    if kind != LEXICON and any(cells[len(columns) :]):
        raise InputError(
            f"{where}: more cells than headings; put a cell that holds commas in quotation marks"
        )
    if kind == AFFIXES and (form := columns.index(FORM)) < len(row) and row[form] != row[form].strip():
        cells[form] += " "  # It marks a word of its own.
    return cells[: len(columns)]
