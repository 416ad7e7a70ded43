"""From tables of answers to a file of exercises."""

import importlib
import logging
import random
from collections.abc import Sequence
from pathlib import Path

from reinflect.corpus.io.table import Tables, read_tables
from reinflect.corpus.spelling import normalize
from reinflect.corpus.tags import TagNames
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, path_list, refuse_to_overwrite, write_atomically
from reinflect.options import listed
from reinflect.teaching.exercise import FILL, KINDS, Exercise, Lesson, gather

FORMATS = {"xlsx": ".xlsx", "html": ".html", "anki": ".apkg", "moodle": ".xml"}
"""Each is a module in `formats`, whose `render` turns a lesson into bytes; and its usual extension."""

log = logging.getLogger(__name__)


def export_exercises(
    inputs: Tables,
    output: PathLike,
    format: str | None = None,
    *,
    kinds: Sequence[str] = KINDS,
    count: int | None = None,
    tags: Sequence[str] = (),
    shuffle: bool = False,
    seed: int = 0,
    unchecked: bool = False,
    title: str | None = None,
    instructions: str = "en",
    tag_names: Paths = (),
    overwrite: bool = False,
) -> Lesson:
    """Export the rows that have a `Target`, and with `unchecked` the others' predictions too, marked.

    `tags` keeps the rows whose change has one of them, and `count` draws that many for each kind.
    """
    suffix = Path(output).suffix.lower()
    implied = next((name for name, extension in FORMATS.items() if extension == suffix), None)
    if (format := format or implied) not in FORMATS:
        raise InputError(
            f"give --format ({', '.join(FORMATS)}), or an output in {', '.join(FORMATS.values())}"
        )
    if implied not in (None, format):
        raise InputError(f"{output}: a file in the format {format} should end in {FORMATS[format]}")
    kinds = listed(kinds)
    if not kinds or not set(kinds) <= set(KINDS):
        raise InputError(f"the kinds of exercise are {' and '.join(KINDS)}")
    if count is not None and count < 1:
        raise InputError("--count must be at least 1")
    tables = read_tables(inputs)
    refuse_to_overwrite(output, [*(table.name for table in tables), *path_list(tag_names)], overwrite)
    names = TagNames.read(instructions, path_list(tag_names))
    exercises, alphabet = gather(tables, names, unchecked, listed(tags))
    sections = draw(exercises, kinds, count, shuffle, seed)
    lesson = Lesson(printable(title or Path(output).stem), instructions, sections, alphabet)
    write_atomically(output, render(lesson, format), overwrite)
    return lesson


def printable(title: str) -> str:
    return "".join(filter(str.isprintable, normalize(title)))


def render(lesson: Lesson, format: str) -> bytes:
    return importlib.import_module(f"{__package__}.formats.{format}").render(lesson)


def draw(
    exercises: Sequence[Exercise], kinds: Sequence[str], count: int | None, shuffle: bool, seed: int
) -> dict[str, list[Exercise]]:
    """Each kind's exercises. One kind gives away the other's answers, so they share few rows."""
    rng = random.Random(seed)
    drawn: set[int] = set()
    sections = {}
    for kind in sorted(set(kinds), key=lambda kind: kind != FILL):  # Fewer rows suit it, so it draws first.
        suited = [index for index, item in enumerate(exercises) if kind != FILL or item.gaps]
        indices = sorted(rng.sample(suited, len(suited)), key=drawn.__contains__)[:count]
        drawn.update(indices)
        if count and len(indices) < count:
            log.warning("%s: only %d of the %d exercises could be made", kind, len(indices), count)
        sections[kind] = [
            exercises[n] for n in (rng.sample(indices, len(indices)) if shuffle else sorted(indices))
        ]
    if not drawn:
        raise InputError("no target has a new word beside other words, so there is nothing to fill in")
    return {kind: sections[kind] for kind in kinds if sections[kind]}
