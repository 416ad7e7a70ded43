"""The task's own terms: a change, a query and an example."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from reinflect.corpus.spelling import normalize


def split_tags(text: str) -> list[str]:
    tags, depth = [""], 0
    for piece in re.split("([,;])", text):
        if piece in (",", ";") and depth <= 0:
            tags.append("")
        else:
            tags[-1] += piece
            depth += sum(map(piece.count, "([{")) - sum(map(piece.count, ")]}"))
    return [tag.strip() for tag in tags if tag.strip()]


@dataclass(frozen=True)
class Change:
    """A set of feature changes, such as `TYPE:NEG` and `PERSON:1_PL`, that remembers its written order."""

    written: tuple[str, ...] = field(compare=False)
    features: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.written, str):
            object.__setattr__(self, "written", self.parse(self.written).written)
        object.__setattr__(self, "features", frozenset(self.written))

    @classmethod
    def parse(cls, text: str | Iterable[str]) -> Change:
        """Read tags in any case, listed or separated by commas or semicolons. `NOM(1,SG)` is one tag."""
        text = normalize(text if isinstance(text, str) else ", ".join(text))
        tags = (re.sub(r"\s*([:,;])\s*", r"\1", tag) for tag in split_tags(text.upper()))
        return cls(tuple(dict.fromkeys(tags)))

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
    typed_source: str = field(default="", compare=False, repr=False, kw_only=True)
    """The cell as it stood, before its spaces, accents and invisible characters were brought to one form."""

    def __post_init__(self) -> None:
        _parse_change(self)


@dataclass(frozen=True)
class Example:
    """A source, a change and the target that results. The change may be given as text."""

    source: str
    change: Change
    target: str
    id: str = ""
    typed_source: str = field(default="", compare=False, repr=False, kw_only=True)
    typed_target: str = field(default="", compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        _parse_change(self)

    @property
    def query(self) -> Query:
        """The row without its target."""
        return Query(self.source, self.change, typed_source=self.typed_source)


def _parse_change(row: Query | Example) -> None:
    if not isinstance(row.change, Change):
        object.__setattr__(row, "change", Change.parse(row.change))
