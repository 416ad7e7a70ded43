"""What the training cache and a saved system save: `explain` and `submit`, a first time and again."""

import os
import tempfile

from benchmarks import data_folder
from benchmarks.speed import command, reference_seconds
from reinflect import read_table


def main(folder: str) -> None:
    official = data_folder() / "americasnlp" / "2025"
    train, queries = official / "maya-train.tsv", read_table(official / "maya-dev.tsv").queries()

    def explain(row: int, *training) -> float:
        return command("explain", *training, "--source", queries[row].source, "--change", queries[row].change)

    os.environ["XDG_CACHE_HOME"] = f"{folder}/explain"
    first = explain(0, "--train", train)
    times = {"the same again": explain(0, "--train", train), "another query": explain(1, "--train", train)}
    command("train", "--train", train, "--output", f"{folder}/maya.reinflect")
    os.environ["XDG_CACHE_HOME"] = f"{folder}/model"
    times["--model, with an empty cache"] = explain(0, "--model", f"{folder}/maya.reinflect")
    for name, taken in times.items():
        print(f"explain, {name}: {taken:.2f} s, {taken / first:.2f} times the first, of {first:.1f} s")

    os.environ["XDG_CACHE_HOME"] = f"{folder}/submit"
    reference = reference_seconds()
    for name in ("first", "second"):
        taken = command("submit", "--data", official, "--out", f"{folder}/{name}")
        print(
            f"{name} submit: {taken:.2f} s, {taken / reference:.2f} times the reference, of {reference:.1f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary)
