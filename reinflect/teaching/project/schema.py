"""The project file's format, and how one is opened or made."""

import sqlite3
from pathlib import Path

from reinflect.errors import InputError

APPLICATION_ID = int.from_bytes(b"rflc")
FORMAT_VERSION = 1

_TABLES = """
CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, understood TEXT NOT NULL);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, change TEXT NOT NULL, asked INTEGER NOT NULL, file INTEGER
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, question INTEGER NOT NULL, targets TEXT NOT NULL, speaker TEXT NOT NULL,
    time TEXT NOT NULL, file INTEGER, replaces TEXT NOT NULL, undone INTEGER NOT NULL
);
CREATE TABLE translations (source TEXT PRIMARY KEY, translation TEXT NOT NULL);
CREATE TABLE tag_names (language TEXT, tag TEXT, name TEXT NOT NULL, PRIMARY KEY (language, tag));
CREATE TABLE grammar (name TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE suggestions (question INTEGER PRIMARY KEY, ranking TEXT NOT NULL);
CREATE TABLE training (last_answer INTEGER NOT NULL);
INSERT INTO training VALUES (0);
"""


def is_project(path: Path) -> bool:
    """By SQLite's header. A saved system has the same suffix."""
    try:
        with path.open("rb") as file:
            return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)
    except OSError:
        return False


def connect(path: Path) -> sqlite3.Connection:
    """A file that is missing or empty becomes a project. Any other kind of file is left as it is."""
    try:
        database = sqlite3.connect(path, check_same_thread=False)
        application, version, pages = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "page_count")
        )
        if not pages:
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
            database.executescript(f"BEGIN; {marks} {_TABLES} COMMIT;")
            return database
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: it cannot be opened ({error})") from None
    except sqlite3.DatabaseError:
        application = None
    if application != APPLICATION_ID:
        raise InputError(f"{path}: this is not a project. Open the studio, and drop the file on its page")
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: a later release of reinflect wrote this project; upgrade to open it")
    return database
