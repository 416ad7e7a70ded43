"""Record how a run was made, and keep one run from overwriting another."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reinflect.corpus.table import read_table
from reinflect.errors import InputError
from reinflect.evaluation.answers import Answers
from reinflect.evaluation.metrics import signatures
from reinflect.files import PathLike, safe_name, write_atomically
from reinflect.systems.protocol import Settings
from reinflect.version import VERSION

FORMAT = 1
FILE_NAME = "manifest.json"
RUNS = Path("outputs")

_DECIDING = ("version", "options", "seed", "inputs")
_LABELS = ("language", "system", "permutation", "repeat")


@dataclass(frozen=True)
class Manifest:
    """Everything that decides a run's results. Two runs with equal manifests are the same run."""

    run: dict[str, Any]

    @classmethod
    def of(cls, options: Mapping[str, Any], settings: Settings, inputs: Iterable[Path]) -> "Manifest":
        deciding = {name: getattr(settings, name) for name in ("prompt", "temperature", "limit")}
        # A URL can hold a password, and run folders get shared.
        server = settings.base_url and hashlib.sha256(settings.base_url.encode()).hexdigest()[:12]
        hashes: dict[str, str] = {}
        for place, path in enumerate(inputs, 1):
            name = f"{path.name} ({place})" if path.name in hashes else path.name
            hashes[name] = hashlib.sha256(path.read_bytes()).hexdigest()
        return cls(
            {
                "version": VERSION,
                "options": {**options, **deciding, "base_url_sha256": server},
                "seed": settings.seed,
                "inputs": hashes,
            }
        )

    def folder(self, out: PathLike | None, name: str, overwrite: bool) -> Path:
        """Where this run may be written: `out`, or else a folder that only this run would choose."""
        fingerprint = hashlib.sha256(json.dumps(self.run, sort_keys=True).encode()).hexdigest()[:8]
        folder = RUNS / f"{safe_name(name)}-{fingerprint}" if out is None else Path(out)
        if folder.is_file():
            raise InputError(f"{folder}: this is a file; --out takes a folder")
        if not overwrite and (folder / FILE_NAME).exists() and not self._describes(folder):
            raise InputError(f"{folder} holds a different run; choose another --out, or pass --overwrite")
        return folder

    def write(self, folder: Path, answers: Mapping[Path, Answers], **results: Any) -> None:
        """`answers` are the run's scored files, by their paths within `folder`."""
        listed = [
            {"file": path.as_posix(), **{label: getattr(found, label) for label in _LABELS}}
            for path, found in answers.items()
        ]
        content = {"format": FORMAT, **self.run, "signatures": signatures(), **results, "answers": listed}
        write_atomically(folder / FILE_NAME, json.dumps(content, indent=2, ensure_ascii=False) + "\n")

    @classmethod
    def read(cls, folder: Path) -> tuple["Manifest", list[Answers]]:
        """A run's manifest and its answers. Files that an overwritten run left behind are not among them."""
        path = folder / FILE_NAME
        try:
            stored = json.loads(path.read_bytes())
            newer = stored["format"] > FORMAT
            manifest = cls({key: stored[key] for key in _DECIDING})
            listed = [(folder / e["file"], {label: e[label] for label in _LABELS}) for e in stored["answers"]]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}: this is not a run's manifest; name the prediction files") from None
        if newer:
            raise InputError(f"{path}: a later release of reinflect wrote this; upgrade to read it")
        return manifest, [Answers(table=read_table(file), **labels) for file, labels in listed]

    def _describes(self, folder: Path) -> bool:
        try:
            stored = json.loads((folder / FILE_NAME).read_bytes())
            return all(stored[key] == value for key, value in self.run.items())
        except (ValueError, KeyError, TypeError):
            return False
