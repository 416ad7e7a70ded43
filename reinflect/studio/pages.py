"""The routes that show a project, or give it as a file."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from flask import Blueprint, g, render_template, request, send_file
from flask.typing import ResponseReturnValue

from reinflect.corpus.limits import MAX_BYTES
from reinflect.corpus.spelling import normalize
from reinflect.corpus.tags import LANGUAGES
from reinflect.errors import InputError
from reinflect.files import safe_name
from reinflect.studio import forms
from reinflect.studio.spanish import message, phrase
from reinflect.teaching.exercise import KINDS, Lesson
from reinflect.teaching.export import FORMATS, render
from reinflect.teaching.formats.html import special_letters
from reinflect.teaching.project import outputs
from reinflect.teaching.project.grammars import grammar_workbook
from reinflect.teaching.project.reviewing import changed_letters, next_question, options
from reinflect.teaching.project.store import built_in_names
from reinflect.teaching.review import PER_SOURCE
from reinflect.teaching.wording import wording

PAGE_ROWS = 40
LESSON_COUNT = 10
MAX_LETTERS = 60

View = Callable[..., ResponseReturnValue]

pages = Blueprint("pages", __name__)


def page(rule: str) -> Callable[[View], View]:
    """A route that reads the project while nothing changes it."""

    def register(view: View) -> View:
        @pages.get(rule)
        @wraps(view)
        def route(**parts: str) -> ResponseReturnValue:
            with g.project.lock:
                return view(**parts)

        return route

    return register


@pages.context_processor
def common_values() -> dict[str, object]:
    return {
        "project": g.project,
        "suggester": g.suggester,
        "names": g.project.names(g.language),
        "open_count": len(g.project.open_questions()),
        "disputed": [row for row in g.project.rows if row.is_disputed],
        "stale": g.suggester.stale(),
        "changed_letters": changed_letters,
        "local_time": lambda time: f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}",
        "max_bytes": MAX_BYTES,
    }


def _paged[Item](items: Sequence[Item], texts: Callable[[Item], Sequence[str]]) -> dict[str, Any]:
    """One page of the items whose texts hold what was searched for."""
    if search := normalize(request.args.get("search", "")).casefold():
        items = [item for item in items if search in normalize(" ".join(texts(item))).casefold()]
    last = max(1, -(-len(items) // PAGE_ROWS))
    number = min(max(1, request.args.get("page", 1, type=int)), last)
    return {"items": items[(number - 1) * PAGE_ROWS : number * PAGE_ROWS], "number": number, "last": last}


def _download(content: bytes, name: str) -> ResponseReturnValue:
    response = send_file(BytesIO(content), as_attachment=True, download_name=name)
    response.cache_control.no_store = True
    return response


@page("/status")
def status() -> str:
    return render_template("status.html")


@page("/letters")
def letters() -> ResponseReturnValue:
    texts = (text for row in g.project.rows for text in (row.query.source, *row.targets))
    return special_letters(normalize(text).lower() for text in texts)[:MAX_LETTERS]


@page("/start")
def start() -> str:
    return render_template(
        "start.html", finding_count=len(outputs.findings(g.project)), per_source=PER_SOURCE
    )


@page("/examples")
def examples() -> str:
    found = outputs.findings(g.project, g.suggester.suspects or ())
    rows = [row for row in reversed(g.project.rows) if row.targets or row.id in found]
    rows.sort(key=lambda row: row.id not in found)
    shown = _paged(rows, lambda row: [row.query.source, str(row.query.change), *row.targets])
    return render_template("examples.html", findings=found, tags=outputs.tags_of(g.project), **shown)


@page("/tags")
def tags() -> str:
    built_in = {language: built_in_names(language) for language in LANGUAGES}
    return render_template("tags.html", tags=outputs.tags_of(g.project), built_in=built_in)


@page("/sentences")
def sentences() -> str:
    paradigms = list(reversed(g.project.sentences.values()))
    paradigms.sort(key=lambda own: not any(row.is_open for row in own))
    shown = _paged(paradigms, lambda own: [own[0].query.source])
    return render_template("sentences.html", tags=outputs.tags_of(g.project), **shown)


@page("/review")
def review() -> str:
    """`question` names the one to show. `of` keeps to the sentence of the question that it names."""
    project, within = g.project, forms.question("of")
    rows = project.sentences.get(within.query.source, []) if within else project.rows
    question = forms.question() or next_question([r for r in rows if r.is_open], g.suggester.stale(), g.skips)
    about = question or within
    speaker = normalize(unquote(request.cookies.get("speaker", "")))
    own = (one for one in reversed(project.standing.values()) if one.speaker == speaker and not one.file)
    paradigm = project.sentences.get(about.query.source, []) if about else []
    g.suggester.hurry([row.id for row in (question, *paradigm) if row])
    return render_template(
        "review.html",
        question=question,
        options=options(question) if question else [],
        about=about,
        within=within,
        paradigm=sorted(paradigm, key=lambda row: (len(row.query.change), sorted(row.query.change))),
        last=next(own, None),
    )


@page("/disagreements")
def disagreements() -> str:
    return render_template("disagreements.html", page_rows=PAGE_ROWS)


@page("/history")
def history() -> str:
    questions = g.project.questions
    shown = _paged(
        list(reversed(g.project.answers.values())),
        lambda one: [questions[one.question].query.source, *one.targets, one.speaker],
    )
    return render_template("history.html", **shown)


def _lesson_choices() -> dict[str, Any]:
    """The defaults hold until the form has been sent."""
    args = request.args
    count = args.get("count", type=int) if "title" in args else LESSON_COUNT
    return {
        "title": args.get("title") or phrase("Lesson"),
        "language": args["language"] if args.get("language") in LANGUAGES else g.language,
        "sources": {question.query.source for question in forms.questions("sentence")},
        "tags": args.getlist("tag"),
        "kinds": [kind for kind in KINDS if kind in args.getlist("kind") or "title" not in args],
        "count": count if count and count > 0 else None,
        "shuffle": "shuffle" in args,
        "unchecked": "unchecked" in args,
        "seed": args.get("seed", 1, type=int),
    }


@page("/lessons")
def lessons() -> str:
    choices = _lesson_choices()
    try:
        lesson: Lesson | None = outputs.make_lesson(g.project, **choices)
        problem = ""
    except InputError as error:
        lesson, problem = None, message(str(error))
    words, tags = wording(g.language), outputs.tags_of(g.project)
    kinds = {kind: words[kind] for kind in KINDS}
    return render_template(
        "lessons.html", choices=choices, lesson=lesson, problem=problem, kinds=kinds, tags=tags
    )


@page("/preview")
def preview() -> ResponseReturnValue:
    """The page forbids all else itself."""
    content = render(outputs.make_lesson(g.project, **_lesson_choices()), "html")
    return content, {"Content-Security-Policy": "frame-ancestors 'self'"}


@page(f"/lesson/<any({', '.join(FORMATS)}):format>")
def lesson_file(format: str) -> ResponseReturnValue:
    lesson = outputs.make_lesson(g.project, **_lesson_choices())
    return _download(render(lesson, format), safe_name(lesson.title) + FORMATS[format])


@page("/export/<any(rows, tags):what>.<any(xlsx, csv, tsv):format>")
def table_file(what: str, format: str) -> ResponseReturnValue:
    table = (
        outputs.rows_table(g.project, g.project.rows) if what == "rows" else outputs.names_table(g.project)
    )
    name = f"{g.project.path.stem}-{what}.{format}"
    return _download(table.content(name), name)


@page("/export/grammar.xlsx")
def grammar_file() -> ResponseReturnValue:
    return _download(grammar_workbook(g.project.grammar), f"{g.project.path.stem}-grammar.xlsx")


@page("/sheet")
def sheet() -> ResponseReturnValue:
    content = outputs.review_sheet(g.project, request.args.get("count", PER_SOURCE, type=int), g.language)
    return _download(content, f"{g.project.path.stem}-review.xlsx")
