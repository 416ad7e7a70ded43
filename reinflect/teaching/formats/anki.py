"""An Anki deck. A note keeps its identity from one export to the next, so a second import updates it."""

import io
import itertools
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing

import genanki

from reinflect.teaching.exercise import FILL, TRANSFORM, Exercise, Lesson
from reinflect.teaching.wording import wording

# Collections know the note types by these numbers, and update a note only if its fields are the same.
MODEL_IDS = {TRANSFORM: 1_739_205_411, FILL: 1_739_205_412}
_FIELDS = ("Source", "Instruction", "Target", "Note")
_QUESTION = (
    '<p dir="auto">{{Source}}</p><p class="instruction">{{Instruction}}</p><p class="note">{{Note}}</p>'
)
_CLOZE = '<p dir="auto">{{cloze:Target}}</p>'
_STYLE = """
.card { font: 24px/1.7 "Noto Sans", "Andika", "Segoe UI", Arial, sans-serif; text-align: center; }
.instruction, .note { font-size: 17px; }
.note { color: #b36b00; }
.cloze { font-weight: bold; color: #2b7bd0; }
"""
# Fields are HTML. Colons and braces also make up clozes; brackets and backslashes, sounds and formulas.
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in ":{}[]\\"} | {38: "&amp;", 60: "&lt;", 62: "&gt;"}


def render(lesson: Lesson) -> bytes:
    words = wording(lesson.language)
    decks = []
    for kind, items in lesson.sections.items():
        name, model = f"{lesson.title}::{words[kind]}", _model(kind)
        decks.append(deck := genanki.Deck(2**30 + zlib.crc32(name.encode()), name))
        for position, item in enumerate(items):
            fields = [
                _source(item),
                f"{words['change_to']}: <b>{item.instruction.translate(_ESCAPES)}</b>",
                _target(item, kind),
                "" if item.checked else words["unchecked"],
            ]
            tags = [] if item.checked else ["unchecked"]
            deck.add_note(genanki.Note(model, fields, tags=tags, guid=f"{kind}-{item.id}", due=position))
    return _packed(genanki.Package(decks))


def _model(kind: str) -> genanki.Model:
    front, back = _QUESTION, '{{FrontSide}}<hr id="answer"><p dir="auto">{{Target}}</p>'
    if kind == FILL:
        front = back = _QUESTION + _CLOZE
    return genanki.Model(
        MODEL_IDS[kind],
        f"reinflect {kind}",
        fields=[{"name": name} for name in _FIELDS],
        templates=[{"name": kind, "qfmt": front, "afmt": back}],
        css=_STYLE,
        model_type=genanki.Model.CLOZE if kind == FILL else genanki.Model.FRONT_BACK,
    )


def _source(item: Exercise) -> str:
    """The translation shares this field, since a further one would keep a deck from updating older notes."""
    translation = item.translation and f"<br><small><i>{item.translation.translate(_ESCAPES)}</i></small>"
    return item.source.translate(_ESCAPES) + translation


def _target(item: Exercise, kind: str) -> str:
    if kind != FILL or not item.gaps:
        return " / ".join(item.targets).translate(_ESCAPES)
    clozes = ["{{c1::" + filling.translate(_ESCAPES) + "}}" for filling in item.gaps.fillings[0]]
    parts = zip(item.gaps.frame, [*clozes, ""], strict=True)
    return "".join(text.translate(_ESCAPES) + cloze for text, cloze in parts)


def _packed(package: genanki.Package) -> bytes:
    """genanki's own `write_to_file` would leave a copy of every sentence in the temporary folder."""
    now, buffer = time.time(), io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as database, zipfile.ZipFile(buffer, "w") as archive:
        package.write_to_db(database.cursor(), now, itertools.count(int(now * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize(), zipfile.ZIP_DEFLATED, compresslevel=1)
        archive.writestr("media", "{}")
    return buffer.getvalue()
