"""The report for the sixteen recorded files, and its intervals against sacrebleu's paired bootstrap."""

import logging
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

from benchmarks import data_folder, seconds
from reinflect.corpus.io.table import PREDICTED, SOURCE, TARGET, read_table
from reinflect.experiments.gathering import gather
from reinflect.experiments.reporting import report
from reinflect.reports import main_tables
from reinflect.scoring.answers import Answers
from reinflect.scoring.comparison import compare
from reinflect.scoring.interval import RESAMPLES

GROWTH = 10


def intervals(answers: Sequence[Answers]) -> None:
    """Three metrics and every pair of systems, from the text."""
    comparisons = compare(answers)
    main_tables.scores_with_mean(comparisons)
    main_tables.difference_grid(comparisons)


def peer(answers: Sequence[Answers]) -> None:
    """Two metrics, and each system against the first."""
    for language in {found.language for found in answers}:
        tables = {found.system: found.table for found in answers if found.language == language}
        systems = [(name, table.column(PREDICTED)) for name, table in tables.items()]
        references = [next(iter(tables.values())).column(TARGET)]
        metrics = {"bleu": BLEU(references=references), "chrf": CHRF(references=references)}
        PairedTest(systems, metrics, None, test_type="bs", n_samples=RESAMPLES)()


def grow(source: Path, into: Path) -> None:
    """Each copy of a row gets a word of its own, so that sentences and paradigms grow with the rows."""
    for path in source.glob("*/*.tsv"):
        table = read_table(path)
        grown = replace(table, rows=table.rows * GROWTH, lines=table.lines * GROWTH)
        columns = {
            name: [f"{text} w{copy}" for copy in range(GROWTH) for text in table.column(name)]
            for name in (SOURCE, TARGET, PREDICTED)
        }
        grown.with_columns(columns).write(into / path.relative_to(source))


def main() -> None:
    logging.disable(logging.INFO)
    recorded = data_folder() / "recorded"
    answers, _ = gather([recorded])
    ours, theirs = seconds(lambda: intervals(answers)), seconds(lambda: peer(answers))
    print(f"intervals: {ours:.2f} s; sacrebleu: {theirs:.1f} s; {theirs / ours:.0f} times as fast")
    with TemporaryDirectory() as folder:
        output, large = Path(folder, "report.html"), Path(folder, "large")
        grow(recorded, large)
        command = [sys.executable, "-m", "reinflect", "report", "--output", output]
        for name, work in {
            "command line": lambda path: subprocess.run([*command, path], check=True, capture_output=True),
            "in process": lambda path: report(path, output),
        }.items():
            small, big = (seconds(lambda work=work, path=path: work(path)) for path in (recorded, large))
            print(f"{name}: {small:.2f} s; {GROWTH} times the rows: {big:.1f} s, ratio {big / small:.1f}")


if __name__ == "__main__":
    main()
