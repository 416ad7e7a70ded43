"""Train a system once, and save it for --model.

The file holds the training sentences.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.shared_options import WithSystem, WithTrain
from reinflect.files import refuse_to_overwrite
from reinflect.options import WithOverwrite, WithSeed, option
from reinflect.systems.settings import Settings
from reinflect.systems.trained import train


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, WithSeed, WithSystem, WithTrain):
    output: Path = option("the saved system, such as maya.reinflect", metavar="FILE")


def run(options: Options) -> None:
    refuse_to_overwrite(options.output, options.train, options.overwrite)
    system = train(options.train, options.system, Settings(seed=options.seed))
    system.save(options.output, options.overwrite)
    print(f"Saved {system.name}, trained on {len(system.training.examples)} rows, to {options.output}")
