"""Write one HTML report for prediction files or a run's folder.

<system>/<language>-dev.tsv names a file's system and language. Any other file is a system named after it.
NAME=PATH gives another name, and files of one name are runs of one system, reported with mean and spread.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.experiments.reporting import report
from reinflect.options import WithOverwrite, option
from reinflect.scoring.interval import RESAMPLES


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite):
    paths: list[str] = option(
        "tables with Target and Predicted Target, and folders of them",
        args=["paths"],
        nargs="+",
        metavar="PATH",
    )
    output: Path = option("the page to write", metavar="FILE.html")
    data: Optional[Path] = option(
        "a data folder, whose training files add the baseline and which changes were seen",
        None,
        metavar="DIR",
    )
    permuted: list[str] = option(
        "the same systems' answers on permuted text, for the ablation's verdict",
        [],
        nargs="+",
        metavar="PATH",
    )
    export: Optional[Path] = option(
        "a folder for every table as LaTeX and CSV, and every figure as PDF", None, metavar="DIR"
    )
    resamples: int = option(f"for the intervals (default: {RESAMPLES})", RESAMPLES, metavar="N")
    seed: Optional[int] = option("decides the resamples (default: the run's, or else 0)", None, metavar="N")


def run(options: Options) -> None:
    print(
        report(
            options.paths,
            options.output,
            data=options.data,
            permuted=options.permuted,
            export=options.export,
            resamples=options.resamples,
            seed=options.seed,
            overwrite=options.overwrite,
        )
    )
