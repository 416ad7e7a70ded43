"""Fine-tune a byte-level model on permuted copies of the data.

With --puzzle, it scores BLEU-2 on the original after training on each number of --copies. With --train,
--data or --sample, the result is a --system. The same command again resumes a run that was stopped.
It needs the finetune extra.
"""

import logging
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.cli.printing import print_records
from reinflect.cli.run_options import WithData, WithRunFolder
from reinflect.cli.shared_options import WithJson, WithLanguages
from reinflect.corpus.folders import find_languages
from reinflect.errors import InputError
from reinflect.finetune.recipe import COPIES, MAX_COPIES, Recipe
from reinflect.finetune.sweep import finetune_puzzle
from reinflect.finetune.tables import finetune_table
from reinflect.options import option

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class _WithMaterial:
    puzzle: Optional[Path] = option("a PuzzLing puzzle to train and score on", None, metavar="FILE")
    add: list[Path] = option("more puzzles to train on", [], nargs="+", metavar="FILE")
    hold_out: bool = option("leave the language of --puzzle out of training", False)
    copies: list[int] = option(
        f"deranged copies, from 1 to {MAX_COPIES}; a puzzle takes several sizes (default: {COPIES})",
        [COPIES],
        nargs="+",
        metavar="N",
    )
    repeats: int = option("trainings on a puzzle at each size, to average (default: 1)", 1, metavar="N")
    train: list[Path] = option("one language's tables to train a system on", [], nargs="+", metavar="FILE")


@dataclass(frozen=True, kw_only=True)
class Options(WithJson, WithRunFolder, Recipe, WithLanguages, WithData, _WithMaterial):
    pass


def run(options: Options) -> None:
    if sum(map(bool, (options.puzzle, options.train, options.data, options.sample))) != 1:
        raise InputError("give one of --puzzle, --train, --data and --sample")
    if options.languages and not (options.data or options.sample):
        raise InputError("--languages goes with --data")
    if options.puzzle:
        _sweep(options.puzzle, options)
    elif options.add or options.hold_out or options.repeats != 1 or len(options.copies) > 1:
        raise InputError("--add, --hold-out, --repeats and several sizes of --copies go with --puzzle")
    else:
        _make_system(options)


def _sweep(puzzle: Path, options: Options) -> None:
    sweep = finetune_puzzle(
        puzzle,
        add=options.add,
        hold_out=options.hold_out,
        copies=options.copies,
        repeats=options.repeats,
        recipe=options,
        out=options.out,
        overwrite=options.overwrite,
    )
    print_records(sweep.records(), options.json)
    log.info("Plot: %s", sweep.plot)


def _make_system(options: Options) -> None:
    languages = [] if options.train else find_languages(options.data_folder(), options.languages)
    tuned = finetune_table(
        options.train or {language.name: language.train for language in languages},
        copies=options.copies[0],
        recipe=options,
        out=options.out,
        overwrite=options.overwrite,
    )
    print_records([tuned.record()], options.json)
    log.info("Use it in predict, submit or ablate: --system %s", shlex.quote(tuned.system))
