"""Fill in the templates that lie beside this module, with everything escaped."""

from pathlib import Path

import jinja2

from reinflect.teaching.wording import wording


def fill_template(name: str, language: str, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return (
        environment.get_template(name).render(language=language, words=wording(language), **values).encode()
    )
