"""Take a grammar's tables into a project, say what was understood of them, and give them back."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reinflect.corpus.io.workbook import Sheet, format_workbook
from reinflect.corpus.saved import Grammar
from reinflect.errors import InputError
from reinflect.grammar.affixes import templates
from reinflect.grammar.lexicon import entries
from reinflect.grammar.sounds import sound_rules
from reinflect.grammar.tables import AFFIXES, KINDS, LEXICON, SLOT, SOUNDS, read_tables, tables_of
from reinflect.teaching.project.store import Project


def kinds_in(path: Path) -> set[str]:
    """The kinds of table that a file has if it is read as a grammar. Most tables could be lexicons."""
    grammar: Grammar = {}
    with suppress(InputError):
        grammar = read_tables(path)
    try:
        return {kind for kind in KINDS if tables_of(grammar, kind)}
    except InputError as error:  # Any other fault is in a table that has their headings.
        return set() if "needs a row of headings" in str(error) else {AFFIXES, SOUNDS}


def set_grammar(project: Project, grammar: Grammar) -> None:
    """The tables are read together, since a rule may use another table's class. A fault refuses all."""
    project.store_grammar(grammar, _understood(grammar))


def _understood(grammar: Grammar) -> dict[str, list[str]]:
    found = {name: list(_lexicon_or_affixes({name: cells})) for name, cells in grammar.items()}
    rule_counts = Counter(rule.where.rpartition(", line ")[0] for rule in sound_rules(grammar))
    return found | {t.name: [f"Sound rules: {rule_counts[t.name]}"] for t in tables_of(grammar, SOUNDS)}


def _lexicon_or_affixes(one: Grammar) -> Iterator[str]:
    for table in tables_of(one, LEXICON):
        yield f"A lexicon. Entries: {len(entries(one))}"
        yield f"Columns of forms: {' · '.join(filter(table.holds_forms, table.columns))}"
        if others := [column for column in table.columns if column and not table.holds_forms(column)]:
            yield f"Other columns: {' · '.join(others)}"
    for table, template in zip(tables_of(one, AFFIXES), templates(one), strict=True):
        yield f"An affix table. Forms: {sum(bool(morph.form) for morph in template.morphs)}"
        slots = dict.fromkeys(row[SLOT] for _, row in table.records() if row[SLOT])
        yield f"Slots, in order: {' · '.join(slots)}"


def grammar_workbook(grammar: Grammar) -> bytes:
    """For `--grammar`. A sheet for each table, since CSV would make a formula of the suffix `-s`."""
    tables = [table for kind in KINDS for table in tables_of(grammar, kind)]
    return format_workbook(
        [
            Sheet(f"{number} {table.kind}", table.columns, [row for _, row in table.rows])
            for number, table in enumerate(tables, 1)
        ]
    )
