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
UNIMORPH_NAMES = Path(__file__).with_name("unimorph_names.tsv")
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
    """Those of the official tags, and of the user's own."""
    unimorph: Mapping[str, str]
    """Each feature with its dimension and without: `TENSE:PST` and `PST`."""

    @classmethod
    def read(cls, language: str = "en", extra: Iterable[PathLike] = ()) -> TagNames:
        """The built-in names, to which each table in `extra` adds and makes corrections."""
        if language not in LANGUAGES:
            raise InputError(f"there are no instructions in {language}; choose from {', '.join(LANGUAGES)}")
        names: dict[str, str] = {}
        for path in (TAG_NAMES, *extra):
            names |= _read_names(str(path), language)
        unimorph = _read_names(str(UNIMORPH_NAMES), language)
        return cls(names, unimorph | {tag.partition(":")[2]: name for tag, name in unimorph.items()})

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

    def in_words(self, tag: str) -> str | None:
        """The tag's name, or else UniMorph's: `PERSON[ACC]:3_SG` is “accusative: third person singular”."""
        if name := self.name(tag) or self.unimorph.get(tag):
            return name
        category, _, value = tag.partition(":")
        plain, _, role = category.removesuffix("]").partition("[")
        if role:
            heading = self.names.get(category) or self.unimorph.get(f"CASE:{role}")
            name = self.in_words(f"{plain}:{value}")
            return heading and name and f"{heading}: {name}"
        if category == "PERSON" and self.unimorph.keys() >= set(features := value.split("_")):
            return " ".join(self.unimorph[feature] for feature in features)
        return None

    def describe(self, change: Change) -> str:
        """A tag that has no name is shown as it is written."""
        return "; ".join(self.in_words(tag) or tag for tag in change)


def _read_names(path: str, language: str) -> dict[str, str]:
    sheets = read_cells(read_bytes(path), path, _COLUMN_NAMES)
    columns, rows, line = lay_out(sheets, path, _COLUMN_NAMES)
    if not {"Tag", LANGUAGES[language]} <= set(columns):
        raise InputError(f"{path}, line {line}: expected the columns Tag and {LANGUAGES[language]}")
    tag, name = columns.index("Tag"), columns.index(LANGUAGES[language])
    return {
        str(Change.parse(normalize(row[tag]))): normalize(row[name])
        for _, row in rows
        if normalize(row[name])
    }
