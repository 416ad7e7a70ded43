"""Collect the warnings that a command would print, to show them on a page."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

MAX_WARNINGS = 1_000


@contextmanager
def warnings_of(package: str) -> Iterator[list[str]]:
    """The list is filled when the block ends."""
    log, handler, warnings = logging.getLogger(package), BufferingHandler(MAX_WARNINGS), list[str]()
    log.addHandler(handler)
    try:
        yield warnings
    finally:
        log.removeHandler(handler)
    warnings += (record.getMessage() for record in handler.buffer)
