"""The learner's view of a row: words, and feature values by category."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Words = tuple[str, ...]

Tag = tuple[str, str]
"""A category and its value. A bare tag such as `PL` has the empty category."""
Tags = tuple[Tag, ...]

UNNAMED = ""
"""The value that no change names, such as the affirmative where only the negative is ever asked for."""

NEW_PARADIGM = -1


class Pair(NamedTuple):
    source: Words
    change: Tags
    target: Words = ()
    paradigm: int = NEW_PARADIGM
    weight: float = 1.0


class TagOrder:
    """Orders tags by the rows that hold them, so that neither their names nor their written order matter."""

    def __init__(self, changes: Sequence[Iterable[str]]) -> None:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, change in enumerate(changes):
            for text in change:
                rows[text].append(row)
        self.rank = {text: n for n, text in enumerate(sorted(rows, key=lambda text: (rows[text], text)))}

    def read(self, change: Iterable[str]) -> Tags:
        return tuple(map(parse_tag, sorted(change, key=lambda text: (self.rank.get(text, -1), text))))


def parse_tag(text: str) -> Tag:
    category, _, value = text.rpartition(":")
    return (category, value) if value else ("", text)


def kind_of(category: str) -> str:
    """`A[B]` and `A[C]` are two roles of `A`."""
    return category.partition("[")[0]


def value_parts(value: str) -> list[str]:
    """`1_PL` shares something with `1_SG`, and something with `3_PL`."""
    parts = re.findall(r"[^\W_]+", value)
    return parts if len(parts) > 1 else []


def overlap(one: Iterable[Tag], other: Iterable[Tag]) -> float:
    first, second = set(one), set(other)
    return len(first & second) / (len(first | second) or 1)
