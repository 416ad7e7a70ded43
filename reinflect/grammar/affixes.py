"""Affix tables: the slots of one kind of word, in order, and the forms that fill them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from reinflect.corpus.saved import Grammar
from reinflect.errors import InputError
from reinflect.grammar.conditions import Conditions, hold, parse_conditions
from reinflect.grammar.tables import AFFIXES, FORM, LEXEME, SLOT, TAGS, GrammarTable, tables_of

_STEM = ("stem", "root", "raíz", "raiz", "tema")


@dataclass(frozen=True, eq=False)
class Morph:
    form: str
    """With a space on its inner side if it is a word of its own."""
    conditions: Conditions
    where: str = ""
    text: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.text}"


Slot = list[Morph]
"""The first whose conditions hold fills it."""


@dataclass(frozen=True)
class Template:
    prefixes: list[Slot]
    suffixes: list[Slot]
    lexemes: list[Slot]
    """The listed stems, with those of one lexeme together."""
    open_stems: list[Morph]
    """The rows that let any other stem in."""

    @cached_property
    def morphs(self) -> list[Morph]:
        return list(chain(*self.prefixes, self.open_stems, *self.lexemes, *self.suffixes))

    @cached_property
    def categories(self) -> set[str]:
        return {category for morph in self.morphs for category in morph.conditions}


def filler(slot: Slot, values: Mapping[str, str]) -> Morph | None:
    return next((morph for morph in slot if hold(morph.conditions, values)), None)


def templates(grammar: Grammar) -> list[Template]:
    return list(map(_template, tables_of(grammar, AFFIXES)))


def _template(table: GrammarTable) -> Template:
    records = list(table.records())
    has_hyphens = any("-" in row[FORM] for _, row in records)
    slots: dict[str, Slot] = defaultdict(list)
    lexemes: dict[str, Slot] = defaultdict(list)
    name = ""
    for where, row in records:
        # A slot's name may be written once, as in a merged cell.
        if not (name := "stem" if row[SLOT].lower() in _STEM else row[SLOT].lower() or name):
            raise InputError(f"{where}: this row has no {SLOT}")
        written = row[FORM].strip()
        form = "" if written in ("0", "∅", "Ø") else written.strip("-").lower()
        if name != "stem" and form == written.lower() != "" and (has_hyphens or " " in row[FORM]):
            form = f" {form}" if "stem" in slots else f"{form} "
        morph = Morph(
            form, parse_conditions(row[TAGS], where), where, f"{name} {written or '∅'} {row[TAGS]}".strip()
        )
        slot = slots[name]
        (lexemes[row.get(LEXEME) or where] if name == "stem" and form else slot).append(morph)
    if "stem" not in slots:
        raise InputError(
            f"{table.name}: add a row whose {SLOT} is stem, between the prefixes and the suffixes"
        )
    ordered = [_by_precedence([*slot, Morph("", {})]) for slot in slots.values()]
    stem = list(slots).index("stem")
    return Template(
        ordered[:stem], ordered[stem + 1 :], list(map(_by_precedence, lexemes.values())), slots["stem"]
    )


def _by_precedence(morphs: Sequence[Morph]) -> Slot:
    """In the table's order, except that a special case goes before the general one."""
    ordered: Slot = []
    for morph in morphs:
        general = (
            n for n, other in enumerate(ordered) if other.conditions.items() < morph.conditions.items()
        )
        ordered.insert(next(general, len(ordered)), morph)
    return ordered
