"""Solve Rosetta Stone puzzles with a hosted model, by the methods of Ramji and Ramji."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Optional

from reinflect.cli.outputs import checked_log
from reinflect.cli.printing import print_records
from reinflect.cli.shared_options import WithJson
from reinflect.corpus.io.cells import format_of
from reinflect.options import WithOverwrite, option
from reinflect.puzzles.settings import PuzzleSettings
lazy from reinflect.puzzles.solving import solve_puzzles

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, PuzzleSettings, WithJson):
    files: list[Path] = option(
        "puzzles in the PuzzLing JSON format", args=["files"], nargs="+", metavar="FILE"
    )
    system: str = option("openai/MODEL or cohere/MODEL", metavar="S")
    output: Optional[Path] = option(
        "a table of every answer, with a reply log beside it", None, metavar="FILE"
    )


def run(options: Options) -> None:
    if options.output:
        format_of(options.output)
    reply_log = options.output and checked_log(options.output, options.files, options, options.overwrite)
    solutions = solve_puzzles(options.files, options.system, options)
    if reply_log:
        solutions.replies.write(reply_log, options.overwrite)
    records = [{"file": file, **asdict(scores)} for file, scores in solutions.scores().items()]
    if options.output:
        solutions.write(options.output, options.overwrite)
        log.info("Answers: %s", options.output)
    elif not all(answer.item.answer for answer in solutions.answers):
        log.warning("some questions have no answer to score against; add --output to see the model's")
    if len(records) > 1 and not options.json:
        records.append({"file": "all", **asdict(solutions.overall())})
    print_records(records, options.json)
