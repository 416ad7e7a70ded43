"""Report what is wrong or odd in a table, a data folder or a submission zip."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reinflect.corpus.folders import find_languages
from reinflect.corpus.table import TARGET, Table, read_examples, read_table
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.evaluation import archive
from reinflect.files import PathLike


@dataclass(frozen=True)
class Finding:
    level: Literal["error", "warning"]
    message: str


def check(paths: Iterable[PathLike]) -> list[Finding]:
    """A zip that is given together with a data folder is compared with that folder's test files."""
    findings: list[Finding] = []
    tests: dict[str, Table] = {}
    for path in sorted(map(Path, paths), key=lambda path: not path.is_dir()):
        try:
            if path.is_dir():
                findings += (Finding("warning", remark) for remark in _folder_oddities(path, tests))
            elif path.suffix.lower() == ".zip":
                findings += (Finding("error", fault) for fault in archive.faults(path, tests))
            else:
                findings += (Finding("warning", remark) for remark in _table_oddities(read_table(path)))
        except InputError as error:
            findings.append(Finding("error", str(error)))
    return findings


def _folder_oddities(folder: Path, tests: dict[str, Table]) -> Iterator[str]:
    for language in find_languages(folder):
        training = TrainingSet(read_examples([language.train]))
        for path in language.files:
            table = read_table(path)
            yield from _table_oddities(table)
            yield from (f"{path}: {remark}" for remark in training.remarks(table.queries()))
            if path == language.test:
                tests[language.name] = table


def _table_oddities(table: Table) -> Iterator[str]:
    table.queries()
    if repeated := [id for id, count in Counter(table.ids()).items() if count > 1]:
        yield f"{table.name}: {len(repeated)} IDs occur more than once, such as {repeated[0]}"
    targets = table.column(TARGET) if TARGET in table.columns else []
    if 0 < (empty := targets.count("")) < len(targets):
        yield f"{table.name}: {empty} of {len(targets)} rows have no {TARGET}"
    if padded := [line for line, text in zip(table.lines, targets, strict=False) if text != text.strip()]:
        yield f"{table.name}, line {padded[0]}: {len(padded)} targets start or end with a space"
