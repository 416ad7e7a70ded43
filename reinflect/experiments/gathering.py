"""Find the prediction files under some paths, and tell each one's language and system."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from reinflect.corpus.folders import find_languages
from reinflect.corpus.io.table import PREDICTED, TARGET, Table, read_examples, read_table
from reinflect.errors import InputError
from reinflect.experiments.baseline import baseline
from reinflect.experiments.folder import FILE_NAME, Manifest, read_run
from reinflect.experiments.pairing import as_permuted, beside_originals
from reinflect.files import PathLike
from reinflect.scoring.answers import BASELINE, Answers

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")
UNNAMED_LANGUAGE = "predictions"
_STEM = re.compile(
    r"(?P<language>.+)-(dev|test|folds)(\.permutation-(?P<permutation>-?\d+))?(\.repeat-(?P<repeat>\d+))?"
)

log = logging.getLogger(__name__)


class _Found(NamedTuple):
    answers: Answers
    home: Path
    """The folder that tells it from another system of the same name. Runs of one system share a home."""


def split_name(argument: PathLike) -> tuple[str, Path]:
    """`NAME=PATH` names the system whose files are at the path. Otherwise the name is empty."""
    name, equals, path = os.fspath(argument).partition("=")
    if name and equals and path and not os.path.exists(argument):
        return name, Path(path).expanduser()
    return "", Path(argument)


def gather(
    arguments: Sequence[Path | Table], permuted: Sequence[PathLike] = ()
) -> tuple[list[Answers], list[Manifest]]:
    """`<system>/<language>-dev.tsv` names both. Any other file is a system named after it."""
    found, manifests = _read(arguments)
    languages = {a.language: a.table for a, _ in found if a.language and a.permutation is None}
    found = [
        _Found(replace(a, language=a.language or _language_of(a.table, languages)), home) for a, home in found
    ]
    unnamed = [answers.table for answers, _ in found if answers.language == UNNAMED_LANGUAGE]
    try:
        for table in unnamed[1:]:
            table.require_rows_of(unnamed[0])
    except InputError as error:
        raise InputError(f"{error}. Name files of several languages <system>/<language>-dev.tsv") from None
    named = _told_apart(found)
    originals = [answers for answers in named if answers.permutation is None]
    others = [answers for answers in named if answers.permutation is not None]
    if permuted:
        found, more = _read(permuted)
        manifests += more
        others += as_permuted([answers for answers, _ in found], originals)
    return _numbered([*originals, *beside_originals(others, originals)]), manifests


def baselines(answers: Sequence[Answers], data: PathLike) -> list[Answers]:
    """The baseline for each language that lacks it, trained on the data folder."""
    have = {found.language for found in answers if found.system == BASELINE}
    tables = {a.language: a.table for a in answers if a.language not in have and a.permutation is None}
    languages = {language.name: language for language in find_languages(data)}
    if UNNAMED_LANGUAGE in tables:
        devs = {name: read_table(language.dev) for name, language in languages.items() if language.dev}
        if match := languages.get(_language_of(tables[UNNAMED_LANGUAGE], devs)):
            languages[UNNAMED_LANGUAGE] = match
    if missing := [name for name in tables if name not in languages]:
        raise InputError(f"{data}: no training file for {', '.join(missing)} (found: {', '.join(languages)})")
    return [baseline(name, read_examples([languages[name].train]), table) for name, table in tables.items()]


def _read(arguments: Sequence[PathLike | Table]) -> tuple[list[_Found], list[Manifest]]:
    found: list[_Found] = []
    runs: dict[Path, Manifest] = {}
    done: set[Path] = set()
    for number, argument in enumerate(arguments, 1):
        if isinstance(argument, Table):
            found.append(_Found(Answers("", f"table {number}", argument), Path.cwd()))
            continue
        name, given = split_name(argument)
        own: list[_Found] = []
        for path in _expand(given):
            if (absolute := Path(os.path.abspath(path))) in done:
                continue
            done.add(absolute)
            if path.is_dir():
                runs[absolute], listed = read_run(path)
                if name and len({answers.system for answers in listed} - {BASELINE}) > 1:
                    raise InputError(f"{path} holds several systems; write {name}={path / 'SYSTEM'}")
                home = next((run for run in runs if _differ_in_seed(runs[run], runs[absolute])), absolute)
                own += (_Found(answers, home) for answers in listed)
            elif _scorable(table := read_table(path)) or path == given:
                own.append(_named_after(absolute, table))
                if not name:
                    _refuse_twin(own[-1], found + own[:-1])
            else:
                log.warning("%s: left out, because it has no %s and %s to compare", path, TARGET, PREDICTED)
        found += _renamed(own, name) if name else own
    if not found:
        raise InputError(f"{', '.join(map(str, arguments))}: no table here has both {TARGET} and {PREDICTED}")
    return found, list(runs.values())


def _named_after(path: Path, table: Table) -> _Found:
    if not (match := _STEM.fullmatch(path.stem)):
        return _Found(Answers("", path.stem, table), path.parent)
    permutation = int(match["permutation"]) if match["permutation"] else None
    answers = Answers(match["language"], path.parent.name, table, permutation, int(match["repeat"] or 0))
    return _Found(answers, path.parent.parent)


def _renamed(found: Sequence[_Found], name: str) -> list[_Found]:
    """The baseline that came along with a system keeps its own name."""
    systems = {answers.system for answers, _ in found} - {BASELINE} or {BASELINE}
    everywhere = Path(Path.cwd().anchor)
    return [
        _Found(replace(a, system=name), everywhere) if a.system in systems else _Found(a, home)
        for a, home in found
    ]


def _differ_in_seed(one: Manifest, other: Manifest) -> bool:
    return one != other and {**one, "seed": None} == {**other, "seed": None}


def _refuse_twin(new: _Found, earlier: Sequence[_Found]) -> None:
    """Such as `x-dev.tsv` beside `x-dev.csv`."""
    for answers, home in earlier:
        if (_key(answers), home) == (_key(new.answers), new.home):
            files = f"{answers.table.name} and {new.answers.table.name}"
            raise InputError(f"{files} are the same language and system; name only one, or move one")


def _expand(path: Path) -> Iterator[Path]:
    """Tables, and the folders of whole runs."""
    if not path.is_dir() or (path / FILE_NAME).exists():
        yield path
        return
    for inner in sorted(path.iterdir()):
        if inner.suffix == ".csv" and inner.with_suffix(".tex").exists():
            continue  # A report's own export.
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


def _told_apart(found: Sequence[_Found]) -> list[Answers]:
    """Name systems of one name and language after their folders too, as in `monday/learner`."""
    homes: dict[tuple[str, str], dict[Path, Table]] = defaultdict(dict)
    for answers, home in found:
        homes[answers.language, answers.system].setdefault(home, answers.table)
    named: list[Answers] = []
    for answers, home in found:
        rivals = homes[answers.language, answers.system]
        first, *others = rivals.values()
        if answers.system == BASELINE and all(table.rows == first.rows for table in others):
            # Every run brings the same baseline along.
            if not any(_key(earlier) == _key(answers) for earlier in named):
                named.append(answers)
        elif others:
            folder = home.relative_to(os.path.commonpath(list(rivals)))
            named.append(replace(answers, system=(folder / answers.system).as_posix()))
        else:
            named.append(answers)
    return named


def _numbered(answers: Sequence[Answers]) -> list[Answers]:
    """Number the runs that a system has in each language and alphabet."""
    runs: dict[tuple[str, str, int | None], Iterator[int]] = defaultdict(count)
    return [replace(a, repeat=next(runs[a.language, a.system, a.permutation])) for a in answers]


def _key(answers: Answers) -> tuple[str, str, int | None, int]:
    return answers.language, answers.system, answers.permutation, answers.repeat
