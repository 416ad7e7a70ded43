"""Look up what a request names."""

from flask import abort, g, request

from reinflect.teaching.project.store import Answer, Question


def questions(field: str) -> list[Question]:
    return [g.project.questions.get(id) or abort(404) for id in request.values.getlist(field, type=int)]


def question(field: str = "question") -> Question | None:
    return next(iter(questions(field)), None)


def answers(field: str) -> list[Answer]:
    return [g.project.answers.get(id) or abort(404) for id in request.values.getlist(field, type=int)]
