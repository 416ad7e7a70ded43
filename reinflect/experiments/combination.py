"""Make one prediction file from several systems' files."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.corpus.example import Query
from reinflect.corpus.io.cells import format_of
from reinflect.corpus.io.table import (
    CONFIDENCE,
    PREDICTED,
    Table,
    Tables,
    read_examples,
    read_tables,
    table_list,
)
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, refuse_to_overwrite
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.tables import grammar_files
from reinflect.scoring.answers import NO, UNPARSED
from reinflect.systems.combining import Combiner
from reinflect.systems.trust import learn_trust


def combine(
    train: Tables,
    predictions: Tables,
    output: PathLike | None = None,
    *,
    grammar: Paths = (),
    seed: int = 0,
    overwrite: bool = False,
) -> Table:
    """The first table's rows and columns, with the best of the learner's and all the tables' answers."""
    known, tables = read_tables(train), _read(table_list(predictions))
    if output:
        format_of(output)
        refuse_to_overwrite(
            output, [*(table.name for table in known + tables), *grammar_files(grammar)], overwrite
        )
    first, training = tables[0], TrainingSet(read_examples(known), read_grammar(grammar))
    queries = training.adapt_all(first.queries(), first.name)
    combiner = Combiner(training, seed)
    answers = _answers(tables, queries, combiner, training)
    trust = learn_trust(training, seed, dict(zip(queries, answers, strict=True)))
    chosen = combiner.predict_all(queries, answers, trust)
    combined = first.with_predictions(list(map(training.written, chosen)))
    if UNPARSED in combined.columns:
        combined = combined.with_columns({UNPARSED: [NO] * len(queries)})
    if output:
        combined.write(output, overwrite)
    return combined


def _read(given: Sequence[Path | Table]) -> list[Table]:
    if not given:
        raise InputError("name at least one file of predictions")
    files = [each.resolve() for each in given if isinstance(each, Path)]
    if twice := next((file for file in files if files.count(file) > 1), None):
        raise InputError(f"{twice} is named twice, and would vote twice; name each file once")
    tables = read_tables(given)
    for table in tables:
        table.column(PREDICTED)
        table.require_rows_of(tables[0])
    return tables


def _answers(
    tables: Sequence[Table], queries: Sequence[Query], combiner: Combiner, training: TrainingSet
) -> list[list[str]]:
    """Each row's answers. The learner's own, known by their confidence, would be a vote for itself."""
    cells = [[(row[PREDICTED], row.get(CONFIDENCE)) for row in table.records()] for table in tables]
    own: list[tuple[str, str] | None] = [None] * len(queries)
    if any(confidence for column in cells for _, confidence in column):
        alone = tables[0].with_predictions(list(map(training.written, combiner.learner.predict_all(queries))))
        own = list(zip(alone.column(PREDICTED), alone.column(CONFIDENCE), strict=True))
    rows = zip(own, zip(*cells, strict=True), strict=True)
    return [["" if cell == echo else cell[0] for cell in row] for echo, row in rows]
