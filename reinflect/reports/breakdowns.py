"""Look at one language's answers row by row: by tag, by mistake, and by confidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reinflect.corpus.io.table import CONFIDENCE, PREDICTED, TARGET, Table
from reinflect.corpus.prediction import FALLBACK
from reinflect.reports import mistakes
from reinflect.scoring.answers import SEEN, UNPARSED, YES
from reinflect.scoring.comparison import Comparison

CONFIDENCE_BINS = 5


class Verdict(NamedTuple):
    kind: str
    predicted: mistakes.Spans
    target: mistakes.Spans
    edits: list[str]
    confidence: float | None
    fallback: bool

    @property
    def right(self) -> bool:
        return self.kind == mistakes.CORRECT


@dataclass(frozen=True)
class Bucket:
    name: str
    rows: int
    right: list[int]
    """A count for each system."""


class Breakdown:
    def __init__(self, comparison: Comparison) -> None:
        self.language, self.rows = comparison.language, comparison.rows
        self._tables = comparison.shown
        self.verdicts = {system: self._judge(table) for system, table in self._tables.items()}

    def by_tag(self) -> list[Bucket]:
        return sorted(self._buckets(row.change for row in self.rows), key=lambda bucket: bucket.name)

    def by_number_of_changes(self) -> list[Bucket]:
        names = ([f"{len(row.change)} change{'s' if len(row.change) > 1 else ''}"] for row in self.rows)
        return sorted(self._buckets(names), key=lambda bucket: int(bucket.name.split()[0]))

    def by_seen(self) -> list[Bucket]:
        """Empty if no file tells."""
        flags = next((table.column(SEEN) for table in self._tables.values() if SEEN in table.columns), [])
        names = (["Change seen" if flag == YES else "Change not seen"] for flag in flags)
        return sorted(self._buckets(names), key=lambda bucket: bucket.name, reverse=True)

    def kinds(self, system: str) -> Counter[str]:
        return Counter(verdict.kind for verdict in self.verdicts[system])

    def edits(self, system: str) -> list[tuple[str, int, int]]:
        """Commonest first: each edit, the rows that need it, and those that need nothing else."""
        needs = [verdict.edits for verdict in self.verdicts[system]]
        alone = Counter(edits[0] for edits in needs if len(edits) == 1)
        rows = Counter(edit for edits in needs for edit in edits)
        return sorted(((edit, rows[edit], alone[edit]) for edit in rows), key=lambda e: (-e[1], -e[2]))

    def mended(self, system: str, other: str) -> int:
        """The rows that `system` has right and `other` has wrong."""
        pairs = zip(self.verdicts[system], self.verdicts[other], strict=True)
        return sum(mine.right and not theirs.right for mine, theirs in pairs)

    def calibration(self, system: str) -> list[tuple[float, float, int]]:
        """Mean confidence, accuracy and the count of rows, in each fifth of the confidence scale."""
        bins = defaultdict(list)
        for verdict in self.verdicts[system]:
            if (confidence := verdict.confidence) is not None:
                bins[min(int(confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1)].append(
                    (confidence, verdict.right)
                )
        return [
            (
                100 * sum(c for c, _ in rows) / len(rows),
                100 * sum(right for _, right in rows) / len(rows),
                len(rows),
            )
            for _, rows in sorted(bins.items())
        ]

    def _buckets(self, names_by_row: Iterable[Iterable[str]]) -> list[Bucket]:
        indices = defaultdict(list)
        for index, names in enumerate(names_by_row):
            for name in names:
                indices[name].append(index)
        return [
            Bucket(
                name, len(rows), [sum(found[row].right for row in rows) for found in self.verdicts.values()]
            )
            for name, rows in indices.items()
        ]

    def _judge(self, table: Table) -> list[Verdict]:
        columns = (_cells(table, name) for name in (TARGET, PREDICTED, UNPARSED, CONFIDENCE, FALLBACK))
        verdicts = []
        for row, target, text, flag, confidence, fallback in zip(self.rows, *columns, strict=True):
            kind = mistakes.kind(row.source, target, text, flag == YES)
            edits = [] if kind in (mistakes.CORRECT, mistakes.UNPARSED) else mistakes.edits(text, target)
            verdicts.append(
                Verdict(kind, *mistakes.diff(text, target), edits, _share(confidence), bool(fallback))
            )
        return verdicts


def _cells(table: Table, name: str) -> Sequence[str]:
    return table.column(name) if name in table.columns else [""] * len(table.rows)


def _share(cell: str) -> float | None:
    """A number from 0 to 1. Another team's Confidence column may hold anything."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None
