"""Pair anyone's answers on permuted text with the same system's answers on the original."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reinflect.corpus.example import Change
from reinflect.corpus.io.table import SOURCE, Table
from reinflect.errors import InputError
from reinflect.scoring.answers import BASELINE, Answers


def as_permuted(found: Sequence[Answers], originals: Sequence[Answers]) -> Iterator[Answers]:
    """Files with the same sources share a permutation's number. One that was mapped back has its own."""
    if not any(answers.system == BASELINE for answers in originals):
        # A run on permuted files brings a baseline along, which has nothing to be paired with.
        found = [answers for answers in found if answers.system != BASELINE] or found
    for index, answers in enumerate(found):
        sources = answers.table.column(SOURCE)
        mapped_back = any(sources == other.table.column(SOURCE) for other in originals)
        yield replace(answers, permutation=zlib.crc32(json.dumps(index if mapped_back else sources).encode()))


def beside_originals(permuted: Sequence[Answers], originals: Sequence[Answers]) -> Iterator[Answers]:
    """Give answers on permuted text the language and the system of their originals."""
    tables = {answers.language: answers.table for answers in originals}
    named = {answers.system for answers in permuted} & {answers.system for answers in originals} - {BASELINE}
    for answers in permuted:
        outline, file = _outline(answers.table), answers.table.name
        languages = [answers.language] if answers.language in tables else tables
        if not (language := next((name for name in languages if _outline(tables[name]) == outline), None)):
            raise InputError(f"{file}: no original file has these rows, in this order")
        systems = sorted({other.system for other in originals if other.language == language})
        if answers.system not in systems:
            # Any name will do for the only system, unless other files show that names are meant to match.
            systems = [system for system in systems if system != BASELINE] or systems
            if named or len(systems) > 1:
                raise InputError(f"{file}: say whose answers these are with NAME=PATH ({', '.join(systems)})")
            answers = replace(answers, system=systems[0])
        yield replace(answers, language=language)


def _outline(table: Table) -> list[tuple[Change, int]]:
    """What any permutation leaves of each row: its change, and the number of words in its source."""
    return [(query.change, len(query.source.split())) for query in table.queries()]
