"""The tags under which an affix or a rule applies."""

from collections.abc import Iterable, Mapping

from reinflect.corpus.example import Change
from reinflect.errors import InputError

ABSENT = "NA"
"""The value with which a change takes a category away. In a table, it is any value that no row names."""

Values = dict[str, str]
"""A value for each category."""
Conditions = dict[str, frozenset[str]]
"""For each category that matters, the values that will do."""


def values_of(change: Iterable[str]) -> Values:
    """A bare tag is a category of its own."""
    return {tag.rpartition(":")[0] or tag: tag.rpartition(":")[2] for tag in change}


def parse_conditions(text: str, where: str) -> Conditions:
    """`TENSE:PAST, PERSON:1_PL|3_PL` is the past of either person."""
    tags = Change.parse(text)
    found = {name: frozenset(map(str.strip, value.split("|"))) for name, value in values_of(tags).items()}
    if len(found) < len(tags) or any("" in values or "|" in name for name, values in found.items()):
        raise InputError(f"{where}: cannot read “{text}”; write tags as in TENSE:PAST, PERSON:1_PL|3_PL")
    return found


def hold(conditions: Conditions, values: Mapping[str, str]) -> bool:
    for category, allowed in conditions.items():  # noqa: SIM110 (three times as fast as `all`)
        if values.get(category, ABSENT) not in allowed:
            return False
    return True


def both(one: Conditions, other: Conditions) -> Conditions | None:
    """None if they contradict each other."""
    joined = one.copy()
    for category, allowed in other.items():
        if not (shared := allowed & one.get(category, allowed)):
            return None
        joined[category] = shared
    return joined
