"""Sound rules as linguists write them, such as `nd -> n / # _ ... NASAL`, compiled to regular expressions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

lazy import regex

from reinflect.corpus.saved import Grammar
from reinflect.errors import InputError
from reinflect.grammar.conditions import Conditions, hold, parse_conditions
from reinflect.grammar.tables import RULE, SOUNDS, SYMBOL, TAGS, tables_of

BOUNDARY = "+"
"""Stands between the morphemes that an affix table has joined."""
_RULE = re.compile(r"([^/>→]*?)(?:-+>|→|>)([^/>→]*)(?:/([^_/]*)_+([^_/]*))?")
_TOKEN = re.compile(rf"\{{[^{{}}]*\}}|\.\.\.|{SYMBOL}|\S")
_NOTHING = ("0", "∅", "Ø")
_SIGNS = {"...": r"\S*", "…": r"\S*", "#": r"(?:(?<!\S)|(?!\S))", BOUNDARY: r"\+", "(": "(?:", ")": ")?"}
_ANY_BOUNDARY = r"\+?"


@dataclass(frozen=True, eq=False)
class Rule:
    where: str
    text: str
    conditions: Conditions
    replacements: dict[str, str]
    before: Any
    """The pattern of what the rule rewrites."""
    after: Any
    """The pattern of what it leaves."""

    def __str__(self) -> str:
        return f"{self.where}: {self.text}"

    def __call__(self, text: str) -> str:
        return self.before.sub(lambda found: self.replacements[found[0].replace(BOUNDARY, "")], text)


def sound_rules(grammar: Grammar) -> list[Rule]:
    """A row such as `NASAL = m n ñ` names a class, for the rows below it."""
    classes: dict[str, list[str]] = {}
    rules = []
    for table in tables_of(grammar, SOUNDS):
        for where, row in table.records():
            name, equals, members = map(str.strip, row[RULE].partition("="))
            if equals and not (name.isupper() and re.fullmatch(SYMBOL, name) and re.search(SYMBOL, members)):
                raise InputError(f"{where}: write a class as a name in capitals and its sounds: NASAL = m n")
            if equals:
                classes[name] = _sounds(members, classes, where)
            elif name:
                rules.append(_rule(name, parse_conditions(row.get(TAGS, ""), where), classes, where))
    return rules


def applied(rules: Sequence[Rule], text: str, values: Mapping[str, str]) -> tuple[str, list[Rule]]:
    """The text after each rule in turn, and the rules that altered it."""
    used = []
    for rule in rules:
        if hold(rule.conditions, values) and (altered := rule(text)) != text:
            text = altered
            used.append(rule)
    return text.replace(BOUNDARY, ""), used


def _rule(text: str, conditions: Conditions, classes: Mapping[str, list[str]], where: str) -> Rule:
    if not (parts := _RULE.fullmatch(text)) or any(
        len(_TOKEN.findall(side)) != 1 for side in parts.group(1, 2)
    ):
        raise InputError(
            f"{where}: cannot read “{text}”; write a rule as in n -> m / _ p, with 0 for nothing"
        )
    old, new = (_sounds(side, classes, where) for side in parts.group(1, 2))
    if not old or len(new) not in (1, len(old)):
        raise InputError(f"{where}: {len(old)} sounds cannot become {len(new)}; give one, or one for each")
    left, right = (_context(side or "", classes, where) for side in parts.group(3, 4))
    # An insertion would otherwise be made on both sides of a boundary.
    once = r"(?<!\+)" if "" in old and not left.endswith(_SIGNS[BOUNDARY] + _ANY_BOUNDARY) else ""
    try:
        before, after = (regex.compile(f"(?<={left}){once}{_either(side)}(?={right})") for side in (old, new))
    except regex.error:
        raise InputError(f"{where}: the brackets of “{text}” do not match") from None
    return Rule(where, text, conditions, dict(zip(old, new * len(old), strict=False)), before, after)


def _context(text: str, classes: Mapping[str, list[str]], where: str) -> str:
    """A boundary that the rule does not mention does not stop it."""
    patterns = [
        _SIGNS.get(token) or _either(_sounds(token, classes, where)) for token in _TOKEN.findall(text)
    ]
    return _ANY_BOUNDARY.join(["", *patterns, ""])


def _sounds(text: str, classes: Mapping[str, list[str]], where: str) -> list[str]:
    if not (symbols := re.findall(SYMBOL, text)):
        raise InputError(f"{where}: “{text.strip()}” is neither a sound nor a class")
    found: list[str] = []
    for symbol in symbols:
        if symbol.isupper() and symbol not in (*classes, *_NOTHING):
            raise InputError(
                f"{where}: no row above names the class {symbol}; add one such as {symbol} = m n"
            )
        found += [""] if symbol in _NOTHING else classes.get(symbol, [symbol.lower()])
    return found


def _either(sounds: Sequence[str]) -> str:
    """The longest first. A letter with a further accent is another sound."""
    spelt = (_ANY_BOUNDARY.join(map(re.escape, sound)) for sound in sorted(sounds, key=len, reverse=True))
    return rf"(?:{'|'.join(spelt)})(?!\p{{M}})"
