"""Keep results in the user's cache folder. To lose an entry costs only the time to make it again."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from reinflect.files import cache_folder

MAX_BYTES, MAX_ENTRIES = 250_000_000, 500
"""For each kind of result. The entries that were used longest ago go first."""
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def code_hash() -> str:
    """Results follow the code and its tables, which can change while the version does not."""
    digest = hashlib.sha256()
    for package in ("reinflect", "selection", "permute"):
        for path in sorted((Path(__file__).parents[2] / package).rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def recall(kind: str, key: str) -> bytes | None:
    """None if the entry is absent, damaged or half written."""
    with suppress(OSError):
        path = cache_folder() / kind / key
        stored = path.read_bytes()
        if stored[:_CHECKSUM_BYTES] == _checksum(key, content := stored[_CHECKSUM_BYTES:]):
            path.touch()
            return content
    return None


def keep(kind: str, key: str, content: bytes) -> None:
    with suppress(OSError):
        folder = cache_folder() / kind
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Entries hold the user's sentences.
        (folder / key).write_bytes(_checksum(key, content) + content)
        entries = [(path.stat(), path) for path in folder.iterdir()]
        total = 0
        for count, (status, path) in enumerate(sorted(entries, key=lambda entry: -entry[0].st_mtime_ns), 1):
            total += status.st_size
            if total > MAX_BYTES or count > MAX_ENTRIES:
                path.unlink()


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
