"""Make one better prediction file from several.

The files' answers join the learner's own candidates, and each row gets the one that the learner's ranker
and the files' agreement favour. It works offline, and no Target of these files affects an answer.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.shared_options import WithTrain
from reinflect.evaluation.combination import combine
from reinflect.options import option


@dataclass(frozen=True, kw_only=True)
class Options(WithTrain):
    predictions: list[Path] = option(
        "tables of the same rows, each with a Predicted Target", nargs="+", metavar="FILE"
    )
    output: Path = option("the first table, with a new Predicted Target and Confidence", metavar="FILE")
    seed: int = option("every random choice follows it (default: 0)", 0, metavar="N")


def run(options: Options) -> None:
    combined = combine(options.train, options.predictions, options.output, seed=options.seed)
    print(f"Wrote {len(combined.rows)} predictions to {options.output}")
