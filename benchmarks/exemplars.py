"""Exemplar selection on the large Spanish set, against pair-by-pair sacrebleu."""

import subprocess
import sys

from benchmarks import data_folder, pair_by_pair, seconds
from reinflect import read_examples, read_table
from reinflect.prompting.csv_prompt import CsvPrompter

STEP = 10
"""The peer takes minutes, so it is timed on every tenth query and scaled."""


def main() -> None:
    train, dev = (data_folder() / "large" / f"spa-{split}.tsv" for split in ("train", "dev"))
    rows, queries = read_examples([train]), read_table(dev).queries()
    peer = STEP * seconds(lambda: [pair_by_pair.select(rows, query) for query in queries[::STEP]])
    command = [sys.executable, "-m", "reinflect", "prompts", "--train", train, "--input", dev]
    print(f"pair by pair: {peer:.1f} s")
    for name, work in {
        "in process": lambda: list(map(CsvPrompter(rows).prompt, queries)),
        "command line": lambda: subprocess.run(command, check=True, capture_output=True),
    }.items():
        taken = seconds(work)
        print(f"{name}: {taken:.2f} s, {peer / taken:.0f} times as fast")


if __name__ == "__main__":
    main()
