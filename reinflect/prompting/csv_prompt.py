"""The prompt of Haley (2024): exemplars as CSV, and a last row to complete."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reinflect.corpus.example import Example, Query
lazy from selection import Selector


@dataclass(frozen=True)
class Prompt:
    query: Query
    exemplars: tuple[Example, ...]
    text: str


class CsvPrompter:
    def __init__(
        self, examples: Sequence[Example], excerpts: Callable[[Query], list[str]] | None = None
    ) -> None:
        self._examples, self._excerpts = examples, excerpts
        self._selector = Selector([row.source for row in examples], [row.change.written for row in examples])

    def prompt(self, query: Query) -> Prompt:
        rows = self._selector.select(query.source, query.change.written)
        exemplars = tuple(self._examples[row] for row in rows)
        lines = [
            "Here's some examples.",
            csv_table(exemplars),
            "Now fill in the third column:",
            csv_row(query, ""),
        ]
        if excerpts := self._excerpts and self._excerpts(query):
            lines = ["From a grammar of the language:", *excerpts, *lines]
        return Prompt(query, exemplars, "\n".join(lines))


def csv_table(examples: Sequence[Example]) -> str:
    return "\n".join(["Source,Change,Target", *(csv_row(row.query, row.target) for row in examples)])


def csv_row(query: Query, target: str) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([query.source, "; ".join(query.change), target])
    return line.getvalue()
