"""Rewrite text letter for letter, and back."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


def has_capital(letter: str) -> bool:
    """Whether a small letter has a capital that is its alone. `ß`, `ı` and Hebrew letters do not."""
    return letter.upper() != letter and letter.upper().lower() == letter


@dataclass(frozen=True)
class Permutation:
    """Marks and case follow the base letter.

    With k → t, e → a and a → o, Bribri `Kë̀ ka̠` becomes `Tä̀ to̠`.
    """

    mapping: Mapping[str, str]
    """From base letter to base letter, in lower case. Every other character stays."""

    def __call__(self, text: str) -> str:
        """The permuted text, in NFC."""
        return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(self._table))

    @cached_property
    def inverse(self) -> Permutation:
        return Permutation({new: old for old, new in self.mapping.items()})

    @cached_property
    def _table(self) -> dict[int, str]:
        capitals = {old.upper(): new.upper() for old, new in self.mapping.items() if has_capital(old)}
        return str.maketrans({**self.mapping, **capitals})
