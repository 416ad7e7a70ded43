"""Find the prediction files under some paths, and tell each one's language and system."""

import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reinflect.corpus.folders import find_languages
from reinflect.corpus.io.table import PREDICTED, TARGET, Table, read_examples, read_table
from reinflect.errors import InputError
from reinflect.experiments.baseline import baseline
from reinflect.experiments.folder import FILE_NAME, Manifest, read_run
from reinflect.files import PathLike
from reinflect.scoring.answers import BASELINE, Answers

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")
UNNAMED_LANGUAGE = "predictions"
_STEM = re.compile(r"(?P<language>.+)-(dev|test|folds)")

log = logging.getLogger(__name__)


def gather(paths: Sequence[Path]) -> tuple[list[Answers], list[Manifest]]:
    """`<system>/<language>-dev.tsv` names both. Any other file is a system named after it."""
    found: list[tuple[Path, Answers]] = []
    manifests = []
    distinct = {os.path.abspath(inner): (inner, inner == path) for path in paths for inner in _expand(path)}
    for absolute, (path, named) in distinct.items():
        index = Path(absolute)
        if path.is_dir():
            manifest, listed = read_run(path)
            manifests.append(manifest)
            found += ((index, answers) for answers in listed)
        elif _scorable(table := read_table(path)) or named:
            if match := _STEM.fullmatch(path.stem):
                found.append((index.parent.parent, Answers(match["language"], index.parent.name, table)))
            else:
                found.append((index.parent, Answers("", path.stem, table)))
        else:
            log.warning("%s: left out, because it has no %s and %s to compare", path, TARGET, PREDICTED)
    if not found:
        raise InputError(f"{', '.join(map(str, paths))}: no table here has both {TARGET} and {PREDICTED}")
    languages = {answers.language: answers.table for _, answers in found if answers.language}
    found = [(home, replace(a, language=a.language or _language_of(a.table, languages))) for home, a in found]
    unnamed = [answers.table for _, answers in found if answers.language == UNNAMED_LANGUAGE]
    try:
        for table in unnamed[1:]:
            table.require_rows_of(unnamed[0])
    except InputError as error:
        raise InputError(f"{error}. Name files of several languages <system>/<language>-dev.tsv") from None
    return _told_apart(found), manifests


def baselines(answers: Sequence[Answers], data: PathLike) -> list[Answers]:
    """The baseline for each language that lacks it, trained on the data folder."""
    have = {found.language for found in answers if found.system == BASELINE}
    tables = {found.language: found.table for found in answers if found.language not in have}
    languages = {language.name: language for language in find_languages(data)}
    if UNNAMED_LANGUAGE in tables:
        devs = {name: read_table(language.dev) for name, language in languages.items() if language.dev}
        if match := languages.get(_language_of(tables[UNNAMED_LANGUAGE], devs)):
            languages[UNNAMED_LANGUAGE] = match
    if missing := [name for name in tables if name not in languages]:
        raise InputError(f"{data}: no training file for {', '.join(missing)} (found: {', '.join(languages)})")
    return [baseline(name, read_examples([languages[name].train]), table) for name, table in tables.items()]


def _expand(path: Path) -> Iterator[Path]:
    """Tables, and the folders of whole runs."""
    if not path.is_dir() or (path / FILE_NAME).exists():
        yield path
        return
    for inner in sorted(path.iterdir()):
        if not inner.name.startswith((".", "~")) and (
            inner.is_dir() or inner.suffix.lower() in TABLE_SUFFIXES
        ):
            yield from _expand(inner)


def _scorable(table: Table) -> bool:
    return {TARGET, PREDICTED} <= set(table.columns) and any(table.column(TARGET))


def _language_of(table: Table, languages: dict[str, Table]) -> str:
    """The language that has most of the table's queries."""
    queries = set(table.queries())
    sharing = (
        name for name, other in languages.items() if 2 * len(queries & set(other.queries())) > len(queries)
    )
    return next(sharing, UNNAMED_LANGUAGE)


def _told_apart(found: Sequence[tuple[Path, Answers]]) -> list[Answers]:
    """Name systems of one name and language after their folders too, as in `monday/learner`."""
    homes: dict[tuple[str, str], dict[Path, Table]] = defaultdict(dict)
    for home, answers in found:
        homes[answers.language, answers.system].setdefault(home, answers.table)
    named: list[Answers] = []
    for home, answers in found:
        rivals = homes[answers.language, answers.system]
        first, *others = rivals.values()
        if others and answers.system == BASELINE and all(table.rows == first.rows for table in others):
            # Every run brings the same baseline along.
            if not any(_key(earlier) == _key(answers) for earlier in named):
                named.append(answers)
        elif others:
            folder = home.relative_to(os.path.commonpath(list(rivals)))
            named.append(replace(answers, system=(folder / answers.system).as_posix()))
        else:
            named.append(answers)
    for key, count in Counter(map(_key, named)).items():
        if count > 1:
            files = " and ".join(answers.table.name for answers in named if _key(answers) == key)
            raise InputError(f"{files} are the same language and system; name only one, or move one")
    return named


def _key(answers: Answers) -> tuple[str, str, int | None, int]:
    return answers.language, answers.system, answers.permutation, answers.repeat
