"""Declare a dataclass field that is also a command-line option."""

from dataclasses import MISSING, field
from typing import Any


def option(description: str, default: Any = MISSING, **argparse_settings: Any) -> Any:
    """A field for argparse-dataclass, required unless it has a default."""
    metadata = {"help": description, **argparse_settings}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)
