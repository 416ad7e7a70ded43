"""Print each row's exemplars and prompt as JSON Lines, without calling a model."""

import json
from dataclasses import dataclass

from reinflect.cli.shared_options import WithInput, WithTrain
from reinflect.corpus.io.table import read_examples, read_table
from reinflect.corpus.training import TrainingSet
from reinflect.grammar.reading import read_grammar
from reinflect.prompting.csv_prompt import CsvPrompter
from reinflect.prompting.excerpts import Excerpts
from reinflect.systems.settings import WithGrammar, WithSendGrammar


@dataclass(frozen=True, kw_only=True)
class Options(WithSendGrammar, WithGrammar, WithInput, WithTrain):
    pass


def run(options: Options) -> None:
    training = TrainingSet(read_examples(options.train), read_grammar(options.grammar))
    table = read_table(options.input)
    prompter = CsvPrompter(training.examples, Excerpts(training) if options.send_grammar else None)
    for id, query in zip(table.ids(), training.adapt_all(table.queries(), table.name), strict=True):
        prompt = prompter.prompt(query)
        record = {"id": id, "exemplars": [row.id for row in prompt.exemplars], "prompt": prompt.text}
        print(json.dumps(record, ensure_ascii=False))
