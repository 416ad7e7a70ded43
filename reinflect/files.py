"""The one writer. A file is written whole or not at all, and never over a person's work unasked.

To tell its own files from a person's, it keeps a hash of each in the user's state folder. A file that has no
such record counts as a person's, so to lose the records loses nothing else.
"""

import hashlib
import os
import re
import shutil
import sqlite3
import stat
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

lazy from platformdirs import user_cache_path, user_state_path

from reinflect.errors import InputError, RunError

PathLike = str | os.PathLike[str]
Paths = PathLike | Sequence[PathLike]

_OPEN_MARKERS = ("~${}", ".~lock.{}#")
"""What Excel and LibreOffice put beside a file that they have open."""


def path_list(paths: Paths) -> list[PathLike]:
    if hasattr(paths, "columns"):  # The headings of a DataFrame would pass for paths.
        raise InputError("expected a file's path, but got a table; write it to a file first")
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def safe_name(name: str) -> str:
    """A team's or model's name as one part of a path: `openai/gpt:mini` is `openai-gpt-mini`."""
    return re.sub(r"[^\w.+-]+", "-", name).strip(".-") or "unnamed"


def is_among(path: PathLike, others: Iterable[PathLike]) -> bool:
    return os.path.exists(path) and any(os.path.exists(o) and os.path.samefile(path, o) for o in others)


def refuse_input_as_output(output: PathLike, inputs: Iterable[PathLike]) -> None:
    if is_among(output, inputs):
        raise InputError(f"{output}: the output is also an input; choose another path")


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike] = (), overwrite: bool = False) -> None:
    """Raise now whatever writing `output` would raise after the work. It leaves nothing behind."""
    refuse_input_as_output(output, inputs)
    path = _real(output)
    try:
        if os.path.exists(output):
            _refuse_to_replace(output, overwrite)
        tempfile.TemporaryFile(dir=next(folder for folder in path.parents if folder.exists())).close()
    except OSError as error:
        raise InputError(f"{output}: it cannot be written there ({error.strerror})") from None


def _refuse_to_replace(output: PathLike, overwrite: bool) -> None:
    path = _real(output)
    if not path.is_file():
        raise InputError(f"{output}: this is a folder or a device; name a file to write")
    for marker in (path.with_name(name.format(path.name)) for name in _OPEN_MARKERS):
        if os.path.exists(marker):
            raise InputError(
                f"{output} is open in a spreadsheet; close it or, if it is not, delete {marker.name}"
            )
    read_only = not path.stat().st_mode & stat.S_IWUSR
    if not overwrite and (read_only or not is_untouched(path)):
        cause = "is read-only" if read_only else "has been changed, or reinflect has no record of writing it"
        raise InputError(f"{output} exists already and {cause}; choose another path, or pass --overwrite")
    if not read_only:
        try:
            path.open("r+b").close()
        except PermissionError:
            raise InputError(f"{output} is open in another program, or belongs to someone else") from None


def write_atomically(path: PathLike, content: str | bytes, overwrite: bool = False) -> None:
    write_all({Path(path): content}, overwrite)


def write_all(contents: Mapping[Path, str | bytes], overwrite: bool = False) -> None:
    """No file is replaced until all are on the disk. A link is written through, and permissions are kept."""
    for path in contents:
        refuse_to_overwrite(path, (), overwrite)  # Someone may have saved it while the work went on.
    partials = {path: _real(path).with_name(f".{uuid.uuid4().hex}.partial") for path in contents}
    try:
        for path, content in contents.items():
            partials[path].parent.mkdir(parents=True, exist_ok=True)
            with partials[path].open("wb") as file:
                if path.exists():
                    shutil.copymode(path, partials[path])
                file.write(content.encode() if isinstance(content, str) else content)
        for path, partial in partials.items():
            partial.replace(_real(path))
            remember(path)
    except OSError as error:
        raise RunError(f"{path}: it could not be written ({error.strerror})") from None
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


def remember(path: Path) -> None:
    """Record that the file, as it is now, is ours."""
    with suppress(OSError):
        _record(path).write_bytes(_digest(path))


def is_untouched(path: Path) -> bool:
    """Whether we wrote it, and nobody has changed it since."""
    try:
        return _record(path).read_bytes() == _digest(path)
    except OSError, ValueError:
        return False


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Keep this user's other runs out. SQLite's lock works on every system, and ends with its process."""
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(f"{_record(folder)}.lock", timeout=0)))
            lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(f"{folder}: another run is at work here; choose another --out") from None
        yield


def cache_folder() -> Path:
    """It follows `XDG_CACHE_HOME` on every system."""
    home = os.environ.get("XDG_CACHE_HOME")
    return Path(home, "reinflect") if home else user_cache_path("reinflect", appauthor=False)


def _real(path: PathLike) -> Path:
    return Path(os.path.realpath(path))


def _record(path: Path) -> Path:
    folder = user_state_path("reinflect", appauthor=False, ensure_exists=True)
    return folder / hashlib.sha256(os.fsencode(_real(path))).hexdigest()


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
