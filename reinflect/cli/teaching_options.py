"""The options that put tags into plain words, declared once."""

from dataclasses import dataclass
from pathlib import Path

from reinflect.corpus.tags import LANGUAGES
from reinflect.options import option


@dataclass(frozen=True, kw_only=True)
class WithInstructions:
    instructions: str = option(
        "their language: English or Spanish (default: en)", "en", choices=list(LANGUAGES)
    )
    tag_names: list[Path] = option(
        "tables of Tag with English or Spanish, for tags of your own", [], nargs="+", metavar="FILE"
    )
