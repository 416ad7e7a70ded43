"""A data folder under one permuted alphabet a language."""

import json
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from permute import VOWELS, Alphabet, Permutation
from reinflect.corpus.folders import find_languages
from reinflect.corpus.io.table import PREDICTED, SOURCE, TARGET, Table, read_table
from reinflect.experiments.folder import FILE_NAME, RunFolder
from reinflect.files import PathLike, refuse_input_as_output
from reinflect.systems.settings import Settings

MAPPING = "mapping.json"

log = logging.getLogger(__name__)


def alphabet_of(language: str, tables: Iterable[Table], vowels: str) -> Alphabet:
    """One alphabet serves all of a language's files."""
    texts = [text for table in tables for cells in _sentences(table).values() for text in cells]
    alphabet = Alphabet.of(texts, vowels)
    if alphabet == Alphabet.plain(texts):
        log.warning("%s: vowels and consonants will mix; give this script's vowels with --vowels", language)
    return alphabet


def permuted_table(table: Table, permutation: Permutation) -> Table:
    return table.with_columns(
        {name: list(map(permutation, cells)) for name, cells in _sentences(table).items()}
    )


def permute(
    data: PathLike,
    out: PathLike,
    seed: int = 0,
    *,
    languages: Sequence[str] = (),
    vowels: str = VOWELS,
    overwrite: bool = False,
) -> dict[str, dict[str, str]]:
    """Write the files of `data` into `out`, with `mapping.json`. Returns each language's mapping."""
    refuse_input_as_output(out, [data])
    found = find_languages(data, languages)
    inputs = [path for language in found for path in language.files]
    folder = RunFolder(
        "permuted", {"command": "permute", "vowels": vowels}, Settings(seed=seed), inputs, out, overwrite
    )
    folder.claim([FILE_NAME, MAPPING, *(path.name for path in inputs)])
    files: dict[Path, str | bytes] = {}
    mappings = {}
    for language in found:
        tables = {path: read_table(path) for path in language.files}
        permutation = alphabet_of(language.name, tables.values(), vowels).permutation(seed)
        mappings[language.name] = dict(sorted(permutation.mapping.items()))
        for path, table in tables.items():
            table.queries()
            files[Path(path.name)] = permuted_table(table, permutation).content(path)
    files[Path(MAPPING)] = (
        json.dumps({"seed": seed, "vowels": vowels, "mappings": mappings}, indent=2, ensure_ascii=False)
        + "\n"
    )
    with folder.reserved():
        folder.write(files)
    return mappings


def _sentences(table: Table) -> dict[str, list[str]]:
    return {name: table.column(name) for name in (SOURCE, TARGET, PREDICTED) if name in table.columns}
