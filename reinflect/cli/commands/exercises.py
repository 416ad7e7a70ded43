"""Make exercises for learners from the rows that have a Target.

Where files answer the same row, the last wins. Any answer wins over any prediction.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.cli.teaching_options import WithInstructions
from reinflect.options import WithOverwrite, WithSeed, option
from reinflect.teaching.exercise import KINDS
from reinflect.teaching.export import FORMATS, export_exercises


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, WithSeed, WithInstructions):
    input: list[Path] = option("training files, review sheets and predictions", nargs="+", metavar="FILE")
    output: Path = option(f"ends in {', '.join(FORMATS.values())}", metavar="FILE")
    format: Optional[str] = option("default: by the output's extension", None, choices=list(FORMATS))
    kinds: list[str] = option("default: both", list(KINDS), nargs="+", choices=KINDS)
    count: Optional[int] = option("of each kind, drawn at random (default: all)", None, metavar="N")
    tags: list[str] = option(
        "only rows whose change has one of these, such as TYPE:NEG or TENSE", [], nargs="+", metavar="TAG"
    )
    shuffle: bool = option("in random order, rather than that of the rows", False)
    unchecked: bool = option("also export predictions that no speaker has checked, marked as such", False)
    title: Optional[str] = option("of the page, deck or category (default: the output's name)", None)


def run(options: Options) -> None:
    lesson = export_exercises(
        options.input,
        options.output,
        options.format,
        kinds=options.kinds,
        count=options.count,
        tags=options.tags,
        shuffle=options.shuffle,
        seed=options.seed,
        unchecked=options.unchecked,
        title=options.title,
        instructions=options.instructions,
        tag_names=options.tag_names,
        overwrite=options.overwrite,
    )
    counts = ", ".join(f"{len(items)} {kind}" for kind, items in lesson.sections.items())
    unchecked = sum(not item.checked for item in lesson.exercises)
    print(
        f"Wrote exercises to {options.output}: {counts}"
        + (f"; {unchecked} rows unchecked" if unchecked else "")
    )
