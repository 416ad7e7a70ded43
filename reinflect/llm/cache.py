"""Keep every reply, and every batch that is under way, in one SQLite file."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from reinflect.errors import InputError, RunError
from reinflect.files import cache_folder
from reinflect.llm.model import Parameters, Reply

FORMAT = 1
APPLICATION = int.from_bytes(b"rnfl")
BUSY_SECONDS = 0.1
"""SQLite cannot be interrupted while it waits for another run, so it waits briefly, many times."""
BUSY_TRIES = 600

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS batches (file TEXT PRIMARY KEY, id TEXT, created REAL, sent TEXT);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_HEADER = """
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
FROM pragma_application_id, pragma_user_version
"""


@dataclass(frozen=True)
class Batch:
    file: str
    """The server's name for the uploaded requests."""
    id: str | None
    """None until the server is known to have made the batch."""
    created: float
    sent: dict[str, Parameters]
    """By each request's key."""


def default_path() -> Path:
    return cache_folder() / "replies.sqlite"


class Cache:
    """Safe to share between threads, and its file between processes."""

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        self._lock = threading.RLock()
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; --cache takes a file")
        try:
            if create and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._database = _connect(path if path.exists() else ":memory:")
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"{path}: cannot open the reply cache ({error}); use another --cache") from None
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def get(self, key: str) -> Reply | None:
        rows = self._execute("SELECT reply FROM replies WHERE key = ?", key)
        try:
            return Reply(**json.loads(rows[0][0])) if rows else None
        except ValueError, TypeError:
            raise self._refusal("is damaged") from None

    def put(self, replies: Mapping[str, Reply]) -> int:
        """Store those that are new, and count them. The first reply stands, so that runs agree."""
        stored = json.dumps({key: json.dumps(asdict(reply)) for key, reply in replies.items()})
        with self._lock:
            self._execute("INSERT OR IGNORE INTO replies SELECT key, value FROM json_each(?)", stored)
            return self._execute("SELECT changes()")[0][0]

    def discard(self, key: str) -> None:
        self._execute("DELETE FROM replies WHERE key = ?", key)

    def batches(self) -> list[Batch]:
        rows = self._execute("SELECT file, id, created, sent FROM batches ORDER BY created")
        return [Batch(file, id, created, json.loads(sent)) for file, id, created, sent in rows]

    def batched_keys(self) -> set[str]:
        return {key for batch in self.batches() for key in batch.sent}

    def remember(self, batch: Batch) -> None:
        values = batch.file, batch.id, batch.created, json.dumps(batch.sent)
        self._execute("INSERT OR REPLACE INTO batches VALUES (?, ?, ?, ?)", *values)

    def forget(self, batch: Batch) -> None:
        self._execute("DELETE FROM batches WHERE file = ?", batch.file)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep other runs out of this block, but not out of the cache. The lock dies with its process."""
        with closing(_connect(f"{self.path}-lock")) as lock:
            self._execute("BEGIN EXCLUSIVE", database=lock)
            yield

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _prepare(self) -> None:
        """Nothing is written before the file is known to be ours and sound."""
        [(application, version, tables)] = self._execute(_HEADER)
        if application != APPLICATION and (application or version or tables):
            raise self._refusal("is not a reply cache")
        if version > FORMAT:
            raise self._refusal(f"is a reply cache of format {version}, from a newer release of reinflect")
        if self._execute("PRAGMA quick_check(1)") != [("ok",)]:
            raise self._refusal("is damaged")
        if not tables:
            self._execute("PRAGMA journal_mode = WAL")
            for statement in _SCHEMA.split(";"):
                self._execute(statement)
        # With the write-ahead log, a commit outlives the process without waiting for the disk.
        self._execute("PRAGMA synchronous = NORMAL")

    def _execute(self, sql: str, *values: object, database: sqlite3.Connection | None = None) -> list[Any]:
        for _ in range(BUSY_TRIES):
            try:
                with self._lock:
                    return (database or self._database).execute(sql, values).fetchall()
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise self._refusal("is damaged, or is not a reply cache") from None
                if code != sqlite3.SQLITE_BUSY:
                    raise RunError(f"{self.path}: cannot use the reply cache: {error}") from None
                time.sleep(BUSY_SECONDS / 10)
        raise RunError(f"{self.path}: another program keeps the reply cache locked")

    def _refusal(self, what: str) -> InputError:
        return InputError(f"{self.path} {what}. It was left as it is; move it away, or use another --cache")


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
