"""Read a grammar, and refuse a bad table before any work is done."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from reinflect.corpus.saved import Grammar
from reinflect.files import Paths
from reinflect.grammar.affixes import templates
from reinflect.grammar.lexicon import entries
from reinflect.grammar.sounds import sound_rules
from reinflect.grammar.tables import files_by_language, read_tables


def read_grammar(paths: Paths) -> Grammar:
    grammar = read_tables(paths)
    for parse in entries, templates, sound_rules:
        parse(grammar)
    return grammar


def read_grammars(paths: Paths, languages: Sequence[str]) -> tuple[dict[str, Grammar], list[Path]]:
    """Each language's grammar, and all their files."""
    files = files_by_language(paths, languages)
    return {name: read_grammar(own) for name, own in files.items()}, list(chain(*files.values()))
