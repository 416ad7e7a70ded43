"""Keep the lexicons that are of the training rows' language, and turn them into more rows."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean

from reinflect.corpus.example import Change, Example
from reinflect.corpus.paradigms import paradigms
from reinflect.grammar.conditions import ABSENT
from reinflect.grammar.lexicon import Entry, Index, folded
from reinflect.learner.text.pairs import parse_tag

FAMILIAR = 0.75
"""Of a table's pairs of letters, training must know this share of what it knows of its own. In
`benchmarks.grammar`, a language's own lexicon has 0.98 or more, and another language's at most 0.69."""
SAMPLE = 300

log = logging.getLogger(__name__)


def of_this_language(entries: Sequence[Entry], examples: Sequence[Example]) -> list[Entry]:
    rows = [
        (list(pairwise(folded(text))), paradigm)
        for row, paradigm in zip(examples, paradigms(examples), strict=True)
        for text in (row.source, row.target)
    ]
    spread = Counter(pair for pair, _ in {(pair, paradigm) for pairs, paradigm in rows for pair in pairs})
    # Spaces and the words that every sentence has would flatter the training rows.
    words = {word for row in examples for word in folded(row.target).split()}
    usual = fmean([spread[pair] > 1 for word in words for pair in pairwise(word)] or [0])
    tables, kept = defaultdict(list), []
    for entry in entries:
        tables[entry.table].append(entry)
    for name, table in tables.items():
        forms = (form for entry in table[:: 1 + len(table) // SAMPLE] for form in entry.forms.values())
        known = [pair in spread for form in forms for pair in pairwise(folded(form))]
        if len(known) < SAMPLE or fmean(known) >= FAMILIAR * usual:
            kept += table
        else:
            log.warning(
                "%s is left out: it is not spelt like the training rows. Is it another language?", name
            )
    return kept


class TaggedForms:
    """The columns that are headed by the training rows' own tags."""

    def __init__(self, examples: Sequence[Example], index: Index) -> None:
        self._index = index
        self.known = dict.fromkeys(tag for row in examples for tag in row.change)
        self._tags = cache(self._tags_of)

    def rows(self, entry: Entry) -> Iterator[Example]:
        """From each form to the next, in a ring. One that is unlike the rest would teach a false rule."""
        forms = [
            (self._tags(heading), entry.forms[heading])
            for heading, word in self._index.heads[entry].items()
            if self._tags(heading) and self._index.resembles(entry, word)
        ]
        for (had, source), (tags, target) in pairwise(forms + forms[:1]):
            yield from _row(source, had, tags, target, entry)

    def rows_from(
        self, source: str, features: Iterable[str], entry: Entry, strays: bool
    ) -> Iterator[Example]:
        """From a source with these features to each form that seems to be another entry's, or to the rest."""
        for heading, word in self._index.heads[entry].items():
            if (form := entry.forms[heading]) != source and strays != (entry in self._index.owners(word)):
                yield from _row(source, set(features), self._tags(heading), form, entry)

    def _tags_of(self, heading: str) -> list[str]:
        if not (tags := [tag for tag in Change.parse(heading) if tag in self.known]):
            return []
        named = {parse_tag(tag)[0] for tag in Change.parse(heading)}
        return tags + [t for t in self.known if parse_tag(t)[1] == ABSENT and parse_tag(t)[0] not in named]


def _row(source: str, had: Iterable[str], tags: list[str], target: str, entry: Entry) -> Iterator[Example]:
    if change := tuple(tag for tag in tags if tag not in had):
        yield Example(source, Change(change), target, entry.where)
