"""Seeded, invertible permutations of an alphabet. Works on strings alone."""

from permute.alphabet import VOWELS, Alphabet
from permute.permutation import Permutation

__all__ = ["VOWELS", "Alphabet", "Permutation"]
