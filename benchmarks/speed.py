"""The learner's speed: a whole submission against pair-by-pair sacrebleu, ten times the rows, one query."""

import logging
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import reinflect
from benchmarks import data_folder, pair_by_pair, seconds
from reinflect.corpus.folders import find_languages
from reinflect.corpus.training import TrainingSet


def command(*arguments) -> float:
    line = [sys.executable, "-m", "reinflect", *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True))


def most_megabytes() -> float:
    """Of any command so far."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def reference_seconds() -> float:
    official, reference = data_folder() / "americasnlp" / "2025", 0.0
    for language in find_languages(official):
        training = TrainingSet(reinflect.read_examples([language.train]))
        for path in (language.dev, language.test):
            for query in map(training.adapt, reinflect.read_table(path).queries()):
                reference += seconds(lambda t=training, q=query: pair_by_pair.select(t.examples, q))
    return reference


def submission(out: str, reference: float) -> None:
    taken = command("submit", "--data", data_folder() / "americasnlp" / "2025", "--out", out)
    print(
        f"submission: {taken:.1f} s, {taken / reference:.2f} times the reference of {reference:.1f} s; "
        f"{most_megabytes():.0f} MB"
    )


def slowest_sets(out: str, reference: float) -> None:
    """Of each group, the set with the most letters."""
    for group in ("clauses", "paradigms", "words", "words-700"):
        train = max((data_folder() / group).glob("*-train.tsv"), key=lambda path: path.stat().st_size)
        dev = train.with_name(train.name.replace("-train", "-dev"))
        taken = command("predict", "--train", train, "--input", dev, "--output", f"{out}/{group}.tsv")
        print(f"{group}/{train.name}: {taken:.1f} s, {taken / reference:.2f} times the reference")


def long_sentences(out: str) -> None:
    words = [row.target for row in reinflect.read_examples([data_folder() / "words" / "finnish-dev.tsv"])]
    texts = (" ".join(random.Random(seed).choices(words, k=200))[:960].strip() for seed in range(200))
    Path(out, "long.tsv").write_text(
        "Source\tChange\tTarget\n" + "".join(f"{t}\tNEG\tei {t}\n" for t in texts)
    )
    taken = command("train", "--train", f"{out}/long.tsv", "--output", f"{out}/long.reinflect")
    print(f"200 sentences of 960 letters: {taken:.1f} s; {most_megabytes():.0f} MB")


def growth(out: str) -> None:
    train, dev = (data_folder() / "large" / f"spa-{split}.tsv" for split in ("train", "dev"))
    table = reinflect.read_table(train)
    table.head(len(table.rows) // 10).write(f"{out}/tenth.tsv")
    small, large = (
        command("predict", "--train", path, "--input", dev, "--output", f"{out}/p.tsv")
        for path in (f"{out}/tenth.tsv", train)
    )
    accuracy = reinflect.score(f"{out}/p.tsv").accuracy
    print(
        f"ten times the rows: {large:.1f} s, {large / small:.1f} times as long; "
        f"{most_megabytes():.0f} MB; accuracy {accuracy:.1f}"
    )


def one_query() -> None:
    for language in find_languages(data_folder() / "americasnlp" / "2025"):
        system, queries = reinflect.train(language.train), reinflect.read_table(language.test).queries()[::4]
        times = [1000 * seconds(lambda s=system, q=query: s.predict(q.source, q.change)) for query in queries]
        print(f"one query, {language.name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # Or a second run would time the training cache.
        long_sentences(folder)
        submission(folder, reference := reference_seconds())
        one_query()
        slowest_sets(folder, reference)
        growth(folder)
