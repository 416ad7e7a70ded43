"""Read sentences and their translations from a list, a table or interlinear text."""

import os

from reinflect.corpus.io.cells import ZIP, read_bytes
from reinflect.corpus.io.delimited import decoded
from reinflect.corpus.io.header import SOURCE, TRANSLATION
from reinflect.corpus.io.importers.flex import is_flex, read_flex
from reinflect.corpus.io.importers.toolbox import is_toolbox, toolbox_records
from reinflect.corpus.io.table import Table, TableLike, parse_table, read_table
from reinflect.corpus.limits import limit_sentence
from reinflect.errors import InputError


def read_sentences(given: TableLike) -> Table:
    if not isinstance(given, str | os.PathLike):
        return read_table(given)
    data, name = read_bytes(given), str(given)
    if is_flex(data):
        pairs = [(sentence.text, sentence.translation) for sentence in read_flex(data, name)]
    elif not data.startswith(ZIP) and is_toolbox(text := decoded(data, name)):
        pairs = [(tiers["text"], tiers["translation"]) for tiers in toolbox_records(text, name, ("text",))]
    else:
        return parse_table(data, name, or_sentences=True)
    if not (rows := tuple((limit_sentence(text), translation) for text, translation in pairs if text)):
        raise InputError(f"{name}: there are no sentences in it")
    return Table(name, (SOURCE, TRANSLATION), rows, tuple(range(1, len(rows) + 1)))
