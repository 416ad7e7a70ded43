"""Write files whole or not at all, under safe names, and never over an input."""

import os
import re
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from reinflect.errors import InputError

PathLike = str | os.PathLike[str]
Paths = PathLike | Sequence[PathLike]


def path_list(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def write_atomically(path: PathLike, content: str | bytes) -> None:
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file to write")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike]) -> None:
    for path in inputs:
        if os.path.exists(output) and os.path.exists(path) and os.path.samefile(output, path):
            raise InputError(f"{output}: the output is also an input; choose another path")


def safe_name(name: str) -> str:
    """A team's or model's name as one part of a path: `openai/gpt:mini` is `openai-gpt-mini`."""
    return re.sub(r"[^\w.+-]+", "-", name).strip(".-") or "unnamed"
