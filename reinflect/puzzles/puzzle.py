"""Read a Rosetta Stone puzzle in the PuzzLing JSON format, and spell out its alternative answers."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from reinflect.corpus.limits import fits, limit_bytes, limit_rows, too_long
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.files import PathLike

MAX_ALTERNATIVES = 256

_INNERMOST = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_PRONOUN_MARK = re.compile(r"(?<=\w)\.\d?(?:SG|DU|PL)\d?[+-]?(?!\w)")


@dataclass(frozen=True)
class Pair:
    """A sentence and its translation, in the file's own notation."""

    foreign: str
    english: str


@dataclass(frozen=True)
class Item(Pair):
    """A question. Its answer is empty in a puzzle that was published without its solution."""

    into_english: bool

    @property
    def given(self) -> str:
        return self.foreign if self.into_english else self.english

    @property
    def answer(self) -> str:
        return self.english if self.into_english else self.foreign

    @property
    def answers(self) -> tuple[str, ...]:
        """Every right answer, the fullest first."""
        return alternatives(self.answer) if self.answer else ()


@dataclass(frozen=True)
class Puzzle:
    language: str
    examples: tuple[Pair, ...]
    items: tuple[Item, ...]
    note: str = ""
    """What the solver is told of the spelling or the sounds."""
    known_language: str = "english"
    """The language of each pair's `english`."""


def alternatives(text: str) -> tuple[str, ...]:
    """Each reading of a text in which `(a/b)` is a choice, and `[a]` and a pronoun's `.SG` are optional.

    `(He/She) calls you.SG` is `He calls you.SG`, `He calls you`, `She calls you.SG` or `She calls you`.
    Choices nest, and a plain `(a)` is optional too.
    """
    readings: list[str] = []
    waiting = [_PRONOUN_MARK.sub(r"[\g<0>]", text)]
    while waiting:
        reading = waiting.pop()
        if group := _INNERMOST.search(reading):
            choices = group[0][1:-1].split("/")
            if group[1] is None or len(choices) == 1:
                choices.append("")
            before, after = reading[: group.start()], reading[group.end() :]
            waiting += [before + choice.strip() + after for choice in reversed(choices)]
        elif len(readings) == MAX_ALTERNATIVES:
            raise InputError(f"“{text[:30]}…” has more than the limit of {MAX_ALTERNATIVES} readings")
        else:
            readings.append(re.sub(r" (?=[.,]( |$))", "", normalize(reading)))
    return tuple(dict.fromkeys(filter(None, readings))) or (text,)


def read_puzzle(path: PathLike) -> Puzzle:
    try:
        limit_bytes(Path(path).stat().st_size, str(path))
        document = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not JSON ({error.msg})") from None
    except UnicodeDecodeError, RecursionError:
        raise InputError(f"{path}: this is not a puzzle saved as JSON in UTF-8") from None

    def entry(key: str, default: str = "") -> str:
        text = document.get(key) or default
        if not isinstance(text, str):
            raise InputError(f'{path}: "{key}" must be text')
        return _clean(text)

    if not isinstance(document, dict) or not entry("source_language"):
        raise InputError(f'{path}: a puzzle needs "source_language", "train" and "test"')
    examples = [Pair(*row) for row in _rows(document, "train", path)]
    items = [Item(foreign, english, way == ">") for foreign, english, way in _rows(document, "test", path)]
    return Puzzle(
        entry("source_language"),
        tuple(examples),
        tuple(items),
        entry("meta"),
        entry("target_language", "english"),
    )


def _rows(document: dict[str, object], key: str, path: PathLike) -> list[list[str]]:
    rows = document.get(key)
    if not isinstance(rows, list) or not rows:
        raise InputError(f'{path}: "{key}" must be a list of at least one row')
    limit_rows(len(rows), str(path))
    return [_row(row, key == "test", f'{path}, row {index} of "{key}"') for index, row in enumerate(rows, 1)]


def _row(row: object, question: bool, where: str) -> list[str]:
    shape = '[sentence, translation, ">" or "<"]' if question else "[sentence, translation]"
    if not isinstance(row, list) or len(row) != 2 + question or not all(isinstance(c, str) for c in row):
        raise InputError(f"{where}: write it as {shape}")
    if not all(map(fits, row)):
        raise too_long(f"{where}: a sentence")
    cells = list(map(_clean, row))
    if question and cells[2] not in ("<", ">"):
        raise InputError(f"{where}: write it as {shape}")
    if not all([cells[cells[2] == "<"]] if question else cells):
        raise InputError(f"{where}: {'the text to translate' if question else 'one side'} is empty")
    try:
        for text in cells:
            alternatives(text)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return cells


def _clean(text: str) -> str:
    """JSON can hold half of a surrogate pair, which no file or request can."""
    return normalize(text.encode(errors="replace").decode())
