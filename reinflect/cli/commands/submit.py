"""Score systems on dev, predict test, and write a shared-task submission.

With neither --data nor --sample, it fetches and uses the official 2025 data.
"""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.cli.printing import print_records
from reinflect.cli.shared_options import WithJson, WithLanguages, WithSystems
from reinflect.corpus.folders import SAMPLE
from reinflect.corpus.official import fetch
from reinflect.errors import InputError
from reinflect.evaluation.submission import DEFAULT_TEAM, submit
from reinflect.options import option
from reinflect.systems.protocol import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options(Settings, WithJson, WithLanguages, WithSystems):
    data: Optional[Path] = option("a folder of <language>-train, -dev and -test files", None, metavar="DIR")
    sample: bool = option("use the built-in sample of model-written Spanish", False)
    team: str = option(f"names the zip (default: {DEFAULT_TEAM})", DEFAULT_TEAM, metavar="NAME")
    out: Optional[Path] = option(
        "the run's folder (default: one of its own in outputs/)", None, metavar="DIR"
    )
    add_dev: bool = option("for the test predictions, train on dev too", False)
    overwrite: bool = option("replace a different run in --out", False)


def run(options: Options) -> None:
    if options.data and options.sample:
        raise InputError("give --data or --sample, not both")
    result = submit(
        SAMPLE if options.sample else options.data or fetch(),
        options.system,
        team=options.team,
        out=options.out,
        languages=options.languages,
        add_dev=options.add_dev,
        overwrite=options.overwrite,
        settings=options,
    )
    print_records(result.score_records(), options.json)
    if result.zip:
        log.info("Submission: %s", result.zip)
    else:
        reason = "--limit left rows out" if options.limit else "there are no test files"
        log.info("Predictions are in %s. There is no zip, because %s.", result.folder, reason)
