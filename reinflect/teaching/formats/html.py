"""One offline page that checks typed answers, and prints as a worksheet or as an answer key."""

import json
import unicodedata
from collections.abc import Iterable

import regex

from reinflect.corpus.spelling import APOSTROPHES
from reinflect.fonts import font_css
from reinflect.teaching.exercise import Lesson
from reinflect.teaching.formats.templates import fill_template


def render(lesson: Lesson) -> bytes:
    targets = (lesson.alphabet.lower(target) for item in lesson.exercises for target in item.targets)
    return fill_template(
        "page.html",
        lesson.language,
        lesson=lesson,
        font=font_css(),
        letters=special_letters(targets),
        apostrophes=APOSTROPHES,
        as_json=json.JSONEncoder(ensure_ascii=False).encode,
    )


def special_letters(sentences: Iterable[str]) -> list[str]:
    """What a plain keyboard lacks. A letter comes whole, with all of its marks: `ë̀`, `a̠`."""
    words = " ".join({word for sentence in sentences for word in sentence.split()})
    letters = {
        letter for letter in regex.findall(r"\P{M}\p{M}*", words) if not letter.isascii() or letter == "'"
    }
    return sorted(letters, key=lambda letter: (not letter[0].isalpha(), unicodedata.normalize("NFD", letter)))
