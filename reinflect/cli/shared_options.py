"""Options that several commands take, declared once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.options import option
from reinflect.systems.registry import DEFAULT_SYSTEM, SYSTEMS

SYSTEM_HELP = f"{', '.join(SYSTEMS)}, or your own FILE.py (default: {DEFAULT_SYSTEM})"


@dataclass(frozen=True, kw_only=True)
class WithTrain:
    train: list[Path] = option("tables of Source, Change and Target", [], nargs="+", metavar="FILE")
    model: Optional[Path] = option("a file from `reinflect train`, in place of --train", None, metavar="FILE")


@dataclass(frozen=True, kw_only=True)
class WithInput:
    input: Path = option("a table of Source and Change", metavar="FILE")


@dataclass(frozen=True, kw_only=True)
class WithSystem:
    system: str = option(SYSTEM_HELP, DEFAULT_SYSTEM, metavar="S")


@dataclass(frozen=True, kw_only=True)
class WithSystems:
    system: list[str] = option(SYSTEM_HELP, [DEFAULT_SYSTEM], nargs="+", metavar="S")


@dataclass(frozen=True, kw_only=True)
class WithLanguages:
    languages: list[str] = option("only these languages of the data folder", [], nargs="+", metavar="NAME")


@dataclass(frozen=True, kw_only=True)
class WithJson:
    json: bool = option("print one JSON document and nothing else", False)
