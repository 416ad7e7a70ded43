"""A table of results, as Markdown and as LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reinflect.scoring.interval import Interval

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    "−": "$-$",
}


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    bold: bool = False
    numeric: bool = False

    @classmethod
    def of(cls, score: Interval, bold: bool = False, signed: bool = False) -> "Cell":
        value, low, high = (
            format(number, f"{'+' * signed}z.{digits}f").replace("-", "−")
            for number, digits in zip(score, (2, 1, 1), strict=True)
        )
        return cls(value, f"[{low}, {high}]", bold, numeric=True)

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".strip()


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: Sequence[str]
    groups: Sequence[tuple[str, Sequence[Sequence[Cell]]]]
    """Each group's name, which stands under the first heading, and its rows."""

    @property
    def numeric(self) -> list[bool]:
        return [False, *(cell.numeric for cell in self.groups[0][1][0])]

    def lines(self) -> Iterator[list[Cell]]:
        """Every row. Only a group's first has its name."""
        for name, rows in self.groups:
            for index, row in enumerate(rows):
                yield [Cell("" if index else name), *row]

    def markdown(self) -> str:
        def written(cell: Cell) -> str:
            text = re.sub(r"([\\`*_<>\[\]|&~$])", r"\\\1", cell.text)
            return f"{f'**{text}**' if cell.bold else text} {cell.interval}".strip()

        rule = ["---:" if numeric else "---" for numeric in self.numeric]
        rows = [self.headings, rule, *(map(written, row) for row in self.lines())]
        return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\n{self.caption}\n"

    def latex(self) -> str:
        def written(cell: Cell) -> str:
            text = rf"\textbf{{{_latex(cell.text)}}}" if cell.bold else _latex(cell.text)
            return text + (rf" {{\scriptsize {cell.interval.replace('−', '$-$')}}}" if cell.interval else "")

        lines = [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table*}[t]",
            r"\centering\small",
            rf"\begin{{tabular}}{{{''.join('lr'[numeric] for numeric in self.numeric)}}}",
            r"\toprule",
            " & ".join(map(_latex, self.headings)) + r" \\",
        ]
        for row in self.lines():
            lines += ([r"\midrule"] if row[0].text else []) + [" & ".join(map(written, row)) + r" \\"]
        lines += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{_latex(self.caption)}}}", r"\end{table*}"]
        return "\n".join(lines) + "\n"


def _latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))
