"""From tables of answers to a file of exercises."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from reinflect.corpus.io.answers import refuse_to_lose_answers
from reinflect.corpus.io.table import read_table
from reinflect.corpus.spelling import normalize
from reinflect.corpus.tags import TagNames
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, path_list, refuse_to_overwrite, write_atomically
from reinflect.teaching.exercise import FILL, KINDS, Lesson, gather

FORMATS = {"xlsx": ".xlsx", "html": ".html", "anki": ".apkg", "moodle": ".xml"}
"""Each is a module in `formats`, whose `render` turns a lesson into bytes; and its usual extension."""


def export_exercises(
    inputs: Paths,
    output: PathLike,
    format: str | None = None,
    *,
    kinds: Sequence[str] = KINDS,
    unchecked: bool = False,
    title: str | None = None,
    instructions: str = "en",
    tag_names: Paths = (),
) -> Lesson:
    """Export the rows that have a `Target`, and with `unchecked` the others' predictions too, marked."""
    suffix = Path(output).suffix.lower()
    implied = next((name for name, extension in FORMATS.items() if extension == suffix), None)
    if (format := format or implied) not in FORMATS:
        raise InputError(
            f"give --format ({', '.join(FORMATS)}), or an output in {', '.join(FORMATS.values())}"
        )
    if implied not in (None, format):
        raise InputError(f"{output}: a file in the format {format} should end in {FORMATS[format]}")
    if not kinds or not set(kinds) <= set(KINDS):
        raise InputError(f"the kinds of exercise are {' and '.join(KINDS)}")
    refuse_to_overwrite(output, [*path_list(inputs), *path_list(tag_names)])
    refuse_to_lose_answers(output)
    names = TagNames.read(instructions, path_list(tag_names))
    exercises = gather(list(map(read_table, path_list(inputs))), names, unchecked)
    sections = {kind: [item for item in exercises if kind != FILL or item.gaps] for kind in kinds}
    if not any(sections.values()):
        raise InputError("no target has a new word, so there is nothing to fill in")
    title = "".join(filter(str.isprintable, normalize(title or Path(output).stem)))
    lesson = Lesson(title, instructions, {kind: items for kind, items in sections.items() if items})
    write_atomically(output, importlib.import_module(f"{__package__}.formats.{format}").render(lesson))
    return lesson
