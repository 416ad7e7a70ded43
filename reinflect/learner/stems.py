"""Graft an irregular stem, which a known form of the query's sentence reveals, onto other candidates."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from reinflect.learner.alignment import Aligner, Link, affixes, alterations
from reinflect.learner.lexicon import COMMON, Lexicon
from reinflect.learner.pairs import Pair, Words, overlap
from reinflect.learner.precedents import Precedents, added

SOURCE_VOTE, SIBLING_VOTE = 0.1, 0.3
LONGEST_AFFIX = 8


class Graft(NamedTuple):
    """A candidate with its stem replaced. Its edit is too novel to be judged, so it inherits its chance."""

    host: int
    words: Words
    share: float
    """Of the host's chance."""


class Stems:
    """If `puede` is known to give `pudimos`, and `-imos` is an ending, `puediste` becomes `pudiste`."""

    def __init__(
        self, pairs: Sequence[Pair], lexicon: Lexicon, aligner: Aligner, precedents: Precedents
    ) -> None:
        self._pairs, self._lexicon, self._aligner, self._precedents = pairs, lexicon, aligner, precedents
        self._revealed = lru_cache(maxsize=1 << 12)(self._irregular_stems)

    def grafts(
        self, source: Words, siblings: Sequence[tuple[float, Pair]], candidates: Sequence[Words]
    ) -> list[Graft]:
        """The known forms vote on the stem, the nearest the most. The source votes for its own."""
        votes = SOURCE_VOTE + sum(SIBLING_VOTE + closeness for closeness, _ in siblings)
        return [
            Graft(
                place,
                tuple(form if each == link.new else each for each in host),
                belief * (SIBLING_VOTE + closeness) / votes,
            )
            for closeness, sibling in siblings
            for word, stem, belief in self._revealed(sibling)
            for place, host in enumerate(candidates)
            for link in self._aligner.align(source, host)
            if link.old == word and (form := self._grafted(link, stem))
        ]

    def _grafted(self, link: Link, stem: str) -> str:
        """Nothing, unless the word has affixes, and they meet the stem in letters that meet in some word."""
        if not link.stem or link.new == link.old:
            return ""
        # The known form may have kept an affix that this candidate replaces.
        before, after = affixes(link.old, link.stem)
        if (stem := stem.removeprefix(before).removesuffix(after)) in link.new:
            return ""
        prefix, suffix = affixes(link.new, link.stem)
        joints = prefix[-1:] + stem[0], stem[-1] + suffix[:1]
        return prefix + stem + suffix if all(map(self._lexicon.run_spread, joints)) else ""

    def _irregular_stems(self, sibling: Pair) -> list[tuple[str, str, float]]:
        """Words of the source, each with its other stem, and how likely that is."""
        found = []
        for link in self._changed_words(sibling):
            if not link.stem or not all(self._belief(new, sibling) for _, new in alterations([link])):
                _, belief, stem = max(
                    self._splits(link, sibling), key=lambda split: split[0], default=(0, 0, "")
                )
                found += [(link.old, stem, belief)] * bool(stem)
        return found

    def _changed_words(self, sibling: Pair) -> Iterator[Link]:
        """The words of the vocabulary that changed, even past recognition."""
        links = [link for link in self._aligner.align(sibling.source, sibling.target) if link.old != link.new]
        yield from (link for link in links if link.stem)
        unrelated = [link for link in links[::-1] if not link.stem]
        sides = (
            [w for link in unrelated if (w := link[side]) and self._lexicon.familiarity(w, True) != COMMON]
            for side in (0, 1)
        )
        yield from map(Link, *sides)

    def _splits(self, link: Link, sibling: Pair) -> Iterator[tuple[float, float, str]]:
        """What may be left of the new form without its affixes, if the old one does not hold that already."""
        form = link.new
        lengths = range(min(len(form), LONGEST_AFFIX + 1))
        for start, before in ((n, self._belief(form[:n] + "-", sibling)) for n in lengths):
            for end, after in (
                (n, self._belief("-" + form[len(form) - n :], sibling)) for n in lengths if before
            ):
                if (
                    after
                    and (start or end)
                    and (stem := form[start : len(form) - end])
                    and stem not in link.old
                    and len(stem) <= len(link.old) + 2
                ):
                    yield before * after * (start + end), min(1, 2 * before * after), stem

    def _belief(self, affix: str, sibling: Pair) -> float:
        """That this is the sibling's affix: other paradigms must have added it, best for the same tags."""
        if not (piece := added(("", affix))):
            return 1
        rows = (self._pairs[row] for row in self._precedents.rows.get(piece, ()))
        return max(
            (0.05 + overlap(row.change, sibling.change) for row in rows if row.paradigm != sibling.paradigm),
            default=0,
        )
