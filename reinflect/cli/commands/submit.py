"""Score systems on dev, predict test, and write a shared-task submission and a report.

With neither --data nor --sample, it fetches and uses the official 2025 data.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.printing import print_records
from reinflect.cli.run_options import WithData, WithRunFolder
from reinflect.cli.shared_options import SYSTEM_HELP, WithJson, WithLanguages
from reinflect.experiments.submission import DEFAULT_TEAM, submit
from reinflect.options import option
from reinflect.systems.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options(Settings, WithJson, WithRunFolder, WithLanguages, WithData):
    system: list[str] = option(SYSTEM_HELP, [], nargs="+", metavar="S")
    predictions: list[Path] = option(
        "folders of <language>-test.tsv to put in the zip, after any --system", [], nargs="+", metavar="DIR"
    )
    team: str = option(f"names the zip (default: {DEFAULT_TEAM})", DEFAULT_TEAM, metavar="NAME")
    add_dev: bool = option("for the test predictions, train on dev too", False)


def run(options: Options) -> None:
    result = submit(
        options.data_folder(),
        options.system or None,
        predictions=options.predictions,
        team=options.team,
        out=options.out,
        languages=options.languages,
        add_dev=options.add_dev,
        overwrite=options.overwrite,
        settings=options,
    )
    print_records(result.score_records(), options.json)
    if result.report:
        log.info("Report: %s", result.report)
    if result.zip:
        log.info("Submission: %s", result.zip)
    else:
        reason = "--limit left rows out" if options.limit else "there are no test files"
        log.info("Predictions are in %s. There is no zip, because %s.", result.folder, reason)
