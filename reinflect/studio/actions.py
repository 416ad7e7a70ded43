"""The routes that change a project. Each replies only when its change is on the disk."""

from collections.abc import Callable

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from reinflect.corpus.limits import limit_sentence
from reinflect.corpus.spelling import normalize
from reinflect.corpus.tags import LANGUAGES
from reinflect.studio import forms
from reinflect.teaching.project import intake
from reinflect.teaching.project.grammars import set_grammar
from reinflect.teaching.project.reviewing import give_answer, refuse_remark

actions = Blueprint("actions", __name__)


def action(change: Callable[[], None]) -> None:
    """`def add_files` serves `add-files`, in one transaction."""

    @actions.post(f"/{change.__name__.replace('_', '-')}", endpoint=change.__name__)
    def route() -> ResponseReturnValue:
        with g.project.lock:
            with g.project.transaction():
                change()
            g.suggester.notice()
        return "", 204


@action
def answer() -> None:
    """It replaces the speaker's own answers that the page showed. With `settle`, all that it showed."""
    question, form = forms.question() or abort(400), request.form
    if "typed" in form and "again" not in form:
        refuse_remark(question, form["target"])
    speaker = normalize(form["speaker"])
    replaces = [old.id for old in forms.answers("shown") if "settle" in form or old.speaker == speaker]
    give_answer(g.project, question, form.getlist("target"), speaker, replaces)


@action
def skip() -> None:
    g.skips.update(question.id for question in forms.questions("question"))


@action
def undo() -> None:
    for old in forms.answers("answer"):
        g.project.set_undone(old.id, "restore" not in request.form)


@action
def add_sample() -> None:
    intake.add_files(g.project, intake.sample())


@action
def add_files() -> None:
    uploads, as_grammar = request.files.getlist("file"), "as_grammar" in request.form
    files = [intake.read_dropped(file.filename or "", file.read(), as_grammar) for file in uploads]
    intake.add_files(g.project, files, request.form.get("filled_by", ""))


@action
def remove_file() -> None:
    g.project.remove_file(request.form.get("file", type=int))


@action
def remove_table() -> None:
    tables = g.project.grammar.items()
    set_grammar(g.project, {name: cells for name, cells in tables if name != request.form["table"]})


@action
def add_sentences() -> None:
    intake.add_sentences(g.project, intake.typed_sentences(request.form["sentences"]), request.form["change"])


@action
def save_row() -> None:
    form, shown = request.form, [old.id for old in forms.answers("shown")]
    cells = form["source"], form["change"], form.getlist("target")
    intake.save_row(g.project, *cells, form["speaker"], shown, forms.question())


@action
def remove_rows() -> None:
    for old in forms.answers("shown"):
        g.project.set_undone(old.id, True)
    for question in forms.questions("question"):
        g.project.set_asked(question, False)


@action
def name_tags() -> None:
    """Only the names that were changed on this page, so that another tab's are kept."""
    for language in LANGUAGES:
        columns = map(request.form.getlist, ("tag", f"old-{language}", language))
        for tag, old, name in zip(*columns, strict=True):
            if name != old:
                g.project.name_tag(language, tag, normalize(limit_sentence(name)))


@action
def look_for_slips() -> None:
    g.suggester.look_for_slips()
