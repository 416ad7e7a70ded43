"""Score systems by cross-validation, when there is no dev set.

Whole paradigms are held out in turn. Low and High are the ends of the accuracy's 95% interval.
"""

import logging
from dataclasses import dataclass

from reinflect.cli.printing import print_records
from reinflect.cli.run_options import WithRunFolder
from reinflect.cli.shared_options import WithJson, WithSystems, WithTrain
from reinflect.experiments.cross_validation import FOLDS, evaluate
from reinflect.options import option
from reinflect.scoring.interval import MIN_GROUPS
from reinflect.systems.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options(Settings, WithJson, WithRunFolder, WithSystems, WithTrain):
    folds: int = option(
        f"parts to hold out in turn, at most one a paradigm (default: {FOLDS})", FOLDS, metavar="N"
    )


def run(options: Options) -> None:
    result = evaluate(
        options.train,
        options.system,
        folds=options.folds,
        out=options.out,
        overwrite=options.overwrite,
        settings=options,
    )
    print_records(result.score_records(), options.json)
    if result.paradigms < MIN_GROUPS:
        log.warning("too few rows to tell: an interval needs %d paradigms", MIN_GROUPS)
    log.info("Report: %s", result.report)
