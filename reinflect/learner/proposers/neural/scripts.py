"""Training examples in numbers, and the variations that keep a network from learning them by heart."""

from typing import NamedTuple

import numpy as np

from reinflect.learner.proposers.neural.network import EDGE, Array
from reinflect.learner.proposers.neural.vocabulary import CONSONANT_CLASS, SPACE_CLASS
from reinflect.learner.text.letters import WRITTEN

INVENTED_SHARE, INVENTED_LETTERS = 0.55, 0.7
"""So many examples get an invented stem (Anastasopoulos and Neubig 2019), with so many new consonants."""
SHORTENED_SHARE, DROPPED_WORDS = 0.65, 0.5
"""So many examples are shortened, and lose so many of the words that they could."""


class Scripts(NamedTuple):
    """Examples, end to end. Each sentence ends in `EDGE`, and a target copies that from its source."""

    letters: Array
    stems: Array
    """The probability that each of the `letters` is in a stem, as a network sees it."""
    free: Array
    """Whether it truly is, and is copied. Any other letter would do as well there."""
    target: Array
    origins: Array
    """For each letter of the `target`, its index among the `letters`, or `WRITTEN`."""

    def only(self, examples: Array) -> Scripts:
        """Those that are flagged."""
        return self._kept(examples[example_of(self.letters)], examples[example_of(self.target)])

    def shortened(self, classes: Array, rng: np.random.Generator) -> Scripts:
        """Without some of the vocabulary words that stay, and some pairs of letters from within the stems.

        `yo preparo el café` → `yo preparaba el café` may become `yo prero el` → `yo preraba el`.
        With few paradigms, a network would otherwise tell them apart by such things, and not by grammar.
        """
        count, copies = len(self.letters), np.flatnonzero(self.origins != WRITTEN)
        places = np.full(count, -2)
        places[self.origins[copies]] = copies
        joins_next = np.append(np.diff(places) == 1, False) & (self.letters != EDGE)
        example = example_of(self.letters)
        chosen = (rng.random(example[-1] + 1) < SHORTENED_SHARE)[example]

        is_bound = joins_next & self.free & np.roll(self.free, -1)
        two = (np.arange(count) + rng.integers(2)) // 2
        is_inner = np.bincount(two, is_bound & np.roll(is_bound, 1)) == 2
        gone = is_inner[two] & (rng.random(len(is_inner))[two] < rng.random(example[-1] + 1)[example])

        is_space = classes[self.letters] == SPACE_CLASS
        word = np.cumsum(is_space | (self.letters == EDGE))
        stays = (np.bincount(word, ~joins_next) == 0) & (np.bincount(word, self.free) > 0)
        stays &= np.bincount(word, is_space) > 0
        gone |= (stays & (rng.random(len(stays)) < DROPPED_WORDS))[word]

        kept = ~(gone & chosen)
        return self._kept(kept, kept[self.origins] | (self.origins == WRITTEN))

    def invented(self, classes: Array, rng: np.random.Generator) -> Scripts:
        """With other consonants in the stems. Inventing vowels would hide their harmony."""
        example, may = example_of(self.letters), self.free & (classes[self.letters] == CONSONANT_CLASS)
        odds = np.bincount(self.letters[may], minlength=1) ** 0.5 + 1e-9
        changes = may & (rng.random(example[-1] + 1) < INVENTED_SHARE)[example]
        changes &= rng.random(len(changes)) < INVENTED_LETTERS
        letters = np.where(changes, rng.choice(len(odds), len(changes), p=odds / odds.sum()), self.letters)
        target = np.where(self.origins == WRITTEN, self.target, letters[self.origins])
        return self._replace(letters=letters, target=target)

    def _kept(self, source: Array, target: Array) -> Scripts:
        origins = self.origins[target]
        origins = np.where(origins == WRITTEN, WRITTEN, np.cumsum(source)[origins] - 1)
        return Scripts(
            self.letters[source], self.stems[source], self.free[source], self.target[target], origins
        )


def example_of(letters: Array) -> Array:
    """For each letter of some sentences, its sentence's index."""
    return np.cumsum(letters == EDGE) - (letters == EDGE)


def lengths(letters: Array) -> Array:
    return np.bincount(example_of(letters))
