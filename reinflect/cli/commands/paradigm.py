"""Show every form of one word or sentence, as a grid in the order of your own table.

On a sheet, a speaker types over a wrong form, and 1 beside a right one. The sheet goes back in as the last
--train file, and the guesses that nobody checked are not learnt from.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional

lazy from rich import box
lazy from rich.table import Column, Table
lazy from rich.text import Text

from reinflect.cli.printing import print_table
from reinflect.cli.shared_options import WithTrain
from reinflect.cli.teaching_options import WithInstructions
from reinflect.options import WithOverwrite, option
from reinflect.systems.settings import LearnerSettings, Settings
from reinflect.teaching.grid import ATTESTED, CHECKED, GUESSED, MARKS, blocks
from reinflect.teaching.paradigm import make_paradigm
from reinflect.teaching.wording import wording

STYLES = {ATTESTED: "bold", CHECKED: "green", GUESSED: "italic yellow"}


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, LearnerSettings, WithInstructions, WithTrain):
    source: str = option("the word or sentence, in any one of its forms", metavar="TEXT")
    output: Optional[Path] = option(
        "also write a sheet to correct (.xlsx, .csv, .tsv) or a page to print (.html)", None, metavar="FILE"
    )
    categories: list[str] = option(
        "vary only these, the last across, such as PERSON TENSE", [], nargs="+", metavar="NAME"
    )
    source_tags: str = option("the source's own cell, if it is taken for another", "", metavar="TAGS")


def run(options: Options) -> None:
    paradigm = make_paradigm(
        options.train,
        options.source,
        options.output,
        categories=options.categories,
        source_tags=options.source_tags,
        instructions=options.instructions,
        tag_names=options.tag_names,
        settings=Settings(seed=options.seed, grammar=options.grammar),
        overwrite=options.overwrite,
    )
    print(paradigm.source + (f"  ({paradigm.source_tags})" if paradigm.source_tags else ""))
    for title, rows in blocks(paradigm):
        columns = (Column(heading, overflow="fold") for heading in (paradigm.headings[-1], *paradigm.columns))
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for labels, cells in rows:
            table.add_row(labels[-1], *(Text(c.text + MARKS[c.status], STYLES[c.status]) for c in cells))
        print(f"\n{title}".rstrip())
        print_table(table)
    words = wording(options.instructions)
    print(f"\n✓ {words[CHECKED]}   (?) {words[GUESSED]}")
    if options.output:
        print(f"Wrote the paradigm to {options.output}")
