"""The task's own terms: a change, a query and an example."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Change:
    """A set of feature changes, such as `TYPE:NEG` and `PERSON:1_PL`, that remembers its written order."""

    written: tuple[str, ...] = field(compare=False)
    features: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", frozenset(self.written))

    @classmethod
    def parse(cls, text: str) -> "Change":
        """Read tags in any case, separated by commas or semicolons."""
        tags = (re.sub(r"\s*:\s*", ":", tag.strip()) for tag in re.split("[,;]", text.upper()))
        return cls(tuple(dict.fromkeys(tag for tag in tags if tag)))

    def __iter__(self) -> Iterator[str]:
        return iter(self.written)

    def __len__(self) -> int:
        return len(self.written)

    def __str__(self) -> str:
        return ", ".join(self.written)


@dataclass(frozen=True)
class Query:
    """All that a system is told about a row that it must answer."""

    source: str
    change: Change


@dataclass(frozen=True)
class Example:
    source: str
    change: Change
    target: str
    id: str = ""

    @property
    def query(self) -> Query:
        return Query(self.source, self.change)
