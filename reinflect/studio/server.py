"""Serve the studio to this computer's own browser, and to nothing else."""

import logging
import secrets
import socket
import sqlite3
from collections.abc import Callable
from pathlib import Path

from flask import Flask, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from waitress.server import create_server

from reinflect.corpus.limits import MAX_BYTES
from reinflect.corpus.tags import LANGUAGES
from reinflect.errors import InputError
from reinflect.fonts import font_css
from reinflect.studio.actions import actions
from reinflect.studio.pages import pages
from reinflect.studio.projects import Projects
from reinflect.studio.spanish import message, phrase

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = MAX_BYTES + 100_000
"""A file at the reader's limit, with the form around it."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; font-src data:; img-src data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
TEXT = {"Content-Type": "text/plain; charset=utf-8"}


def serve(path: Path, port: int, seed: int, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C. `announce` gets the address as soon as it can be opened."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError, OverflowError:
        raise InputError(f"port {port} cannot be used; --port 0 picks a free one") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe()
    with listener, Projects(path.absolute(), seed) as projects:
        projects.open(projects.first.name)
        for name in ("reinflect.teaching.exercise", "reinflect.teaching.export", "waitress.queue"):
            logging.getLogger(name).setLevel(logging.ERROR)  # They advise on command-line options.
        app = create_app(projects, port, token)
        server = create_server(app, sockets=[listener], max_request_body_size=MAX_REQUEST_BYTES)
        announce(f"http://{HOST}:{port}/?token={token}")
        server.run()


def create_app(projects: Projects, port: int, token: str) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES, MAX_FORM_PARTS=None)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(_=phrase, message=message, projects=projects)
    for routes in (pages, actions):
        app.register_blueprint(routes, url_prefix="/projects/<name>")
    cookie = f"reinflect-{port}"  # A browser shares its cookies between a host's ports.

    def is_token(text: str | None) -> bool:
        return secrets.compare_digest((text or "").encode(), token.encode())

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        chosen = request.cookies.get("language", "")
        g.language = chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en")
        host = request.headers.get("Host")
        if (
            host not in (f"{HOST}:{port}", f"localhost:{port}")
            or request.origin not in (None, f"http://{host}")
            or not (is_token(request.args.get("token")) or is_token(request.cookies.get(cookie)))
        ):
            return phrase("Open the studio with the address that its window shows."), 403, TEXT
        if request.view_args and (name := request.view_args.pop("name", None)):
            if not (found := projects.find(name)):
                return phrase("There is no such project."), 404, TEXT
            g.project, g.suggester, g.skips = found.project, found.suggester, found.skips
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        for header, value in HEADERS.items():
            response.headers.setdefault(header, value)
        if response.status_code != 403 and is_token(request.args.get("token")):
            response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        return response

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> ResponseReturnValue:
        return message(str(error)), 400, TEXT

    @app.errorhandler(sqlite3.Error)
    def not_stored(error: sqlite3.Error) -> ResponseReturnValue:
        return phrase("Not saved: the project file could not be written ({}).", error), 500, TEXT

    @app.get("/")
    def home() -> ResponseReturnValue:
        page = "review" if projects.open(projects.first.name).project.open_questions() else "start"
        return redirect(url_for(f"pages.{page}", name=projects.first.name, token=request.args.get("token")))

    @app.post("/projects")
    def create() -> ResponseReturnValue:
        return "", 201, {"Location": url_for("pages.start", name=projects.create(request.form["title"]))}

    @app.get("/font.css")
    def font() -> ResponseReturnValue:
        return font_css(), {"Content-Type": "text/css", "Cache-Control": "private, max-age=86400"}

    return app
