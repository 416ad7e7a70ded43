"""Work out from training's changes which cells a paradigm has, and in what order."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import mode

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.tags import TagNames
from reinflect.errors import InputError
from reinflect.systems.trained import TrainedSystem

SMALL, MAX_CELLS = 120, 5_000
"""Up to `SMALL` cells, about three printed pages, sentence pairs get every combination of their tags."""

Features = dict[str, str]
"""Each category's tag, such as `TENSE:PST`. Bare tags make one category, which has no name."""


def by_category(tags: Iterable[str]) -> Features:
    grouped = defaultdict(list)
    for tag in tags:
        grouped[tag.rpartition(":")[0]].append(tag)
    return {category: ", ".join(own) for category, own in grouped.items()}


def change_to(cell: Features, own: Features) -> Change:
    return Change.parse(tag for category, tag in cell.items() if tag != own.get(category))


class Cells:
    """`yo canto` is the target of `PERSONA:YO` and of `TIEMPO:PRESENTE`, so that is its cell, and with
    `TIEMPO:PASADO` it shows the cell `PERSONA:YO, TIEMPO:PASADO`. Training in which most sources can be
    placed so is a table, and has its own order and its own gaps.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        changes = [by_category(row.change) for row in examples]
        self.tags: dict[str, list[str]] = {category: [] for category in max(changes, key=len)}
        """Each category's tags. The outermost category comes first, and the one that runs across last."""
        for category, tag in dict.fromkeys(item for change in changes for item in change.items()):
            self.tags.setdefault(category, []).append(tag)
        self._placed = {
            form: found
            for form, found in _features(examples, changes).items()
            if len(found) == len(self.tags)
        }
        self._shown = [self._placed.get(r.source, {}) | c for r, c in zip(examples, changes, strict=True)]
        self._readings: dict[Change, list[Change]] = defaultdict(list)
        """Where a cell's forms are placed: the past `cantamos` is a source only as the present."""
        for row, cell in zip(examples, self._shown, strict=True):
            if row.source in self._placed and row.target in self._placed:
                self._readings[_whole(cell)].append(_whole(self._placed[row.target]))
        self._is_table = 2 * sum(row.source in self._placed for row in examples) > len(examples)
        if not self._is_table:
            usual = {tag: index for index, tag in enumerate(TagNames.read().names)}
            by_size = sorted(self.tags, key=lambda category: len(self.tags[category]))
            self.tags = {
                category: sorted(self.tags[category], key=lambda tag: usual.get(tag, len(usual)))
                for category in (*by_size[:-2], *reversed(by_size[-2:]))
            }

    def of_sources(self, sources: Sequence[str], system: TrainedSystem) -> list[Features]:
        """Each source's own cell, as training or else the learner has it. An unknown value is empty."""
        change = system.training.examples[0].change  # Any will do: only the source's analysis is used.
        analysed = system.predict_all([Query(source, change) for source in sources])
        cells = []
        for source, prediction in zip(sources, analysed, strict=True):
            believed = dict(prediction.features)
            own = {
                category: max(("", *tags), key=lambda tag: believed.get(tag, 0))
                for category, tags in self.tags.items()
            }
            usual = by_category(mode(self._readings.get(_whole(own), [Change(())])))
            cells.append(own | self._placed.get(source, usual))
        return cells

    def around(self, own: Features, categories: Sequence[str] = ()) -> list[Features]:
        """The paradigm of a source in the cell `own`, in order. Only `categories` vary, if any are named."""
        for category in set(categories) - set(self.tags):
            raise InputError(f"training has no category {category}; it has {', '.join(self.tags)}")
        tags = {c: self.tags[c] if own[c] else ["", *self.tags[c]] for c in categories or self.tags}
        size = math.prod(map(len, tags.values()))
        if categories and size > MAX_CELLS:
            raise InputError(f"these categories make {size:,} cells, and the limit is {MAX_CELLS:,}")
        rows: Iterable[tuple[str, ...]] = product(*tags.values())
        if not categories and (self._is_table or size > SMALL):
            shown = {tuple(cell.get(c, own[c]) for c in tags) for cell in (own, *self._shown)}
            rows = sorted(shown, key=lambda row: list(map(list.index, tags.values(), row, strict=True)))
        return [dict(zip(tags, row, strict=True)) for row in rows]


def _whole(cell: Features) -> Change:
    return Change(tuple(cell.values()))


def _features(examples: Sequence[Example], changes: Sequence[Features]) -> dict[str, Features]:
    """What the rows that lead to a form say of it. A form of two cells is taken for the first."""
    asked: dict[str, Features] = defaultdict(dict)
    for row, change in zip(examples, changes, strict=True):
        asked[row.target] = change | asked[row.target]
    features: dict[str, Features] = {}
    for row, change in zip(examples, changes, strict=True):
        features.setdefault(row.target, asked[row.target] | asked[row.source] | change)
    return features
