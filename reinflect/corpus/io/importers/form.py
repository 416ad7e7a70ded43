"""What every importer finds: inflected forms."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

PRESENT, ABSENT = "A", "NA"
"""The official values for a category that applies, and for one that does not."""


@dataclass(frozen=True)
class Form:
    text: str
    lexeme: str
    features: Mapping[str, str]
    """Each category's value."""
    translation: str = ""
    part_of_speech: str = ""

    @property
    def cell(self) -> Hashable:
        """Its place in its lexeme's paradigm."""
        return self.lexeme, self.part_of_speech, frozenset(self.features.items())


def as_tag(label: str) -> str:
    """`Pretérito, simple` is `PRETÉRITO_SIMPLE`."""
    return re.sub(r"[\s,;:()]+", "_", label.upper()).strip("_-=.")


def word_translation(gloss: str, sentence: str, translation: str) -> str:
    """A sentence's translation is not that of one word, so it comes with its sentence."""
    return " · ".join(filter(None, [gloss, translation and f"{sentence} “{translation}”".strip()]))
