"""Show a progress bar when standard error is a terminal."""

import sys
from collections.abc import Iterable

lazy from rich import console, markup, progress


def track[Item](items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    if not sys.stderr.isatty() or total == 1:
        return items
    return progress.track(
        items, markup.escape(description), total, console=console.Console(stderr=True), transient=True
    )
