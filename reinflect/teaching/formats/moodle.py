"""Moodle XML: short-answer questions, in a category for each kind."""

from collections.abc import Iterable
from html import escape

from reinflect.corpus.spelling import comparison_form
from reinflect.teaching.exercise import FILL, Exercise, Lesson
from reinflect.teaching.formats.templates import fill_template
from reinflect.teaching.wording import wording

MAX_NAME_CHARACTERS = 200
"""Moodle keeps 255."""


def render(lesson: Lesson) -> bytes:
    words = wording(lesson.language)
    # In a category's path, two slashes stand for one that is part of a name.
    folder = f"$course$/top/{escape(lesson.title, quote=False).replace('/', '//')}"
    categories = {
        f"{folder}/{words[kind]}": [_question(item, kind, words) for item in items]
        for kind, items in lesson.sections.items()
    }
    return fill_template("moodle.xml", lesson, categories=categories)


def _question(item: Exercise, kind: str, words: dict[str, str]) -> tuple[str, str, str, list[str], bool]:
    """Its ID, its name, its HTML, its answers, and whether it is checked."""
    lines = [_paragraph(item.source), f"<p>{words['change_to']}: <b>{escape(item.instruction)}</b></p>"]
    answers: Iterable[str] = item.targets
    if kind == FILL and item.gaps:
        answers = map(" ".join, item.gaps.fillings)
        if len(item.gaps.frame) == 2:  # Moodle draws its box in place of the first run of underscores.
            lines.append(_paragraph(item.gaps.blanked()))
        else:
            lines += [_paragraph("[ … ]".join(item.gaps.frame)), f"<p>{words['in_order']}</p>"]
    if not item.checked:
        lines.append(f"<p><em>{words['unchecked']}</em></p>")
    name = f"{item.source} ({item.instruction})"[:MAX_NAME_CHARACTERS]
    return f"{kind}-{item.id}", name, "".join(lines), _as_typed(answers), item.checked


def _paragraph(text: str) -> str:
    return f'<p dir="auto">{escape(text, quote=False)}</p>'


def _as_typed(answers: Iterable[str]) -> list[str]:
    """Each answer with either apostrophe, with and without its full stop, and with no wildcard."""
    typed = (
        text.replace("*", r"\*")
        for answer in answers
        for spelt in (answer, comparison_form(answer), comparison_form(answer).replace("'", "’"))
        for text in (spelt, spelt.removesuffix("."))
    )
    return list(dict.fromkeys(filter(None, typed)))
