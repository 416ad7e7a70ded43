"""Show a progress bar when standard error is a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    if not sys.stderr.isatty() or total == 1:
        return items
    from rich import console, markup, progress

    return progress.track(
        items, markup.escape(description), total, console=console.Console(stderr=True), transient=True
    )
