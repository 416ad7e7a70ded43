"""Tell the grammar from the vocabulary, by how many paradigms hold a word or a run of letters."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

import regex
from rapidfuzz.distance import Prefix

from reinflect.corpus.spelling import APOSTROPHES
from reinflect.learner.text.pairs import Pair, Words
from reinflect.learner.text.sounds import SoundClasses

UNKNOWN, RARE, COMMON = range(3)

COMMON_SHARE = 0.015
"""A word is common if it is in this share of the other paradigms, and in two at least."""
GRAMMATICAL_SHARE = 0.1
RUN = 4
_MARKS = regex.compile(rf"[\p{{M}}{APOSTROPHES}]")


class Lexicon:
    """Counts paradigms, not rows: forty rows about one verb make it no more common than one does."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        uses = dict.fromkeys((pair.paradigm, word) for pair in pairs for word in pair.source + pair.target)
        self.spread = Counter(word for _, word in uses)
        self.sounds = SoundClasses(self.spread)
        runs = {
            (paradigm, word[start : start + size])
            for paradigm, word in uses
            for size in range(1, RUN + 1)
            for start in range(len(word) - size + 1)
        }
        self._runs = Counter(run for _, run in runs)
        paradigms = len({pair.paradigm for pair in pairs})
        self._common = max(2, COMMON_SHARE * paradigms)
        self._grammatical = max(5, GRAMMATICAL_SHARE * paradigms)
        by_spread = sorted(
            (word for word, n in self.spread.items() if n > self._common), key=self.spread.__getitem__
        )
        self._unmarked = {_MARKS.sub("", word): word for word in by_spread}

    def familiarity(self, word: str, in_training: bool) -> int:
        """A training word's own paradigm does not count, so that it looks as new as a query's will."""
        others = self.spread[word] - in_training
        return COMMON if others >= self._common else RARE if others > 0 else UNKNOWN

    def variants(self, words: Words) -> dict[str, str]:
        """Each new word that is a common one but for its accents or apostrophes, with that common word."""
        found = {word: self._unmarked.get(_MARKS.sub("", word)) for word in words if word not in self.spread}
        return {word: usual for word, usual in found.items() if usual and usual not in words}

    def run_spread(self, run: str) -> int:
        """The most paradigms that can hold this run of letters."""
        return min(self._runs[run[start : start + RUN]] for start in range(max(1, len(run) - RUN + 1)))

    def is_grammatical(self, run: str) -> bool:
        return len(run) >= 3 and self.run_spread(run) >= self._grammatical

    def stem(self, one: str, other: str) -> str:
        """The longest run that two words share. A shared start is preferred, and an affix is avoided.

        `descantaban` and `descomaban` share more in `aban` than in `desc`, but most verbs have `aban`.
        """
        start = one[: Prefix.similarity(one, other)]
        blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()

        def worth(run: str) -> float:
            return (len(run) + 1.1 * bool(run and run == start)) / (1 + self.is_grammatical(run))

        return max((start, *(one[index : index + size] for index, _, size in blocks)), key=worth)
