"""The largest input that is taken. Anything larger is refused before any work is done."""

from reinflect.corpus.spelling import tidy
from reinflect.errors import InputError

MOST_BYTES = 100_000_000
MOST_ROWS = 200_000
MOST_CHARACTERS = 1_000
MOST_TITLE_ROWS = 50
"""How far down a file its header is looked for."""


class TooLong(InputError):
    """A sentence is past the limit."""


def limit_bytes(count: int, where: str) -> None:
    if count > MOST_BYTES:
        raise InputError(f"{where}: larger than the limit of {MOST_BYTES // 10**6} MB; split the file")


def limit_rows(count: int, where: str) -> None:
    if count > MOST_ROWS:
        raise InputError(f"{where}: more than the limit of {MOST_ROWS:,} rows; split the file")


def too_long(where: str) -> TooLong:
    return TooLong(f"{where} is longer than the limit of {MOST_CHARACTERS:,} characters")


def fits(text: str) -> bool:
    """Accents count the same, composed or not. A text that is far too long is not even normalised."""
    return len(text) <= MOST_CHARACTERS or (
        len(text) <= 100 * MOST_CHARACTERS and len(tidy(text)) <= MOST_CHARACTERS
    )


def limit_sentence(text: str) -> str:
    if not fits(text):
        raise too_long(f"the sentence that starts “{text[:30]}”")
    return text
