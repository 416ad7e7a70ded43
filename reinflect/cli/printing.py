"""Print results, as a table for people or as JSON for programs."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TextIO

lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table

HEADINGS = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "normalized_accuracy": "Normalized",
    "bleu_2": "BLEU-2",
    "given_bleu_2": "Given pairs",
    "uas": "UAS",
    "las": "LAS",
}


@contextmanager
def until_closed(stream: TextIO) -> Iterator[None]:
    """A reader such as `head` may leave early. That changes no exit code, and the rest goes nowhere."""
    try:
        yield
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False, indent=2))


def print_records(records: Sequence[Mapping[str, object]], as_json: bool = False) -> None:
    if as_json:
        print_json(records)
    elif records:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for key, value in records[0].items():
            heading = HEADINGS.get(key, key.replace("_", " ").capitalize())
            table.add_column(heading, justify="left" if isinstance(value, str) else "right", overflow="fold")
        for record in records:
            table.add_row(*map(_cell, record.values()))
        print_table(table)


def print_table(table: object) -> None:
    """One of rich's, with the user's text as it is."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000  # A pipe or a file gets each row on one line.
    console.print(table)


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
