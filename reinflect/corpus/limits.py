"""The largest input that is taken. Anything larger is refused before any work is done."""

from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

MAX_BYTES = 100_000_000
MAX_ROWS = 200_000
MAX_CHARACTERS = 1_000
MAX_TITLE_ROWS = 50
"""How far down a file its header is looked for."""


class TooLong(InputError):
    """A sentence is past the limit."""


def limit_bytes(count: int, where: str) -> None:
    if count > MAX_BYTES:
        raise InputError(f"{where}: larger than the limit of {MAX_BYTES // 10**6} MB; split the file")


def limit_rows(count: int, where: str) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{where}: more than the limit of {MAX_ROWS:,} rows; split the file")


def too_long(where: str) -> TooLong:
    return TooLong(f"{where} is longer than the limit of {MAX_CHARACTERS:,} characters")


def fits(text: str) -> bool:
    """Accents count the same, composed or not. A text that is far too long is not even normalised."""
    return len(text) <= MAX_CHARACTERS or (
        len(text) <= 100 * MAX_CHARACTERS and len(normalize(text)) <= MAX_CHARACTERS
    )


def limit_sentence(text: str) -> str:
    if not fits(text):
        raise too_long(f"the sentence that starts “{text[:30]}”")
    return text
