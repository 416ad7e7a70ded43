"""Report what is wrong or odd in a table, a data folder or a submission zip."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reinflect.checks import oddities
from reinflect.checks.grammar import trials
from reinflect.checks.oddities import Numbered, Oddity
from reinflect.checks.suspects import suspects
from reinflect.checks.swaps import swapped_words
from reinflect.corpus.folders import find_languages, training_file_of
from reinflect.corpus.io import archive
from reinflect.corpus.io.precedence import settle
from reinflect.corpus.io.table import PREDICTED, TARGET, Table, Tables, read_table, table_list
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import Paths
from reinflect.grammar.reading import read_grammar, read_grammars


@dataclass(frozen=True)
class Finding:
    """One thing that `check` found."""

    level: Literal["error", "warning", "note"]
    message: str
    file: str = ""
    kind: str = "fault"
    lines: tuple[int, ...] = ()
    """All of a warning's lines; its message may show only the first."""


def check(paths: Tables, *, grammar: Paths = (), quick: bool = False, seed: int = 0) -> list[Finding]:
    """What is wrong or odd in tables, data folders and submission zips.

    A dev or test file is compared with its train file, and a zip with the test files, if they are given.
    `quick` leaves out the learner's opinion of the training rows, and so does giving a zip.
    The lexicons, affixes and rules of `grammar` are tried on each table that has targets.
    """
    return list(findings(paths, grammar=grammar, quick=quick, seed=seed))


def findings(paths: Tables, *, grammar: Paths = (), quick: bool = False, seed: int = 0) -> Iterator[Finding]:
    """Each as soon as it is known. The learner takes seconds, so its opinion comes after all else."""
    files: list[Path] = []
    tests: dict[Path, str] = {}
    language_of: dict[Path, str] = {}
    in_memory: dict[Path, Table] = {}
    for number, path in enumerate(table_list(paths), 1):
        if isinstance(path, Table):
            files.append(Path(f"{path.name} ({number})" if Path(path.name) in files else path.name))
            in_memory[files[-1]] = replace(path, name=str(files[-1]))
            continue
        try:
            languages = find_languages(path) if path.is_dir() else []
        except InputError as error:
            yield Finding("error", str(error), str(path))
            continue
        language_of |= {file: language.name for language in languages for file in language.files}
        files += [file for language in languages for file in language.files] or [path]
        tests |= {language.test: language.name for language in languages if language.test}
    zips = [path for path in files if path.suffix.lower() == ".zip"]
    trains = {path: training_file_of(path, files) for path in files if path not in zips}
    tables: dict[Path, Table] = {}
    for_learner: dict[str, Numbered] = {}
    for path in [*sorted(trains, key=lambda path: trains[path] not in (None, path)), *zips]:
        try:
            if path in zips:
                expected = {name: tables[test] for test, name in tests.items() if test in tables}
                yield from (Finding("error", fault, str(path)) for fault in archive.faults(path, expected))
                continue
            table, train = read_table(in_memory.get(path, path)), trains[path]
            rows = oddities.numbered(table)
            if train == path and not any(row.target for _, row in rows):
                raise InputError(f"{path}: no row has a {TARGET} to learn from")
            found = _oddities(table, rows, tables.get(train) if train else None)
            if train in (None, path) and PREDICTED not in table.columns and not (quick or zips):
                reported = {line for odd in found if odd.kind == "conflict" for line in odd.lines}
                for_learner[table.name] = [(line, row) for line, row in rows if line not in reported]
            yield from (_warning(odd, table.name) for odd in found)
            tables[path] = table
        except InputError as error:
            yield Finding("error", str(error), str(path))
    yield from _disagreements([tables[path] for path in trains if path in tables])
    yield from _grammar_findings(grammar, tables, language_of)
    for name, rows in for_learner.items():
        yield from (_warning(odd, name) for odd in suspects(rows, seed))


def _grammar_findings(
    paths: Paths, tables: dict[Path, Table], language_of: dict[Path, str]
) -> Iterator[Finding]:
    try:
        own = read_grammars(paths, list(dict.fromkeys(language_of.values())))[0] if language_of else {}
        for path, table in tables.items():
            if grammar := own[language_of[path]] if path in language_of else read_grammar(paths):
                for odd in trials(grammar, oddities.numbered(table)):
                    found = _warning(odd, table.name)
                    yield found if odd.kind == "contradicted" else replace(found, level="note")
    except InputError as error:
        yield Finding("error", str(error))


def _disagreements(tables: list[Table]) -> Iterator[Finding]:
    for found in settle([table.answers() for table in tables if TARGET in table.columns])[1]:
        lines = tuple(answer.line for answer in found.used)
        yield Finding("warning", str(found), found.used[0].file, "disagreement", lines)


def _warning(odd: Oddity, name: str) -> Finding:
    return Finding("warning", odd.message(name), name, odd.kind, odd.lines)


def _oddities(table: Table, rows: Numbered, train: Table | None) -> list[Oddity]:
    known = oddities.numbered(train) if train else []
    found = [
        *oddities.irregular_cells(table, rows),
        *oddities.lost_letters(rows),
        *oddities.tags_as_sources(table, rows),
        *oddities.doubtful_answers(table, rows),
        *oddities.conflicts(rows),
        *oddities.tag_typos(rows, (row for _, row in known)),
        *oddities.mixed_apostrophes(rows),
        *swapped_words(rows),
    ]
    if train:
        found += oddities.overlap(rows, known, train.name)
        found += oddities.unseen_tags(rows, TrainingSet([row for _, row in known if row.target]))
    return found
