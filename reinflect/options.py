"""Declare a dataclass field that is also a command-line option, and the options that many parts share."""

from collections.abc import Collection, Iterable
from dataclasses import MISSING, dataclass, field
from typing import Any

from reinflect.errors import InputError


def option(description: str, default: Any = MISSING, **argparse_settings: Any) -> Any:
    """A field for argparse-dataclass, required unless it has a default."""
    metadata = {"help": description, **argparse_settings}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class WithSeed:
    seed: int = option("every random choice follows it (default: 0)", 0, metavar="N")


@dataclass(frozen=True, kw_only=True)
class WithOverwrite:
    overwrite: bool = option("also replace what a person or a different run has written", False)


def listed(values: str | Iterable[str]) -> list[str]:
    """A string is one value, not a list of letters."""
    return [values] if isinstance(values, str) else list(values)


def require_choice(flag: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"there is no {flag} {value}; choose from {', '.join(choices)}")
