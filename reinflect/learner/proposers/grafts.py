"""Graft an irregular stem, which a known form of the query's sentence reveals, onto other candidates."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from reinflect.learner.reranker.precedents import Precedents, added
from reinflect.learner.text.alignment import Aligner, Link, affixes, alterations
from reinflect.learner.text.lexicon import COMMON, Lexicon
from reinflect.learner.text.pairs import Pair, Words, overlap

SOURCE_VOTE, SIBLING_VOTE = 0.1, 0.3
MAX_AFFIX = 8


class Graft(NamedTuple):
    """A candidate with its stem replaced. Its edit is too novel to score, so it inherits a probability."""

    host: int
    words: Words
    share: float
    """Of the host's probability."""


class Split(NamedTuple):
    """A known form of the source's `word`, as a stem between affixes."""

    word: str
    prefix: str
    stem: str
    suffix: str
    belief: float


class Grafter:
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
                index,
                tuple(form if each == link.new else each for each in host),
                min(1, 2 * split.belief) * (SIBLING_VOTE + closeness) / votes,
            )
            for closeness, sibling in siblings
            for split in self._revealed(sibling)
            for index, host in enumerate(candidates)
            for link in self._aligner.align(source, host)
            if link.old == split.word and link.stem and (form := self._grafted(link, split))
        ]

    def _grafted(self, link: Link, split: Split) -> str:
        """Nothing, unless the word is inflected where the known form is, and the letters can meet."""
        (before, after), (prefix, suffix) = affixes(link.old, link.stem), affixes(link.new, link.stem)
        # The known form may have kept an affix that this candidate replaces.
        stem = split.stem.removeprefix(before).removesuffix(after)
        if stem in link.new or (split.prefix and prefix == before) or (split.suffix and suffix == after):
            return ""
        joints = prefix[-1:] + stem[0], stem[-1] + suffix[:1]
        return prefix + stem + suffix if all(map(self._lexicon.run_spread, joints)) else ""

    def _irregular_stems(self, sibling: Pair) -> list[Split]:
        """The likeliest split of each word that changed as no other paradigm's word does."""
        return [
            max(splits, key=lambda split: split.belief * len(split.prefix + split.suffix))
            for link in self._changed_words(sibling)
            if not link.stem or not all(self._belief(new, sibling) for _, new in alterations([link]))
            if (splits := list(self._splits(link, sibling)))
        ]

    def _changed_words(self, sibling: Pair) -> Iterator[Link]:
        """The words of the vocabulary that changed, even past recognition."""
        links = [link for link in self._aligner.align(sibling.source, sibling.target) if link.old != link.new]
        yield from (link for link in links if link.stem)
        unrelated = [link for link in links[::-1] if not link.stem]
        sides = (
            [w for link in unrelated if (w := link[side]) and self._lexicon.familiarity(w, True) != COMMON]
            for side in (0, 1)
        )
        yield from map(Link, *sides, strict=False)

    def _splits(self, link: Link, sibling: Pair) -> Iterator[Split]:
        """Those whose stem is new: the old word does not hold it, and is about as long."""
        form = link.new
        lengths = range(min(len(form), MAX_AFFIX + 1))
        prefixes = {form[:n]: self._belief(form[:n] + "-", sibling) for n in lengths}
        suffixes = {
            form[len(form) - n :]: self._belief("-" + form[len(form) - n :], sibling) for n in lengths
        }
        for (prefix, before), (suffix, after) in product(prefixes.items(), suffixes.items()):
            stem = form[len(prefix) : len(form) - len(suffix)]
            if before * after and stem != form and stem not in link.old and len(stem) <= len(link.old) + 2:
                yield Split(link.old, prefix, stem, suffix, before * after)

    def _belief(self, affix: str, sibling: Pair) -> float:
        """That this is the sibling's affix: other paradigms must have added it, best for the same tags."""
        if not (piece := added(("", affix))):
            return 1
        rows = (self._pairs[row] for row in self._precedents.rows.get(piece, ()))
        return max(
            (0.05 + overlap(row.change, sibling.change) for row in rows if row.paradigm != sibling.paradigm),
            default=0,
        )
