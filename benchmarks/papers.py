"""Building the prompts of `parse`, against picking its examples pair by pair, and those of `puzzle`."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from sacrebleu import CHRF

from benchmarks import data_folder, seconds
from reinflect.syntax.knowledge import Knowledge
from reinflect.syntax.prompts import ParsePrompter
from reinflect.syntax.splits import split
from reinflect.syntax.treebank import read_treebank

STEP = 20
"""The peer takes minutes, so it is timed on every twentieth sentence and scaled."""


def build_prompts(path: Path, kind: str) -> None:
    parts = split(read_treebank(path), seed=0)
    prompter = ParsePrompter(Knowledge(parts["train"], seed=0), kind, shots=5)
    for sentence in parts["test"]:
        if prompter.needs_rules:
            prompter.rule_prompt(sentence.words)
        prompter.parse_prompt(sentence.words)


def pair_by_pair(path: Path) -> float:
    parts, chrf = split(read_treebank(path), seed=0), CHRF(word_order=2)
    sample = parts["test"][::STEP]
    taken = seconds(lambda: [chrf.sentence_score(a.text, [b.text]) for a in parts["train"] for b in sample])
    return taken * len(parts["test"]) / len(sample)


def dry_run(*arguments: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = "--system", "openai/none", "--dry-run", "--cache", "cache", "--output", "out"
        command = [sys.executable, "-m", "reinflect", *map(str, arguments), *options]
        subprocess.run(command, check=True, capture_output=True, cwd=folder)


def main() -> None:
    data = data_folder().resolve()
    for path in sorted(data.glob("treebanks/*.conllu")):
        peer = pair_by_pair(path)
        print(f"{path.name}, pair by pair: {peer:.1f} s")
        for name, work in {
            "contexts, in process": partial(build_prompts, path, "contexts"),
            "rules, in process": partial(build_prompts, path, "rules"),
            "contexts, command line": partial(dry_run, "parse", "--input", path),
            "rules, command line": partial(dry_run, "parse", "--input", path, "--knowledge", "rules"),
        }.items():
            taken = seconds(work)
            print(f"  {name}: {taken:.2f} s, {peer / taken:.0f} times as fast")
        whole = seconds(partial(dry_run, "parse", "--input", path, "--train", path))
        print(f"  every sentence of the file, command line: {whole:.2f} s")
    puzzles = sorted(data.glob("puzzles/*.json"))
    taken = seconds(partial(dry_run, "puzzle", *puzzles, "--method", "analogical", "--repeats", 3))
    print(f"{len(puzzles)} puzzles, both stages, three repeats, command line: {taken:.2f} s")


if __name__ == "__main__":
    main()
