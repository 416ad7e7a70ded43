"""Rewriting a sentence as a series of small decisions.

`yo canto` becomes `ella cantaba` by: drop `yo`; start a word with `e`, and spell `lla`; inflect `canto`,
which is to cut one letter from its end and none from its start, and to spell `aba` after it and nothing
before it; stop. Affixes are spelt outwards from the stem, so a prefix is just a suffix read backwards.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reinflect.learner.text.alignment import Link, affixes
from reinflect.learner.text.pairs import Words

STAGES = WORD, CUT, AFFIX, NEW_WORD = range(4)
KEEP, DROP, INFLECT, NEW = range(4)
PREFIX, SUFFIX = range(2)
END = ""
MAX_CUT = 14

Choice = int | str
"""At a word: what to do with it, or a new word's first letter. Later: a length, or a letter."""


class State(NamedTuple):
    stage: int = WORD
    position: int = 0
    """The source word that is next."""
    done: Words = ()
    last: int = -1
    """What the last choice about a whole word was."""
    made: Words = ()
    """The words and affixes added so far."""
    inflected: int = 0
    run: int = 0
    """New words since the last source word."""
    side: int = SUFFIX
    stem: str = ""
    cuts: Words = ("", "")
    """By side, each from the stem outwards."""
    suffix: str = ""
    added: str = ""


def advance(state: State, choice: Choice, source: Words) -> State:
    stage, position, done, last, made, inflected, run, side, stem, cuts, suffix, added = state
    if stage == WORD:
        if choice == KEEP:
            return State(WORD, position + 1, done + source[position : position + 1], KEEP, made, inflected)
        if choice == DROP:
            return State(WORD, position + 1, done, DROP, made, inflected)
        if isinstance(choice, str):
            return State(NEW_WORD, position, done, last, made, inflected, run + 1, added=choice)
        return State(CUT, position, done, INFLECT, made, inflected, stem=source[position])
    if isinstance(choice, int):
        if side == SUFFIX:
            end = len(stem) - choice
            return State(CUT, *state[1:7], PREFIX, stem[:end], ("", stem[end:]))
        return State(AFFIX, *state[1:7], SUFFIX, stem[choice:], (stem[:choice][::-1], cuts[SUFFIX]))
    if choice != END:
        return State(*state[:11], f"{added}{choice}")
    if stage == AFFIX and side == SUFFIX:
        return State(AFFIX, *state[1:7], PREFIX, stem, cuts, added)
    if stage == NEW_WORD:
        return State(WORD, position, (*done, added), NEW, (*made, added), inflected, run)
    word = added[::-1] + stem + suffix
    return State(WORD, position + 1, (*done, word), INFLECT, (*made, f"{added} {suffix}"), inflected + 1)


def script(links: Sequence[Link]) -> Iterator[Choice]:
    """The choices that make an alignment."""
    for old, new, stem in links:
        if old == new:
            yield KEEP
        elif stem and max(cut := [len(affix) for affix in affixes(old, stem)]) <= MAX_CUT:
            yield from (INFLECT, cut[SUFFIX], cut[PREFIX])
            prefix, suffix = affixes(new, stem)
            yield from (*suffix, END, *prefix[::-1], END)
        else:
            if old:
                yield DROP
            if new:
                yield from (*new, END)
    yield KEEP
