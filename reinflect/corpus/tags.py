"""What tags mean, in plain English or Spanish, and their other spellings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reinflect.corpus.example import Change
from reinflect.corpus.io.cells import read_bytes, read_cells
from reinflect.corpus.io.layout import lay_out
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.files import PathLike

TAG_SPELLINGS = Path(__file__).with_name("tag_spellings.tsv")
TAG_NAMES = Path(__file__).with_name("tag_names.tsv")
LANGUAGES = {"en": "English", "es": "Spanish"}
_COLUMN_NAMES = {"Tag": "etiqueta", "English": "inglés, en", "Spanish": "español, es"}


@cache
def tag_spellings() -> dict[str, str]:
    """Each rarer spelling of an official tag, and its usual one."""
    lines = TAG_SPELLINGS.read_text(encoding="utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines)


@dataclass(frozen=True)
class TagNames:
    names: Mapping[str, str]

    @classmethod
    def read(cls, language: str = "en", extra: Iterable[PathLike] = ()) -> "TagNames":
        """The official tags' names, to which each table in `extra` adds and makes corrections."""
        if language not in LANGUAGES:
            raise InputError(f"there are no instructions in {language}; choose from {', '.join(LANGUAGES)}")
        names: dict[str, str] = {}
        for path in map(str, (TAG_NAMES, *extra)):
            sheets = read_cells(read_bytes(path), path, _COLUMN_NAMES)
            columns, rows, line = lay_out(sheets, path, _COLUMN_NAMES)
            if not {"Tag", LANGUAGES[language]} <= set(columns):
                raise InputError(f"{path}, line {line}: expected the columns Tag and {LANGUAGES[language]}")
            tag, name = columns.index("Tag"), columns.index(LANGUAGES[language])
            names |= {
                str(Change.parse(normalize(row[tag]))): normalize(row[name])
                for _, row in rows
                if normalize(row[name])
            }
        return cls(names)

    def name(self, tag: str) -> str | None:
        """`PERSON[OBJ]:3_PL` is named from `PERSON[OBJ]` and `PERSON:3_PL`; `HON:NA` from `HON`, `*:NA`."""
        if name := self.names.get(tag) or self.names.get(tag_spellings().get(tag, tag)):
            return name
        category, _, value = tag.partition(":")
        if category not in self.names:
            return None
        if pattern := self.names.get(f"*:{value}"):
            return pattern.replace("{}", self.names[category])
        plain = self.names.get(re.sub(r"\[.*\]", "", tag))
        return plain and f"{self.names[category]}: {plain}"

    def describe(self, change: Change) -> str:
        """A tag that has no name is shown as it is written."""
        return "; ".join(self.name(tag) or tag for tag in change)
