"""The tables that count rows: by kind of change, by kind of error, by edit, and against another system."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from reinflect.reports.breakdowns import Breakdown, Bucket
from reinflect.reports.grid import Cell, Grid
from reinflect.reports.mistakes import KINDS

MAX_EDITS = 10


def change_grid(breakdown: Breakdown) -> Grid:
    groups = {"By number of tags": breakdown.by_number_of_changes(), "By training": breakdown.by_seen()}
    seen = " A change is seen if a training row has the same set of tags." if groups["By training"] else ""
    return _accuracy_grid(breakdown, "Change", groups, seen)


def tag_grid(breakdown: Breakdown) -> Grid:
    groups: dict[str, list[Bucket]] = {}
    for bucket in breakdown.by_tag():
        feature, colon, _ = bucket.name.partition(":")
        groups.setdefault(feature if colon else "Tags", []).append(bucket)
    return _accuracy_grid(breakdown, "Tag", groups)


def kind_grid(breakdowns: Sequence[Breakdown]) -> Grid:
    def row(breakdown: Breakdown, system: str) -> list[Cell]:
        counts, where = breakdown.kinds(system), {"language": breakdown.language, "system": system}
        return [
            Cell(system),
            *(Cell.count(counts[k], counts[k] / counts.total(), **where, kind=k) for k in KINDS),
        ]

    groups = [(b.language, [row(b, system) for system in b.verdicts]) for b in breakdowns]
    caption = "Answers by kind. Each has the first kind that fits."
    return Grid(caption, ["Language", "System", *map(str.capitalize, KINDS)], groups)


def edit_grid(breakdown: Breakdown) -> Grid:
    groups = []
    for system in breakdown.verdicts:
        if rows := [
            [
                Cell(edit),
                Cell.count(count, language=breakdown.language, system=system, edit=edit),
                Cell.count(alone),
            ]
            for edit, count, alone in breakdown.edits(system)[:MAX_EDITS]
        ]:
            groups.append((system, rows))
    caption = (
        f"The commonest edits from a wrong answer to its target in {breakdown.language}: the rows that need "
        "each, and those that need no other."
    )
    return Grid(caption, ["System", "Edit", "Rows", "Only edit"], groups)


def mending_grid(breakdowns: Sequence[Breakdown]) -> Grid:
    def row(breakdown: Breakdown, a: str, b: str) -> list[Cell]:
        counts = {"mends": breakdown.mended(a, b), "breaks": breakdown.mended(b, a)}
        where = {"language": breakdown.language, "system": a}
        return [
            Cell(a),
            Cell(b),
            *(Cell.count(n, None, **where, against=f"{how} {b}") for how, n in counts.items()),
        ]

    groups = []
    for breakdown in breakdowns:
        ranked = sorted(breakdown.verdicts, key=lambda s: -sum(v.right for v in breakdown.verdicts[s]))
        if rows := [row(breakdown, a, b) for a, b in combinations(ranked, 2)]:
            groups.append((breakdown.language, rows))
    caption = (
        "System A mends a row that it has right and system B has wrong, and breaks one the other way round."
    )
    return Grid(caption, ["Language", "System A", "System B", "Mends", "Breaks"], groups)


def _accuracy_grid(
    breakdown: Breakdown, heading: str, groups: Mapping[str, Sequence[Bucket]], remark: str = ""
) -> Grid:
    def accuracy(right: int, rows: int) -> Cell:
        numbers = {"": 100 * right / rows, "right": right}
        return Cell(f"{100 * right / rows:.1f}", f"({right})", numbers=numbers, share=right / rows)

    def row(bucket: Bucket) -> list[Cell]:
        return [Cell(bucket.name), Cell.count(bucket.rows), *(accuracy(n, bucket.rows) for n in bucket.right)]

    return Grid(
        f"Accuracy in {breakdown.language}, in points, with the count of right answers.{remark}",
        ["Group", heading, "Rows", *breakdown.verdicts],
        [(name, list(map(row, buckets))) for name, buckets in groups.items() if buckets],
    )
