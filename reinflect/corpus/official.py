"""Download the shared task's files from pinned commits, and verify them."""

import hashlib
from pathlib import Path

lazy import httpx

from reinflect.errors import InputError, RunError
from reinflect.files import PathLike, write_atomically
from reinflect.progress import track

FOLDER = Path("data/americasnlp")
SERVER = "https://raw.githubusercontent.com"
COMMITS = {
    2024: "4482a872bc0ad1c75d76c82086cc3d0eed21a962",
    2025: "1d9ded6b6540c2094c9238ef63d9dd45ec7cda14",
}
LATEST = max(COMMITS)
CHECKSUMS = Path(__file__).with_name("official_checksums.tsv")
TIMEOUT_SECONDS = 20


def fetch(year: int = LATEST, into: PathLike = FOLDER, server: str = SERVER) -> Path:
    """Complete `<into>/<year>` and return it. Files that are already right are not downloaded again."""
    if year not in COMMITS:
        raise InputError(f"there is no shared task for {year}; choose from {sorted(COMMITS)}")
    folder = Path(into, str(year))
    base = f"{server.rstrip('/')}/AmericasNLP/americasnlp{year}/{COMMITS[year]}/ST2_EducationalMaterials/data"
    listed = [line.split("\t") for line in CHECKSUMS.read_text(encoding="utf-8").splitlines()]
    for _, name, checksum in track([row for row in listed if row[0] == str(year)], "Downloading"):
        path = folder / name
        if path.exists():
            if hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
                raise InputError(f"{path} is not the official file; move it away, or use it with --data")
            continue
        data = _download(f"{base}/{name}")
        if hashlib.sha256(data).hexdigest() != checksum:
            raise RunError(f"{name}: the download has the wrong checksum, and was not saved")
        write_atomically(path, data)
    return folder


def _download(url: str) -> bytes:
    try:
        return httpx.get(url, timeout=TIMEOUT_SECONDS, follow_redirects=True).raise_for_status().content
    except httpx.HTTPError as error:
        cause = str(error).partition("\n")[0]
        raise RunError(
            f"could not download the official data ({cause}). With no network, run `reinflect submit` "
            "with --data DIR for files that you have, or --sample for the built-in sample"
        ) from None
