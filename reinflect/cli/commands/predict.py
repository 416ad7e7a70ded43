"""Predict a target for each row of a table."""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.outputs import checked_log
from reinflect.cli.shared_options import WithInput, WithSystem, WithTrain
from reinflect.corpus.io.cells import format_of
from reinflect.corpus.io.table import read_table
from reinflect.grammar.tables import grammar_files
from reinflect.options import WithOverwrite, option
from reinflect.systems.settings import Settings
from reinflect.systems.trained import train


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, Settings, WithSystem, WithInput, WithTrain):
    output: Path = option("the input's rows, plus Predicted Target and Confidence", metavar="FILE")


def run(options: Options) -> None:
    format_of(options.output)
    inputs = [*options.train, options.input, *grammar_files(options.grammar)]
    reply_log = checked_log(options.output, inputs, options, options.overwrite)
    table = read_table(options.input)
    table.queries()  # Bad input is refused before the wait for training.
    system = train(options.train, options.system, options)
    predicted = system.predict_table(table)
    system.replies.write(reply_log, options.overwrite)
    predicted.write(options.output, options.overwrite)
    print(f"Wrote {len(predicted.rows)} predictions to {options.output}")
