"""Which training pairs made each alteration, and for which tags."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from reinflect.learner.text.alignment import Alteration, Link, alterations
from reinflect.learner.text.pairs import Pair, Tag, Tags


def added(alteration: Alteration) -> Hashable:
    return ("added", alteration[1]) if alteration[1].strip("-") else None


def removed(alteration: Alteration) -> Hashable:
    return ("removed", alteration[0]) if alteration[0].strip("-") else None


class Precedents:
    """A piece is an alteration, or just what it adds or removes: `-o` → `-aba`, or `-aba` after anything."""

    def __init__(self, pairs: Sequence[Pair], alignments: Sequence[list[Link]]) -> None:
        self.rows: dict[Hashable, list[int]] = defaultdict(list)
        self.tags: dict[Hashable, Counter[Tag]] = defaultdict(Counter)
        self._paradigms: dict[tuple[tuple[Alteration, ...], frozenset[Tag]], set[int]] = defaultdict(set)
        for row, (pair, links) in enumerate(zip(pairs, alignments, strict=True)):
            found = alterations(links)
            self._paradigms[tuple(found), frozenset(pair.change)].add(pair.paradigm)
            for piece in {*found, *map(added, found), *map(removed, found)} - {None}:
                self.rows[piece].append(row)
                self.tags[piece].update(pair.change)

    def share(self, tag: Tag, piece: Hashable) -> float:
        """How often the pairs with this piece asked for this tag."""
        return self.tags[piece][tag] / (len(self.rows[piece]) + 1) if piece in self.rows else 0

    def paradigms(self, found: Sequence[Alteration], change: Tags) -> int:
        """In how many paradigms this very change made these very alterations."""
        return len(self._paradigms.get((tuple(found), frozenset(change)), ()))
