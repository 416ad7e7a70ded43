"""Find and read the tables of a grammar, and tell their kinds by their headings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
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
_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}


@dataclass(frozen=True)
class GrammarTable:
    name: str
    kind: str
    columns: list[str]
    rows: list[tuple[int, list[str]]]
    """Each with its line, and with a cell for each column."""

    def holds_forms(self, column: str) -> bool:
        """As opposed to glosses, classes and notes."""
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

    A file that is named by itself need only start with `<language>-`, and not even that for a single language.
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
        forms = list(map(table.holds_forms, table.columns))
        for line, row in table.rows:
            cells[line - 1] = [
                spell(cell) if is_form else cell for cell, is_form in zip(row, forms, strict=True)
            ]
    return result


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
        by_line = {line: list(map(normalize, cells)) for line, cells in rows}
        yield name, [by_line.get(line, []) for line in range(1, max(by_line) + 1)]


def _delimiter(text: str) -> str:
    """Headings and glosses hold commas, so any other mark that most lines have comes first."""
    lines = list(filter(str.strip, text.splitlines()))[:200] or [""]
    counts = {mark: median_high(line.count(mark) for line in lines) for mark in DELIMITERS}
    return max(DELIMITERS, key=lambda mark: (counts[mark] > 0, mark == "\t", mark != ","))


def _table(name: str, cells: Cells) -> GrammarTable:
    rows = [(line, row) for line, row in enumerate(cells, 1) if any(row)]
    for index, (_, header) in enumerate(rows[:MAX_TITLE_ROWS]):
        if sum(map(bool, header)) > 1 and rows[index + 1 :]:
            body = [(line, (row + [""] * len(header))[: len(header)]) for line, row in rows[index + 1 :]]
            return GrammarTable(name, LEXICON, header, body)
    raise InputError(
        f"{name}: a lexicon needs a row of headings, and under it a lexeme a row, its forms in columns"
    )
