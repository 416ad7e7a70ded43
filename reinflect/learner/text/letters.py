"""A sentence as one run of symbols, and which of a target's symbols are copied from its source."""

from collections.abc import Container, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from reinflect.learner.text.orthography import GLUE
from reinflect.learner.text.pairs import Words

Letters = tuple[str, ...]
"""Letters, spaces, and punctuation marks as whole words."""

SPACE = " "
WRITTEN = -1
"""In place of a source index, for a letter that is not copied."""


def spell(words: Words) -> Letters:
    return tuple(letter for piece in _pieces(words) for letter in piece)


def spell_numbers(
    words: Words, numbers: Sequence[Sequence[float]], whole: Container[str] = ()
) -> list[float]:
    """One number for each symbol of `spell(words)`, given one for each letter. The `whole` words get ones."""
    found: list[float] = []
    for word, piece, own in zip(words, _pieces(words), numbers, strict=True):
        found += [1.0] * len(piece) if word in whole else [0.0, *own][-len(piece) :]
    return found


def _pieces(words: Words) -> Iterator[Sequence[str]]:
    """Each word's symbols, with the space before it."""
    for before, word in pairwise((GLUE, *words)):
        yield [word] if GLUE in word else word if GLUE in before else SPACE + word


def unspell(letters: Sequence[str]) -> Words:
    text = "".join(f" {letter} " if GLUE in letter else letter for letter in letters)
    return tuple(filter(None, text.split(SPACE)))


def copied_blocks(source: Letters, target: Letters) -> list[int]:
    """The smallest edit: each target letter's index in the source, by longest common blocks."""
    origins = [WRITTEN] * len(target)
    for start, index, size in SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks():
        origins[index : index + size] = range(start, start + size)
    return origins


def copied_stems(
    source: Letters, source_stems: Sequence[float], target: Letters, target_stems: Sequence[float]
) -> list[int]:
    """Only stems are copied: from `no cantaba` to `no cantabas`, just `cant`."""
    old, new = ([n for n, flag in enumerate(stems) if flag] for stems in (source_stems, target_stems))
    origins = [WRITTEN] * len(target)
    within = copied_blocks(tuple(source[n] for n in old), tuple(target[n] for n in new))
    for index, origin in zip(new, within, strict=True):
        origins[index] = WRITTEN if origin == WRITTEN else old[origin]
    return origins


def bare_stems(letters: Letters, stems: Sequence[float]) -> Letters:
    kept = (
        letter if stem > 0.5 else SPACE if letter == SPACE else ""
        for letter, stem in zip(letters, stems, strict=True)
    )
    return spell(unspell(list(kept)))
