"""Make a training table from conjugation grids, treebanks or interlinear text.

It reads grids in XLSX, CSV or TSV, CoNLL-U, FLEx (.flextext) and Toolbox, and prints what it understood.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.printing import print_records
from reinflect.corpus.io.importers.importing import import_examples
from reinflect.corpus.io.table import CHANGE, SOURCE, TARGET
from reinflect.options import WithOverwrite, option

EXAMPLE_ROWS = 5


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite):
    files: list[Path] = option("each is known by its content", args=["files"], nargs="+", metavar="FILE")
    output: Path = option("the training table: .xlsx, .csv or .tsv", metavar="FILE")
    pos: list[str] = option(
        "only these parts of speech (default: VERB in a treebank, all in interlinear text)",
        [],
        nargs="+",
        metavar="POS",
    )


def run(options: Options) -> None:
    imported = import_examples(
        options.files, options.output, parts_of_speech=options.pos, overwrite=options.overwrite
    )
    rows = list(imported.table.records())
    print(*imported.understood, "", sep="\n")
    examples = rows[:: len(rows) // EXAMPLE_ROWS + 1]
    print_records([{column: row[column] for column in (SOURCE, CHANGE, TARGET)} for row in examples])
    print(f"\nWrote {len(rows):,} rows to {options.output}")
