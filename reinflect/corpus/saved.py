"""The file of a saved system: a zip of `system.json` and perhaps `weights.npz`. Reading it runs no code."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field

from reinflect.corpus.limits import limit_bytes
from reinflect.errors import InputError
from reinflect.version import VERSION

FORMAT = 1
DESCRIPTION, WEIGHTS = "system.json", "weights.npz"
_NAME_OFFSET = 30
"""Where a zip has its first member's name."""

Cells = list[list[str]]
"""A table's header, and then its rows."""
Grammar = dict[str, Cells]
"""The tables of a grammar, by their names."""


@dataclass(frozen=True)
class Saved:
    system: str
    seed: int
    examples: Cells
    grammar: Grammar = field(default_factory=dict)
    weights: bytes | None = None
    weights_key: str | None = None
    """The fingerprint of the rows, the seed and the code that made the weights."""

    def content(self) -> bytes:
        description = {"format": FORMAT, "version": VERSION, **vars(self)}
        del description["weights"]
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, content in ((DESCRIPTION, json.dumps(description)), (WEIGHTS, self.weights)):
                if content:  # A `ZipInfo` has a fixed date, so that equal systems give equal files.
                    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()


def is_saved(data: bytes) -> bool:
    return data.startswith(DESCRIPTION.encode(), _NAME_OFFSET)


def parse_saved(data: bytes, name: str) -> Saved:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limit_bytes(sum(member.file_size for member in archive.infolist()), f"{name}, unpacked")
            stored = json.loads(archive.read(DESCRIPTION))
            if stored["format"] > FORMAT:
                raise InputError(f"{name}: a later release of reinflect wrote this; upgrade to read it")
            return Saved(
                str(stored["system"]),
                int(stored["seed"]),
                _cells(stored["examples"]),
                {title: _cells(table) for title, table in stored["grammar"].items()},
                archive.read(WEIGHTS) if WEIGHTS in archive.namelist() else None,
                str(stored["weights_key"]),
            )
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError:
        raise InputError(
            f"{name}: this is no saved system, or a damaged one; `reinflect train` makes one"
        ) from None


def _cells(stored: Cells) -> Cells:
    return [list(map(str, row)) for row in (stored[0], *stored[1:])]
