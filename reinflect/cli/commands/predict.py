"""Predict a target for each row of a table."""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.outputs import checked_log
from reinflect.cli.shared_options import WithInput, WithSystem, WithTrain
from reinflect.corpus.cells import format_of
from reinflect.corpus.table import read_table
from reinflect.llm.calls import calling_models
from reinflect.options import option
from reinflect.systems.protocol import Settings
from reinflect.systems.trained import train


@dataclass(frozen=True, kw_only=True)
class Options(Settings, WithSystem, WithInput, WithTrain):
    output: Path = option("the input's rows, plus Predicted Target and Confidence", metavar="FILE")


def run(options: Options) -> None:
    format_of(options.output)
    reply_log = checked_log(options.output, [*options.train, options.input], options)
    table = read_table(options.input)
    table.queries()  # Bad input is refused before the wait for training.
    system = train(options.train, options.system, options)
    predicted = calling_models(lambda: system.predict_table(table), options, log_to=reply_log)
    predicted.write(options.output)
    print(f"Wrote {len(predicted.rows)} predictions to {options.output}")
