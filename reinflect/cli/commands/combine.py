"""Make one better prediction file from several.

The files' answers join the learner's own candidates, and each row gets the one that the learner's reranker
and the files' agreement favour. It works offline, and no Target of these files affects an answer.
If the files have at least 20 rows that --train answers, it learns from those how far to trust each file.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.shared_options import WithTrain
from reinflect.experiments.combination import combine
from reinflect.options import WithOverwrite, option
from reinflect.systems.settings import LearnerSettings


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, LearnerSettings, WithTrain):
    predictions: list[Path] = option(
        "tables of the same rows, each with a Predicted Target", nargs="+", metavar="FILE"
    )
    output: Path = option("the first table, with a new Predicted Target and Confidence", metavar="FILE")


def run(options: Options) -> None:
    combined = combine(
        options.train,
        options.predictions,
        options.output,
        grammar=options.grammar,
        seed=options.seed,
        overwrite=options.overwrite,
    )
    print(f"Wrote {len(combined.rows)} predictions to {options.output}")
