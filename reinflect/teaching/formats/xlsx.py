"""A workbook: a sheet for each kind of exercise, and the answer key."""

from reinflect.corpus.io.workbook import Sheet, format_workbook
from reinflect.teaching.exercise import FILL, Lesson
from reinflect.teaching.wording import wording


def render(lesson: Lesson) -> bytes:
    """An exercise has one number on all sheets, so one key serves both kinds."""
    words, exercises = wording(lesson.language), lesson.exercises
    numbers = {item.id: number for number, item in enumerate(exercises, 1)}
    sheets = []
    for kind, items in [*lesson.sections.items(), ("key", exercises)]:
        columns = {"number": [str(numbers[item.id]) for item in items]}
        if kind == "key":
            columns["solution"] = [" / ".join(item.targets) for item in items]
            if FILL in lesson.sections:
                columns["missing"] = [
                    " … ".join(item.gaps.fillings[0]) if item.gaps else "" for item in items
                ]
        else:
            columns["sentence"] = [item.source for item in items]
            if any(item.translation for item in items):
                columns["translation"] = [item.translation for item in items]
            columns["change_to"] = [item.instruction for item in items]
            if kind == FILL:
                columns["with_gaps"] = [item.gaps.blanked() for item in items if item.gaps]
            columns["your_answer"] = [""] * len(items)
        if not all(item.checked for item in items):
            columns["note"] = ["" if item.checked else words["unchecked"] for item in items]
        rows = list(zip(*columns.values(), strict=True))
        sheets.append(Sheet(words[kind], [words[name] for name in columns], rows, words["your_answer"]))
    return format_workbook(sheets)
