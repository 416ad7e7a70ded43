"""Fill in the templates that lie beside this module, with everything escaped."""

from pathlib import Path

import jinja2

from reinflect.teaching.exercise import Lesson
from reinflect.teaching.wording import wording


def fill_template(name: str, lesson: Lesson, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return (
        environment.get_template(name)
        .render(lesson=lesson, words=wording(lesson.language), **values)
        .encode()
    )
