"""A source sentence as a rewriter sees it, whatever the change."""

from collections import defaultdict
from collections.abc import Sequence

from reinflect.learner.proposers.loglinear.edits import DROP, MAX_CUT, NEW, PREFIX, SUFFIX, State
from reinflect.learner.text.alignment import Link, affixes
from reinflect.learner.text.lexicon import COMMON, Lexicon
from reinflect.learner.text.orthography import GLUE
from reinflect.learner.text.pairs import NEW_PARADIGM, Pair, Words

EDGE = -1
"""The familiarity of the sentence's start and end."""
ECHOES = 4


class Affixes:
    """The affixes of the training words, each read from the word's edge inwards, with their paradigms."""

    def __init__(self, pairs: Sequence[Pair], alignments: Sequence[list[Link]]) -> None:
        self.paradigms: dict[tuple[int, str], set[int]] = defaultdict(set)
        for pair, links in zip(pairs, alignments, strict=True):
            for old, new, stem in links:
                for word in (old, new) if stem and old != new else ():
                    prefix, suffix = affixes(word, stem)
                    self.paradigms[PREFIX, prefix].add(pair.paradigm)
                    self.paradigms[SUFFIX, suffix[::-1]].add(pair.paradigm)
        self.inner_ends = {(side, affix[-2:]) for side, affix in self.paradigms}


class Sentence:
    """The lists about words have two more places for the edges, so that any word has neighbours."""

    def __init__(self, words: Words, paradigm: int, lexicon: Lexicon, known: Affixes) -> None:
        self.paradigm, self.affixes, self.sounds = paradigm, known, lexicon.sounds
        familiarity = {word: lexicon.familiarity(word, paradigm != NEW_PARADIGM) for word in words}
        self.frame = tuple(word if familiarity[word] == COMMON else "" for word in words)
        self.outline = tuple(map(bool, self.frame))
        self.following = dict(zip(["", *words], [*self.frame, None], strict=True))
        self.source, self.words = words, (*words, "", "")
        self.kinds = [familiarity[word] + COMMON * (GLUE in word) if word else EDGE for word in self.words]
        self.words_left, self.rare_left = [0], [0]
        for word, kind in zip(self.source[::-1], self.kinds[-3::-1], strict=True):
            self.words_left.insert(0, min(3, self.words_left[0] + (GLUE not in word)))
            self.rare_left.insert(0, min(2, self.rare_left[0] + (kind < COMMON)))

    def before(self, state: State) -> str:
        """The source word before the current one."""
        return self.words[state.position - 1]

    def last_written(self, state: State) -> str | None:
        """None for a word of the vocabulary, whose identity would teach nothing."""
        common = state.last == NEW or self.kinds[state.position - 1 - (state.last == DROP)] >= COMMON
        return (state.done[-1] if common else None) if state.done else ""

    def cut_lengths(self, state: State) -> list[int]:
        """A long cut must end as some known affix does, and every cut leaves a stem."""
        edge = state.stem[::-1] if state.side == SUFFIX else state.stem
        lengths = range(min(len(edge), MAX_CUT + 1))
        return [n for n in lengths if n < 3 or (state.side, edge[n - 2 : n]) in self.affixes.inner_ends]

    def removed(self, state: State) -> str:
        """What the letters now being spelt stand in for: a cut affix, or a word of the source."""
        if state.stem:
            return state.cuts[state.side]
        return self.words[state.position - 1] if state.last == DROP else ""

    def unspelt(self, state: State) -> str:
        """The part of `removed` that lies beyond what has been spelt again."""
        removed, index = self.removed(state), 0
        for letter in state.added:
            index = removed.find(letter, index, index + ECHOES - 1) + 1 or index
        return removed[index:]

    def echoes(self, state: State) -> tuple[str, ...]:
        """The letters that can be copied rather than named: the next few removed, or the last one again.

        That is how a root's consonants survive a change of the vowels between them.
        """
        rest = self.unspelt(state)
        return (
            rest[:1],
            rest[1:2],
            rest[2:3],
            state.added[-1:] or state.stem[-1 if state.side == SUFFIX else 0],
        )
