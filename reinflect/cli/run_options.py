"""Options of the commands that read a data folder or write a run's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from permute import VOWELS
from reinflect.corpus.folders import SAMPLE
from reinflect.corpus.official import fetch
from reinflect.errors import InputError
from reinflect.options import WithOverwrite, option


@dataclass(frozen=True, kw_only=True)
class WithData:
    data: Optional[Path] = option("a folder of <language>-train, -dev and -test files", None, metavar="DIR")
    sample: bool = option("use the built-in sample of model-written Spanish", False)

    def data_folder(self) -> Path:
        if self.data and self.sample:
            raise InputError("give --data or --sample, not both")
        return SAMPLE if self.sample else self.data or fetch()


@dataclass(frozen=True, kw_only=True)
class WithRunFolder(WithOverwrite):
    out: Optional[Path] = option(
        "the run's folder (default: one of its own in outputs/)", None, metavar="DIR"
    )


@dataclass(frozen=True, kw_only=True)
class WithVowels:
    vowels: str = option(
        f"the letters that move only among themselves (default: {VOWELS})", VOWELS, metavar="LETTERS"
    )
