"""Download the official AmericasNLP files, and verify their checksums."""

from dataclasses import dataclass
from pathlib import Path

from reinflect.corpus.official import COMMITS, FOLDER, LATEST, SERVER, fetch
from reinflect.options import option


@dataclass(frozen=True, kw_only=True)
class Options:
    year: int = option(f"default: {LATEST}", LATEST, choices=list(COMMITS))
    into: Path = option(f"files land in DIR/<year> (default: {FOLDER.as_posix()})", FOLDER, metavar="DIR")
    server: str = option(f"a mirror of {SERVER}", SERVER, metavar="URL")


def run(options: Options) -> None:
    print(fetch(options.year, options.into, options.server))
