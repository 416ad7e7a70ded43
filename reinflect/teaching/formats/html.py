"""One offline page that checks typed answers, and prints as a worksheet with an answer key."""

import json
import unicodedata
from collections.abc import Iterable

import regex

from reinflect.corpus.spelling import APOSTROPHES
from reinflect.teaching.exercise import Lesson
from reinflect.teaching.formats.templates import fill_template


def render(lesson: Lesson) -> bytes:
    letters = special_letters(target for item in lesson.exercises for target in item.targets)
    as_json = json.JSONEncoder(ensure_ascii=False).encode
    return fill_template("page.html", lesson, letters=letters, apostrophes=APOSTROPHES, as_json=as_json)


def special_letters(sentences: Iterable[str]) -> list[str]:
    """What a plain keyboard lacks. A letter comes whole, with all of its marks: `ë̀`, `a̠`."""
    words = " ".join({word for sentence in sentences for word in sentence.lower().split()})
    letters = {
        letter for letter in regex.findall(r"\P{M}\p{M}*", words) if not letter.isascii() or letter == "'"
    }
    return sorted(letters, key=lambda letter: (not letter[0].isalpha(), unicodedata.normalize("NFD", letter)))
