"""A table of results, as Markdown and as rows for a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reinflect.scoring.interval import Interval


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    """In small print after the text, such as an interval."""
    bold: bool = False
    numbers: Mapping[str, float] = field(default_factory=dict)
    """What it stands for. In a spreadsheet each has a column, named by the heading and the key."""
    share: float | None = None
    """From 0 to 1: how deeply the page shades it."""
    filters: Mapping[str, str] = field(default_factory=dict)
    """The settings of the page's filters that show the rows which it counts."""

    @classmethod
    def of(
        cls, score: Interval, bold: bool = False, signed: bool = False, spread: float | None = None
    ) -> Cell:
        value, low, high = (
            format(number, f"{'+' * signed}z.{digits}f").replace("-", "−")
            for number, digits in zip(score, (2, 1, 1), strict=True)
        )
        numbers = {"": score.value, "low": score.low, "high": score.high}
        if spread is None:
            return cls(value, f"[{low}, {high}]", bold, numbers)
        return cls(f"{value} ± {spread:.2f}", f"[{low}, {high}]", bold, numbers | {"SD": spread})

    @classmethod
    def count(cls, rows: int, share: float | None = None, **filters: str) -> Cell:
        return cls(str(rows), numbers={"": rows}, share=share, filters=filters if rows else {})


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: Sequence[str]
    groups: Sequence[tuple[str, Sequence[Sequence[Cell]]]]
    """Each group's name, which belongs under the first heading, and its rows."""

    @property
    def numeric(self) -> list[bool]:
        """For each column but that of the groups' names."""
        return [bool(cell.numbers) for cell in self.groups[0][1][0]]

    def markdown(self) -> str:
        def written(cell: Cell) -> str:
            text = re.sub(r"([\\`*_<>\[\]|&~$])", r"\\\1", cell.text)
            return f"{f'**{text}**' if cell.bold else text} {cell.detail}".strip()

        lines = [[written(Cell(heading)) for heading in self.headings]]
        lines.append(["---", *("---:" if numeric else "---" for numeric in self.numeric)])
        for name, rows in self.groups:
            lines += ([written(Cell("" if n else name)), *map(written, row)] for n, row in enumerate(rows))
        return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{written(Cell(self.caption))}\n"

    def sheet(self) -> tuple[list[str], list[list[str]]]:
        """Headings and rows, with one number a cell. An empty label repeats the one above it."""
        records: list[dict[tuple[int, str], str]] = []
        for name, rows in self.groups:
            for row in rows:
                record = {(0, ""): name}
                for column, cell in enumerate(row, 1):
                    record[column, ""] = cell.text or (records[-1][column, ""] if records else "")
                    record |= {(column, key): f"{round(n, 4):z.10g}" for key, n in cell.numbers.items()}
                records.append(record)
        keys = sorted(dict.fromkeys(key for record in records for key in record), key=lambda key: key[0])
        headings = [f"{self.headings[column]} {key}".strip() for column, key in keys]
        return headings, [[record.get(key, "") for key in keys] for record in records]
