"""The 1,274 test rows against a loopback server with 200 ms of latency: new, and then from the cache."""

import logging
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import reinflect
from benchmarks import data_folder, seconds
from tests.llm.runs import model
from tests.loopback import serve

PROVIDERS = ("openai", "cohere")
LATENCY = 0.2
CONCURRENCY = 32


def copy_test_sets(folder: Path) -> None:
    for split in ("train", "test"):
        for path in (data_folder() / "americasnlp" / "2025").glob(f"*-{split}.tsv"):
            shutil.copyfile(path, folder / path.name)


def submit_command(data: Path, provider: str, url: str, name: str, *options: object) -> list[str]:
    """A run with a folder and a cache called `name`."""
    files = "--data", data, "--out", data / name, "--cache", data / f"{name}.sqlite"
    system = "--system", f"{provider}/m", "--base-url", url, "--concurrency", CONCURRENCY
    return [sys.executable, "-m", "reinflect", "submit", *map(str, (*files, *system, *options))]


def run(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def main() -> None:
    logging.disable()
    for provider in PROVIDERS:
        with (
            tempfile.TemporaryDirectory() as name,
            serve(lambda r: time.sleep(LATENCY) or model(r)) as server,
        ):
            copy_test_sets(data := Path(name))
            settings = reinflect.Settings(base_url=server.url, concurrency=CONCURRENCY, cache=data / "python")
            for interface, work in {
                "command line": partial(run, submit_command(data, provider, server.url, "run")),
                "Python": partial(
                    reinflect.submit, data, [f"{provider}/m"], out=data / "out", settings=settings
                ),
            }.items():
                server.requests.clear()
                new = seconds(work)
                count = len(server.requests)
                ideal, cached = count * LATENCY / CONCURRENCY, seconds(work)
                print(
                    f"{provider}, {interface}: {count} requests in {new:.2f} s, {new / ideal:.2f} times the "
                    f"ideal; cached, {len(server.requests) - count} requests in {cached:.2f} s"
                )


if __name__ == "__main__":
    main()
