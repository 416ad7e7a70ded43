"""Train a system once, and save it for --model.

The file holds the training sentences.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.shared_options import WithSystem, WithTrain
from reinflect.files import refuse_to_overwrite
from reinflect.grammar.tables import grammar_files
from reinflect.options import WithOverwrite, option
from reinflect.systems.settings import LearnerSettings, Settings
from reinflect.systems.trained import train


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, LearnerSettings, WithSystem, WithTrain):
    output: Path = option("the saved system, such as maya.reinflect", metavar="FILE")


def run(options: Options) -> None:
    refuse_to_overwrite(options.output, [*options.train, *grammar_files(options.grammar)], options.overwrite)
    system = train(options.train, options.system, Settings(seed=options.seed), grammar=options.grammar)
    system.save(options.output, options.overwrite)
    print(f"Saved {system.name}, trained on {len(system.training.examples)} rows, to {options.output}")
