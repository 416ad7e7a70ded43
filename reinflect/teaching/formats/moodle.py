"""Moodle XML: short-answer questions, in a category for each kind."""

from collections.abc import Iterable
from html import escape

from reinflect.corpus.spelling import comparison_form, normalize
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
    return fill_template("moodle.xml", lesson.language, lesson=lesson, categories=categories)


def _question(item: Exercise, kind: str, words: dict[str, str]) -> tuple[str, str, str, list[str], bool]:
    """Its ID, its name, its HTML, its answers, and whether it is checked."""
    lines = [_text(item.source), *([f"<i>{_text(item.translation)}</i>"] if item.translation else [])]
    lines.append(f"{words['change_to']}: <b>{_text(item.instruction)}</b>")
    gaps = item.gaps if kind == FILL else None
    answers = list(map(" ".join, gaps.fillings) if gaps else item.targets)
    # Moodle draws its box in place of the first run of five or more underscores, and as wide as the run.
    box = "_" * (max(map(len, answers)) // 5 * 5 + 10)
    if gaps and len(gaps.frame) == 2:
        lines.append(box.join(map(_text, gaps.frame)))
    elif gaps:
        lines += ["[ … ]".join(map(_text, gaps.frame)), words["in_order"], box]
    else:
        lines.append(box)
    if not item.checked:
        lines.append(f"<em>{words['unchecked']}</em>")
    name = f"{item.source} ({item.instruction})"[:MAX_NAME_CHARACTERS]
    text = "".join(f'<p dir="auto">{line}</p>' for line in lines)
    endings = ["", "?"] if item.question_mark_optional and not gaps else [""]
    return f"{kind}-{item.id}", name, text, _as_typed(answers, endings), item.checked


def _text(text: str) -> str:
    return escape(text, quote=False).replace("__", "_&#95;")


def _as_typed(answers: Iterable[str], endings: list[str]) -> list[str]:
    """Each answer with either apostrophe and underline, its full stop or each ending, and no wildcard."""
    typed = (
        text.replace("*", r"\*")
        for answer in answers
        for quoted in (answer, comparison_form(answer), comparison_form(answer).replace("'", "’"))
        for spelt in (quoted, normalize(quoted.replace("\u0320", "\u0331")))
        for text in (spelt, *(spelt.removesuffix(".") + end for end in endings if not spelt.endswith("?")))
    )
    return list(dict.fromkeys(filter(None, typed)))
