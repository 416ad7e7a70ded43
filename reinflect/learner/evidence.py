"""Say what was altered for which tag, and which training rows did the same."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from reinflect.corpus.example import Change, Example
from reinflect.corpus.prediction import Evidence
from reinflect.learner.reranker.precedents import Precedents, added, removed
from reinflect.learner.text.alignment import Link, alterations
from reinflect.learner.text.orthography import Orthography
from reinflect.learner.text.pairs import parse_tag

MAX_EXAMPLES = 3
NEARLY_AS_INFORMATIVE = 0.7


class EvidenceFinder:
    """`examples` are the first rows of the `precedents`. Derived pairs are no evidence to show anyone."""

    def __init__(self, examples: Sequence[Example], precedents: Precedents, orthography: Orthography) -> None:
        self._examples, self._precedents, self._orthography = examples, precedents, orthography
        self._rows: dict[str, set[int]] = defaultdict(set)
        for row, example in enumerate(examples):
            for feature in example.change:
                self._rows[feature].add(row)

    def evidence(self, change: Change, links: Sequence[Link]) -> tuple[Evidence, ...]:
        """An altered word is put down to the tags with which training most often alters words in that way."""
        pieces = {
            link: [*found, *map(added, found), *map(removed, found)]
            for link in links
            if (found := alterations([link]))
        }
        informative = {
            link: {
                f: max(self._precedents.share(parse_tag(f), piece) for piece in pieces[link]) for f in change
            }
            for link in pieces
        }
        found_evidence = []
        for feature in change:
            own = [
                link
                for link, shares in informative.items()
                if feature in self._rows and shares[feature] >= NEARLY_AS_INFORMATIVE * max(shares.values())
            ]
            rows = (
                row for link in own for piece in pieces[link] for row in self._precedents.rows.get(piece, ())
            )
            support = dict.fromkeys(row for row in rows if row in self._rows[feature])
            altered = tuple(
                (self._orthography.write((old,)), self._orthography.write((new,))) for old, new, _ in own
            )
            found_evidence.append(
                Evidence(
                    feature, altered, tuple(self._examples[row] for row in islice(support, MAX_EXAMPLES))
                )
            )
        return tuple(found_evidence)
