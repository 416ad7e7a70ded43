"""A made-up language: ⟨pronoun⟩ (ma) PERSON-stem-TENSE ⟨noun⟩."""

import itertools
import random

from reinflect import Change, Example

PERSONS = {"1": ("ene", "ni"), "2": ("tusu", "ta"), "3": ("olo", "ku")}
TENSES = {"NOW": "a", "THEN": "esh", "LATER": "ibo"}
TYPES = {"YES": "", "NO": "ma "}
CELLS = list(itertools.product(PERSONS, TENSES, TYPES))
STEMS = ["".join(letters) for letters in itertools.product("dfgvz", "aeiou", "lmr", "dgp")]
random.Random(0).shuffle(STEMS)


def sentence(stem, cell, noun="wiwi"):
    person, tense, polarity = cell
    pronoun, prefix = PERSONS[person]
    return f"{pronoun} {TYPES[polarity]}{prefix}{stem}{TENSES[tense]} {noun}.".capitalize()


def row(stem, old, new, noun="wiwi", new_stem=None):
    tags = [f"{name}:{b}" for name, a, b in zip(("WHO", "WHEN", "POL"), old, new, strict=True) if a != b]
    return Example(sentence(stem, old, noun), Change(tuple(tags)), sentence(new_stem or stem, new, noun))


def rows(stems, each, changes=(1, 2), seed=0):
    """For each stem, so many rows that change one of these numbers of features."""
    rng, found = random.Random(seed), []
    for stem in stems:
        old, noun = rng.choice(CELLS), "".join(rng.sample("chjwyx", 2)) + "ux"
        cells = [cell for cell in CELLS if sum(a != b for a, b in zip(old, cell, strict=True)) in changes]
        found += [row(stem, old, new, noun) for new in rng.sample(cells, each)]
    return found
