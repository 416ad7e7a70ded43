"""A lexicon's entries, and the search for the entry that a word belongs to."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rapidfuzz.distance import Postfix

from reinflect.corpus.saved import Grammar
from reinflect.errors import InputError
from reinflect.grammar.tables import LEXICON, tables_of

MIN_LIKENESS = 0.12
MAX_POSTINGS = 300
"""A run of letters in more entries than this is an affix, and finds none."""
_VARIANTS = re.compile(r"/|;|, | ~ ")


@dataclass(frozen=True, eq=False)
class Entry:
    table: str
    where: str
    forms: dict[str, str]
    """By their headings. Of a cell's variants, the first."""
    gloss: str = ""

    def __str__(self) -> str:
        return "; ".join(filter(None, [self.gloss, *map(" = ".join, self.forms.items())]))


def entries(grammar: Grammar) -> list[Entry]:
    found = []
    for table in tables_of(grammar, LEXICON):
        are_forms = list(map(table.holds_forms, table.columns))
        if not any(are_forms):
            raise InputError(f"{table.name}: no column holds forms; head each with its tags or its name")
        for line, row in table.rows:
            cells = list(zip(table.columns, row, are_forms, strict=True))
            forms = {column: _VARIANTS.split(cell)[0].strip() for column, cell, is_form in cells if is_form}
            if forms := {column: form for column, form in forms.items() if any(map(str.isalpha, form))}:
                gloss = ", ".join(cell for _, cell, is_form in cells if cell and not is_form)
                found.append(Entry(table.name, f"{table.name}, line {line}", forms, gloss))
    return found


def folded(text: str) -> str:
    """Small letters, with each accent as a letter of its own."""
    return unicodedata.normalize("NFD", text.lower())


class Index:
    """Finds `tener: tengo, tuvo` from `tuvo`, and less surely from `tuvimos`, which it does not list."""

    def __init__(self, listed: Sequence[Entry]) -> None:
        words = {entry: {c: folded(form).split() for c, form in entry.forms.items()} for entry in listed}
        spread = Counter(word for cells in words.values() for word in set().union(*cells.values()))
        self.heads = {
            entry: {column: min(cell, key=lambda w: (spread[w], -len(w))) for column, cell in cells.items()}
            for entry, cells in words.items()
        }
        """Each cell's inflected word: the one that fewest entries share, and so no pronoun or particle."""
        self._listing: dict[str, list[Entry]] = defaultdict(list)
        self._postings: dict[str, list[Entry]] = defaultdict(list)
        for entry, heads in self.heads.items():
            for word in dict.fromkeys(heads.values()):
                self._listing[word].append(entry)
            for run in _runs(" ".join(heads.values())):
                self._postings[run].append(entry)
        self.similar = lru_cache(1 << 14)(self._similar)
        self._vector = lru_cache(1 << 14)(self._weighted_runs)

    def resembles(self, entry: Entry, word: str) -> bool:
        """Whether one of its words is like another cell's: not a suppletive, and not a slip."""
        others, own = list(self.heads[entry].values()), self._vector(word)
        others.remove(word)
        return any(_cosine(own, self._vector(other)) >= MIN_LIKENESS for other in others)

    def owners(self, word: str) -> list[Entry]:
        """The entries that list the word. If it resembles some, it may have strayed into the others."""
        listed = self._listing.get(word, [])
        return [entry for entry in listed if not listed[1:] or self.resembles(entry, word)] or listed

    def particle(self, entry: Entry) -> str:
        """An ending of all the entry's forms that also makes one entry of another.

        `darle, dale` beside `dar, da` shows `le`, which is then found in `decirle, dile` too.
        """
        ending = _common_ending(*self.heads[entry].values())
        return ending if ending in self._particles else ""

    @cached_property
    def _particles(self) -> set[str]:
        return {
            ending
            for heads in self.heads.values()
            if (ending := _common_ending(*heads.values()))
            and 2 * sum(word.removesuffix(ending) in self._listing for word in heads.values()) > len(heads)
        }

    def _similar(self, word: str) -> list[tuple[float, Entry]]:
        """The entries that list the word, or else the one that shares most of its rarer runs of letters."""
        if listed := self.owners(word):
            return [(1, entry) for entry in listed]
        own = self._vector(word)
        shared = Counter(
            entry
            for run in own
            if len(found := self._postings.get(run, ())) <= MAX_POSTINGS
            for entry in found
        )
        likeness = {}
        for entry, _ in shared.most_common(20):
            likeness[entry] = _cosine(own, self._vector(" ".join(self.heads[entry].values())))
        best = max(likeness, key=likeness.__getitem__, default=None)
        return [(min(likeness[best], 0.99), best)] if best and likeness[best] >= MIN_LIKENESS else []

    def _weighted_runs(self, text: str) -> dict[str, float]:
        weights = {
            run: count * math.log((len(self.heads) + 2) / (len(self._postings.get(run, ())) or 1))
            for run, count in _runs(text).items()
        }
        length = math.hypot(*weights.values())
        return {run: weight / length for run, weight in weights.items()}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other.get(run, 0) for run, weight in one.items())


def _common_ending(first: str, *others: str) -> str:
    return first[len(first) - min((Postfix.similarity(first, other) for other in others), default=0) :]


def _runs(text: str) -> Counter[str]:
    text = f" {text} "
    return Counter([text[start : start + size] for size in (2, 3) for start in range(len(text) - size + 1)])
