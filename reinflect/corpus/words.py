"""What a word is."""

import re

WORD = re.compile(r"""([^\s¿?¡!.,;"“”„«»()…।。،؟]+)""")
"""Apostrophes, hyphens and the colon of a long vowel are letters in many languages."""


def word_set(sentence: str) -> set[str]:
    return set(WORD.findall(sentence.lower()))
