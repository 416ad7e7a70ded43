"""Find each language's train, dev and test files in a data folder."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reinflect.errors import InputError
from reinflect.files import PathLike
from reinflect.options import listed

SAMPLE = Path(__file__).with_name("sample")
"""A data folder of model-written Spanish that ships with the package."""

_FILE_NAME = re.compile(r"(?P<language>[^.~].*)-(?P<split>train|dev|test)\.\w+")


@dataclass(frozen=True)
class Language:
    name: str
    train: Path
    dev: Path | None = None
    test: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.train, self.dev, self.test) if path]


def find_languages(folder: PathLike, wanted: Sequence[str] = ()) -> list[Language]:
    wanted = listed(wanted)
    if not isinstance(folder, str | os.PathLike):
        raise InputError("--data must be a folder's path; for a single table, see `train` and `evaluate`")
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: there is no such folder")
    found: dict[str, dict[str, Path]] = defaultdict(dict)
    for path in sorted(Path(folder).iterdir()):
        match = _FILE_NAME.fullmatch(path.name)
        if match and (other := found[match["language"]].setdefault(match["split"], path)) != path:
            raise InputError(f"{folder}: both {other.name} and {path.name}; keep one")
    if not found:
        raise InputError(f"{folder}: no <language>-train file here")
    if missing := [name for name in wanted if name not in found]:
        raise InputError(f"{folder}: no files for {', '.join(missing)} (found: {', '.join(found)})")
    names = list(dict.fromkeys(wanted or found))
    for name in names:
        if "train" not in found[name] or len(found[name]) < 2:
            raise InputError(f"{folder}: {name} needs {name}-train with {name}-dev or {name}-test")
    return [Language(name, **found[name]) for name in names]


def training_file_of(path: Path, among: Sequence[Path]) -> Path | None:
    """The `<language>-train` file that goes with `path`, for choice in the same folder. It may be `path`."""
    if not (match := _FILE_NAME.fullmatch(path.name)):
        return None
    found = [other for other in among if other.stem == f"{match['language']}-train"]
    return min(found, key=lambda other: (other != path, other.parent != path.parent), default=None)
