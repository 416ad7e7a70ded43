"""Score prediction files: accuracy, BLEU and chrF."""

from dataclasses import asdict, dataclass
from pathlib import Path

from reinflect.cli.printing import print_records
from reinflect.cli.shared_options import WithJson
from reinflect.options import option
from reinflect.scoring.metrics import score


@dataclass(frozen=True, kw_only=True)
class Options(WithJson):
    files: list[Path] = option(
        "tables with Target and Predicted Target", args=["files"], nargs="+", metavar="FILE"
    )


def run(options: Options) -> None:
    print_records([{"file": str(path), **asdict(score(path))} for path in options.files], options.json)
