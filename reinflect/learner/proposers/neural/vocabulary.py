"""The numbers by which a network knows letters and features."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from reinflect.learner.proposers.neural.network import (
    EDGE,
    MAX_TAGS,
    NO_FEATURE,
    TAG_FEATURES,
    UNKNOWN,
    Array,
    Features,
)
from reinflect.learner.text.letters import SPACE
from reinflect.learner.text.sounds import CONSONANT, MARK, OTHER, VOWEL, SoundClasses

LETTER_BLOCK, FEATURE_BLOCK = 64, 256
"""Sizes are rounded up to these, so that most files need the same compiled code."""
_CLASSES = ("edge", VOWEL, CONSONANT, MARK, OTHER, SPACE)
CONSONANT_CLASS, SPACE_CLASS = _CLASSES.index(CONSONANT), _CLASSES.index(SPACE)


class Vocabulary:
    def __init__(self, letters: Iterable[str], features: Iterable[Hashable], sounds: SoundClasses) -> None:
        self.letters = {letter: n for n, letter in enumerate(dict.fromkeys(letters), EDGE + 1)}
        self._features = {feature: n for n, feature in enumerate(dict.fromkeys(features), NO_FEATURE + 1)}
        self.letter_count = math.ceil((len(self.letters) + EDGE + 1) / LETTER_BLOCK) * LETTER_BLOCK
        self.feature_count = math.ceil((len(self._features) + 1) / FEATURE_BLOCK) * FEATURE_BLOCK
        self._sounds = sounds

    def features(
        self, bag: Mapping[Hashable, float], tags: Sequence[tuple[Sequence[Hashable], float]]
    ) -> Features:
        """Each tag is its own features and its probability. What training lacks is left out."""
        known, tags = self._features, tags[:MAX_TAGS]
        rows = [
            [known[name] for name in names if name in known] + [NO_FEATURE] * TAG_FEATURES
            for names, _ in tags
        ]
        return Features(
            {known[name]: value for name, value in bag.items() if name in known},
            np.array([row[:TAG_FEATURES] for row in rows], np.int32).reshape(-1, TAG_FEATURES),
            np.array([probability for _, probability in tags], np.float32),
        )

    def extended(self, letters: Iterable[str]) -> dict[str, int]:
        """The known letters' numbers, and numbers beyond the network's for any of these that are new."""
        unseen = dict.fromkeys(letter for letter in letters if letter not in self.letters)
        return self.letters | {letter: n for n, letter in enumerate(unseen, self.letter_count)}

    def classes(self, numbers: Mapping[str, int]) -> Array:
        """By number, each letter's class."""
        classes = np.zeros(max(self.letter_count, *numbers.values()) + 1, np.int32)
        classes[UNKNOWN] = CONSONANT_CLASS
        for letter, number in numbers.items():
            kind = letter if letter == SPACE else max(letter.translate(self._sounds))
            classes[number] = _CLASSES.index(kind)
        return classes
