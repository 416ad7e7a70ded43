"""A run's folder: its manifest records how it was made, and keeps another run from overwriting it."""

import hashlib
import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from reinflect.corpus.io.table import Table, read_table
from reinflect.errors import InputError
from reinflect.files import (
    PathLike,
    is_among,
    is_untouched,
    refuse_to_overwrite,
    remember,
    reserved,
    safe_name,
    write_all,
)
from reinflect.scoring.answers import Answers
from reinflect.systems.settings import Settings
from reinflect.version import VERSION

FORMAT = 1
FILE_NAME = "manifest.json"
RUNS = Path("outputs")

_DECIDING = {"version": str, "options": dict, "seed": int, "inputs": dict}
_LABELS: dict[str, Any] = {"language": str, "system": str, "permutation": int | None, "repeat": int}

Manifest = dict[str, Any]
"""Everything that decides a run's results. Two runs with equal manifests are the same run."""

log = logging.getLogger(__name__)


class RunFolder:
    """`out`, or else a folder that only this run would choose. Making one writes nothing."""

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        settings: Settings,
        inputs: Sequence[Path | Table],
        out: PathLike | None,
        overwrite: bool,
    ) -> None:
        self.manifest = _manifest(options, settings, inputs)
        fingerprint = hashlib.sha256(json.dumps(self.manifest, sort_keys=True).encode()).hexdigest()[:8]
        self.path = RUNS / f"{safe_name(name)}-{fingerprint}" if out is None else Path(out)
        self.overwrite = overwrite
        files = [each.name if isinstance(each, Table) else each for each in inputs]
        self._inputs = [*files, *filter(None, [settings.replay])]

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """Keep other runs out while this one works."""
        if self.path.is_file():
            raise InputError(f"{self.path}: this is a file; --out takes a folder")
        with reserved(self.path):
            self._refuse_another_run()
            yield

    def claim(self, paths: Iterable[PathLike]) -> None:
        """Refuse, before the work, if any of these paths within the folder could not be written after it."""
        for path in paths:
            refuse_to_overwrite(self.path / path, self._inputs, self.overwrite)

    def holds_this_run(self) -> bool:
        stored = self._stored()
        return all(stored.get(key) == value for key, value in self.manifest.items())

    def write(
        self,
        files: Mapping[Path, str | bytes] | None = None,
        answers: Mapping[Path, Answers] | None = None,
        **results: Any,
    ) -> None:
        """Write `files` and the manifest, all or none, and then clear away the rest of the run before.

        Paths are within the folder. `answers` are those of the files that can be scored.
        """
        self._refuse_another_run()
        files, earlier = files or {}, self._stored().get("files")
        listed = {"files": [path.as_posix() for path in files]} if files else {}
        manifest = self._content(answers or {}, {**results, **listed})
        contents = {self.path / path: content for path, content in files.items()}
        write_all(contents | {self.path / FILE_NAME: manifest}, self.overwrite)
        for path in (self.path / str(name) for name in earlier) if isinstance(earlier, list) else ():
            if path not in contents and os.path.isfile(path) and not is_among(path, self._inputs):
                self._clear_away(path)

    def _clear_away(self, path: Path) -> None:
        if not is_untouched(path) or self.path.resolve() not in path.resolve().parents:
            log.warning("%s is from an earlier run. It may have been changed since, so it is kept", path)
            return
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()

    def _refuse_another_run(self) -> None:
        path = self.path / FILE_NAME
        if not path.is_file() or self.overwrite:
            return
        if not self.holds_this_run():
            raise InputError(f"{self.path} holds a different run; choose another --out, or pass --overwrite")
        # A manifest with no results or notes has nothing to lose, so a stopped training goes on anywhere.
        if self._stored().keys() <= {"format", *_DECIDING, "signatures", "answers"}:
            remember(path)

    def _stored(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.path / FILE_NAME).read_bytes()))
        except OSError, ValueError, TypeError:
            return {}

    def _content(self, answers: Mapping[Path, Answers], results: Mapping[str, Any]) -> str:
        listed = [
            {"file": path.as_posix(), **{label: getattr(found, label) for label in _LABELS}}
            for path, found in answers.items()
        ]
        content = {"format": FORMAT, **self.manifest, **results, "answers": listed}
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def read_run(folder: Path) -> tuple[Manifest, list[Answers]]:
    """A run's manifest and its answers. Other files in the folder are not among them."""
    path = folder / FILE_NAME
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format"] > FORMAT
        manifest = _fields(stored, _DECIDING)
        listed = [(folder / e["file"], _fields(e, _LABELS)) for e in stored["answers"]]
    except ValueError, KeyError, TypeError:
        raise InputError(f"{path}: this is not a run's manifest; name the prediction files") from None
    if newer:
        raise InputError(f"{path}: a later release of reinflect wrote this; upgrade to read it")
    return manifest, [Answers(table=read_table(file), **labels) for file, labels in listed]


def _fields(stored: Mapping[str, Any], types: Mapping[str, Any]) -> dict[str, Any]:
    if not all(isinstance(stored[key], kind) for key, kind in types.items()):
        raise TypeError
    return {key: stored[key] for key in types}


def _manifest(options: Mapping[str, Any], settings: Settings, inputs: Iterable[Path | Table]) -> Manifest:
    deciding = {name: getattr(settings, name) for name in ("prompt", "temperature", "limit")}
    deciding |= {
        name: value
        for name in ("max_tokens", "fallback", "send_grammar")
        if (value := getattr(settings, name))
    }
    if settings.grammar:
        deciding["grammar"] = [path.name for path in settings.grammar]
    # A URL can hold a password, and run folders get shared.
    server = settings.base_url and hashlib.sha256(settings.base_url.encode()).hexdigest()[:12]
    hashes: dict[str, str] = {}
    for index, each in enumerate(inputs, 1):
        name = Path(each.name).name
        content = each.content(".tsv") if isinstance(each, Table) else each.read_bytes()
        hashes[f"{name} ({index})" if name in hashes else name] = hashlib.sha256(content).hexdigest()
    return {
        "version": VERSION,
        "options": {**options, **deciding, "base_url_sha256": server},
        "seed": settings.seed,
        "inputs": hashes,
    }
