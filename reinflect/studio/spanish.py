"""Put the studio's English into the page's language. `spanish.tsv` has each phrase, with `{}` for a gap."""

import re
from functools import cache
from pathlib import Path

from flask import g


@cache
def spanish() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines)


def phrase(english: str, *values: object) -> str:
    return (spanish()[english] if g.language == "es" else english).format(*values)


def message(text: str) -> str:
    """A finished message, such as a reader's error. One that fits no phrase stays in English."""
    for english in spanish() if g.language == "es" else ():
        if match := re.fullmatch(re.escape(english).replace(r"\{\}", "(.+?)"), text):
            values = list(match.groups())
            if re.fullmatch(r"\{}.*: \{}|.*\. \{}", english):  # A place or a sentence, and then a cause.
                values[-1] = message(values[-1])
            return phrase(english, *values)
    return text
