"""A run's folder: its manifest records how it was made, and keeps another run from overwriting it."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from reinflect.corpus.io.table import read_table
from reinflect.errors import InputError
from reinflect.files import PathLike, refuse_to_overwrite, safe_name, write_atomically
from reinflect.scoring.answers import Answers
from reinflect.systems.settings import Settings
from reinflect.version import VERSION

FORMAT = 1
FILE_NAME = "manifest.json"
RUNS = Path("outputs")

_DECIDING = ("version", "options", "seed", "inputs")
_LABELS = ("language", "system", "permutation", "repeat")

Manifest = dict[str, Any]
"""Everything that decides a run's results. Two runs with equal manifests are the same run."""


class RunFolder:
    """`out`, or else a folder that only this run would choose. Making one writes nothing."""

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        settings: Settings,
        inputs: Sequence[Path],
        out: PathLike | None,
        overwrite: bool,
    ) -> None:
        self.manifest = _manifest(options, settings, inputs)
        fingerprint = hashlib.sha256(json.dumps(self.manifest, sort_keys=True).encode()).hexdigest()[:8]
        self.path = RUNS / f"{safe_name(name)}-{fingerprint}" if out is None else Path(out)
        self._inputs, self._may_replace = inputs, overwrite or self._holds_this_run()
        if self.path.is_file():
            raise InputError(f"{self.path}: this is a file; --out takes a folder")
        if (self.path / FILE_NAME).exists() and not self._may_replace:
            raise InputError(f"{self.path} holds a different run; choose another --out, or pass --overwrite")

    def claim(self, paths: Iterable[PathLike]) -> None:
        """Refuse if any of these paths within the folder is an input, or holds something else's file."""
        for path in map(self.path.joinpath, paths):
            refuse_to_overwrite(path, self._inputs)
            if path.exists() and not self._may_replace:
                raise InputError(f"{path} exists already; choose another --out, or pass --overwrite")

    def record(self, answers: Mapping[Path, Answers] | None = None, **results: Any) -> None:
        """Write the manifest. `answers` are the run's scored files, by their paths within the folder."""
        listed = [
            {"file": path.as_posix(), **{label: getattr(found, label) for label in _LABELS}}
            for path, found in (answers or {}).items()
        ]
        content = {"format": FORMAT, **self.manifest, **results, "answers": listed}
        write_atomically(self.path / FILE_NAME, json.dumps(content, indent=2, ensure_ascii=False) + "\n")

    def _holds_this_run(self) -> bool:
        try:
            stored = json.loads((self.path / FILE_NAME).read_bytes())
            return all(stored[key] == value for key, value in self.manifest.items())
        except (OSError, ValueError, KeyError, TypeError):
            return False


def read_run(folder: Path) -> tuple[Manifest, list[Answers]]:
    """A run's manifest and its answers. Files that an overwritten run left behind are not among them."""
    path = folder / FILE_NAME
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format"] > FORMAT
        manifest = {key: stored[key] for key in _DECIDING}
        listed = [(folder / e["file"], {label: e[label] for label in _LABELS}) for e in stored["answers"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: this is not a run's manifest; name the prediction files") from None
    if newer:
        raise InputError(f"{path}: a later release of reinflect wrote this; upgrade to read it")
    return manifest, [Answers(table=read_table(file), **labels) for file, labels in listed]


def _manifest(options: Mapping[str, Any], settings: Settings, inputs: Iterable[Path]) -> Manifest:
    deciding = {
        name: getattr(settings, name) for name in ("prompt", "temperature", "limit", "max_tokens", "fallback")
    }
    # A URL can hold a password, and run folders get shared.
    server = settings.base_url and hashlib.sha256(settings.base_url.encode()).hexdigest()[:12]
    hashes: dict[str, str] = {}
    for index, path in enumerate(inputs, 1):
        name = f"{path.name} ({index})" if path.name in hashes else path.name
        hashes[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return {
        "version": VERSION,
        "options": {**options, **deciding, "base_url_sha256": server},
        "seed": settings.seed,
        "inputs": hashes,
    }
