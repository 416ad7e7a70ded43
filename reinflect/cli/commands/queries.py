"""Turn a list of sentences into queries, for `ask` or `predict`.

Each sentence gets the changes that you name, or else those that training asks of the sentences most like it.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.shared_options import WithTrain
from reinflect.options import WithOverwrite, option
from reinflect.systems.settings import LearnerSettings
from reinflect.teaching.queries import PER_SOURCE, make_queries


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, LearnerSettings, WithTrain):
    input: Path = option(
        "one sentence a line, a table with a Source column, or Toolbox or FLEx text", metavar="FILE"
    )
    output: Path = option("a table of Source and Change: .xlsx, .csv or .tsv", metavar="FILE")
    changes: list[str] = option("such as TYPE:NEG 'TYPE:NEG, PERSON:1_PL'", [], nargs="+", metavar="TAGS")
    per_source: int = option(
        f"without --changes, how many a sentence (default: {PER_SOURCE})", PER_SOURCE, metavar="N"
    )
    all_cells: bool = option("every cell of each sentence's paradigm, as in `reinflect paradigm`", False)


def run(options: Options) -> None:
    table = make_queries(
        options.train,
        options.input,
        options.output,
        changes=options.changes,
        per_source=options.per_source,
        all_cells=options.all_cells,
        grammar=options.grammar,
        seed=options.seed,
        overwrite=options.overwrite,
    )
    print(f"Wrote {len(table.rows)} queries to {options.output}")
