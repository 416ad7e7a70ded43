"""What the training sentences can tell a model about a new one."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from reinflect.syntax.sentence import ROOT, Sentence
lazy from selection import ChrfPlusIndex

CONTEXTS_A_RELATION = 2
"""Ginn and Palmer, section 4.2."""

Words = tuple[str, ...]


class Knowledge:
    """Treebanks repeat sentences. One with the very words asked about is never used: it is the answer."""

    def __init__(self, training: Sequence[Sentence], seed: int) -> None:
        self._training, self._seed = training, seed
        self.labels = sorted({arc.relation for sentence in training for arc in sentence.arcs or ()})

    def similar(self, words: Words, count: int) -> list[Sentence]:
        """The closest sentences by chrF++, with `words` as the reference; the closest first."""
        ranked = (self._training[index] for index in (self._index.ranked(" ".join(words)) if count else ()))
        return list(islice((sentence for sentence in ranked if sentence.words != words), count))

    def contexts(self, words: Words) -> dict[str, list[tuple[str, str]]]:
        """For each word that training has, in any case, a sample of its heads under each relation.

        From "the dog sleeps" and "the cat sleeps", "the" has `(dog, det)` and `(cat, det)`.
        """
        found: dict[str, list[tuple[str, str]]] = {}
        for word in dict.fromkeys(words):
            for relation, heads in self._heads.get(word.casefold(), {}).items():
                usable = (head for head, sources in heads.items() if sources != {words})
                for head in islice(usable, CONTEXTS_A_RELATION):
                    found.setdefault(word, []).append((head, relation))
        return found

    @cached_property
    def _index(self) -> ChrfPlusIndex:
        return ChrfPlusIndex([sentence.text for sentence in self._training])

    @cached_property
    def _heads(self) -> dict[str, dict[str, dict[str, set[Words]]]]:
        """By word, relation and head, the sentences that show it. Heads come in the order of a shuffle."""
        heads: dict[str, dict[str, dict[str, set[Words]]]] = defaultdict(lambda: defaultdict(dict))
        for sentence in random.Random(self._seed).sample(self._training, len(self._training)):
            for word, (index, relation) in zip(sentence.words, sentence.arcs or (), strict=True):
                head = "root" if index == ROOT else sentence.words[index - 1]
                heads[word.casefold()][relation].setdefault(head, set()).add(sentence.words)
        return heads
