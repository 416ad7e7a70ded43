"""Exports of 10,000 rows and refusals at the limits, through the command line, against pandas.

The peer is a fresh Python in which pandas reads the 10,000 rows and writes them as XLSX.
"""

import io
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks import data_folder
from reinflect import read_table
from reinflect.corpus.io.cells import format_cells
from reinflect.corpus.limits import MAX_BYTES, MAX_ROWS
from reinflect.teaching.export import FORMATS

ROWS = 10_000
PEER = "import pandas; pandas.read_table('rows.tsv', dtype=str).to_excel('peer.xlsx', engine='openpyxl')"


def make_files(folder: Path) -> None:
    table = read_table(data_folder() / "large/spa-train.tsv")
    rows = [
        (str(n), f"{n} {source}", change, f"{n} {target}")
        for n, (_, source, change, target) in zip(range(ROWS), table.rows * 2, strict=False)
    ]
    (folder / "rows.tsv").write_bytes(clean := format_cells(table.columns, rows, "rows.tsv"))
    (folder / "rows.xlsx").write_bytes(book := format_cells(table.columns, rows, "rows.xlsx"))
    header, _, body = clean.partition(b"\n")
    over = folder / "over"
    over.mkdir()
    (over / "101-MB.tsv").write_bytes(clean * (MAX_BYTES // len(clean) + 2))
    (over / "200001-rows.tsv").write_bytes(clean + body * (MAX_ROWS // ROWS - 1) + body.partition(b"\n")[0])
    (over / "99-MB-of-rows.tsv").write_bytes(clean + body * (MAX_BYTES // len(clean) - 1))
    (over / "1001-characters.tsv").write_bytes(clean + b"x\t" + b"a" * 1001 + b"\tX\tb\n")
    (over / "1001-characters-in-row-200000.tsv").write_bytes(
        header + b"\n" + (body * (MAX_ROWS // ROWS)).partition(b"\n")[2] + b"x\t" + b"a" * 1001 + b"\tX\tb\n"
    )
    (over / "99-MB-sentence.tsv").write_bytes(header + b"\nx\t" + "ñ’a".encode() * (MAX_BYTES // 6 - 99))
    many = [(str(n), *(f"{n} {cell}" for cell in rows[n % ROWS][1:])) for n in range(MAX_ROWS - 1)]
    name = "1001-characters-in-row-200000.xlsx"
    (over / name).write_bytes(format_cells(table.columns, [*many, ("x", "a" * 1001, "X", "b")], name))
    for name, times in {"210000-rows.xlsx": 21, "unpacks-to-over-100-MB.xlsx": 80}.items():
        with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(over / name, "w", 8) as new:
            for member in old.namelist():
                start, tag, rest = old.read(member).partition(b"<sheetData>")
                cells, end_tag, end = rest.partition(b"</sheetData>")
                new.writestr(member, start + tag + cells * times + end_tag + end)


def run(folder: Path, *arguments: str) -> tuple[float, float, str]:
    """Seconds, peak megabytes, and the last line of messages."""
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as child:
        said = child.stderr.read().strip().rpartition("\n")[2]
        usage = os.wait4(child.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1000, "" if said.startswith("warning") else said


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A child's peak memory starts from its parent's, so the large files are made elsewhere.
        (maker := multiprocessing.Process(target=make_files, args=[folder])).start()
        maker.join()
        peer = run(folder, "-c", PEER)[0]
        print(f"pandas: {peer:.2f} s")
        jobs = {
            f"rows{source} to {format}": [
                "exercises",
                "--input",
                f"rows{source}",
                "--output",
                f"out{extension}",
            ]
            for source in (".tsv", ".xlsx")
            for format, extension in FORMATS.items()
        }
        jobs |= {
            path.name: ["check", str(path.relative_to(folder))] for path in sorted(folder.glob("over/*"))
        }
        for job, arguments in jobs.items():
            seconds, megabytes, said = run(folder, "-m", "reinflect", *arguments)
            print(f"{job:34} {seconds:5.2f} s {seconds / peer:5.2f} of pandas {megabytes:4.0f} MB  {said}")


if __name__ == "__main__":
    main()
