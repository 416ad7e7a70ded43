"""Write a review sheet: the rows most worth a speaker's time.

In Target, the speaker types 1 to accept the suggestion, 2 or 3 for an alternative, 0 if the change does not
apply, or the right sentence. Filled or half filled, the sheet goes back in as the last --train file.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.shared_options import WithInput, WithTrain
from reinflect.cli.teaching_options import WithInstructions
from reinflect.options import WithOverwrite, option
from reinflect.systems.settings import LearnerSettings
from reinflect.teaching.review import PER_SOURCE, ask


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, LearnerSettings, WithInstructions, WithInput, WithTrain):
    output: Path = option("the sheet: .xlsx, .csv or .tsv", metavar="FILE")
    per_source: int = option(f"questions a sentence (default: {PER_SOURCE})", PER_SOURCE, metavar="N")


def run(options: Options) -> None:
    sheet = ask(
        options.train,
        options.input,
        options.output,
        per_source=options.per_source,
        instructions=options.instructions,
        tag_names=options.tag_names,
        grammar=options.grammar,
        seed=options.seed,
        overwrite=options.overwrite,
    )
    if sheet.rows:
        print(f"Wrote {len(sheet.rows)} questions to {options.output}")
    else:
        print(f"Every row of {options.input} has been answered, so no sheet was written")
