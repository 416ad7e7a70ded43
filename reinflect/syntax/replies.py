"""Find a sentence's parse in a model's reply."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from reinflect.corpus.spelling import normalize
from reinflect.llm.model import Reply
from reinflect.prompting.prose import whole_lines
from reinflect.syntax.sentence import Arc, tree_fault

THE_SAME_WORDS = 70
"""The similarity, out of 100, from which a table's words are taken for the sentence's, miscopied."""

_ROW = re.compile(r"([0-9]{1,9})\.? (.+) ([0-9]{1,9}) (\S+)")
_RELATION = re.compile(r"[a-z][a-z:_-]*")
_CONLLU_COLUMNS = 10


class Reading(NamedTuple):
    """Either a tree, or why the reply is malformed."""

    arcs: tuple[Arc, ...] | None = None
    fault: str | None = None


class _Row(NamedTuple):
    id: int
    word: str
    arc: Arc


def read_parse(reply: Reply, words: Sequence[str]) -> Reading:
    """Read the table that is most like the sentence: others are echoed examples. Of drafts, the last."""
    text = " ".join(words).casefold()

    def likeness(table: list[_Row]) -> float:
        return fuzz.ratio(" ".join(row.word for row in table).casefold(), text)

    tables = list(_tables(whole_lines(reply)))
    whole = [table for table in tables if [row.id for row in table] == list(range(1, len(words) + 1))]
    if not whole:
        return Reading(fault="not one line a word" if tables else "no parse")
    table = max(reversed(whole), key=likeness)
    if likeness(table) < THE_SAME_WORDS:
        return Reading(fault="other words")
    if fault := tree_fault([row.arc.head for row in table]):
        return Reading(fault=fault)
    return Reading(tuple(row.arc for row in table))


def _tables(text: str) -> Iterator[list[_Row]]:
    """Runs of rows. A new one starts at ID 1, and at a repeated ID after other text."""
    table: list[_Row] = []
    interrupted = False
    for line in text.splitlines():
        if not (row := _row(line)):
            interrupted = True
            continue
        if table and (row.id == 1 or (interrupted and row.id != table[-1].id + 1)):
            yield table
            table = []
        table.append(row)
        interrupted = False
    if table:
        yield table


def _row(line: str) -> _Row | None:
    """From four columns between tabs, spaces or Markdown's bars, or from a full line of CoNLL-U."""
    line = line.strip().strip("`")
    cells = re.split(r"(?<!\\)\|", line.strip("|")) if line.startswith("|") else line.split("\t")
    if len(cells) == _CONLLU_COLUMNS:
        cells = [*cells[:2], *cells[6:8]]
    if not (found := _ROW.fullmatch(normalize(" ".join(cells)))):
        return None
    relation = found[4].lower()
    return _Row(
        int(found[1]), found[2], Arc(int(found[3]), relation if _RELATION.fullmatch(relation) else "dep")
    )
