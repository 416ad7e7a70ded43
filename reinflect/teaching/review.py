"""Write a review sheet: the rows most worth a speaker's time, each with the learner's suggestions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reinflect.corpus.example import Query
from reinflect.corpus.io.cells import format_cells, format_of
from reinflect.corpus.io.header import ALTERNATIVES, INSTRUCTION, NOTES, SUGGESTED, TRANSLATION, in_spanish
from reinflect.corpus.io.table import (
    CHANGE,
    CONFIDENCE,
    ID,
    PREDICTED,
    SOURCE,
    TARGET,
    Table,
    TableLike,
    Tables,
    read_examples,
    read_table,
    read_tables,
)
from reinflect.corpus.io.workbook import Sheet, format_workbook
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.tags import TagNames
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, path_list, refuse_to_overwrite, write_atomically
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.tables import grammar_files
from reinflect.systems.offline import learner
from reinflect.teaching.choice import choose
from reinflect.teaching.wording import wording

PER_SOURCE = 2
COLUMNS = (
    ID,
    SOURCE,
    TRANSLATION,
    INSTRUCTION,
    TARGET,
    PREDICTED,
    *ALTERNATIVES,
    CONFIDENCE,
    NOTES,
    CHANGE,
    SUGGESTED,
)
"""What the speaker needs comes first, so that it fits on one screen."""


def ask(
    train: Tables,
    queries: TableLike,
    output: PathLike | None = None,
    *,
    per_source: int = PER_SOURCE,
    instructions: str = "en",
    tag_names: Paths = (),
    grammar: Paths = (),
    seed: int = 0,
    overwrite: bool = False,
) -> Table:
    """A review sheet of the queries that are most worth a speaker's time.

    It leaves out what `train` answers or declines. If that is every row, nothing is written.
    """
    if per_source < 1:
        raise InputError("--per-source must be at least 1")
    known, table = read_tables(train), read_table(queries)
    if output:
        format_of(output)
        refuse_to_overwrite(
            output,
            [*(each.name for each in known), table.name, *path_list(tag_names), *grammar_files(grammar)],
            overwrite,
        )
    names = TagNames.read(instructions, path_list(tag_names))
    training = TrainingSet(read_examples(known), read_grammar(grammar))
    adapted = training.adapt_all(table.queries(), table.name)
    settled = {row.query for row in training.examples} | set(map(training.adapt, _declined(known)))
    first_indices = {query: index for index, query in reversed(list(enumerate(adapted)))}
    open_queries = [query for query in dict.fromkeys(adapted) if query not in settled]
    predictions = (
        learner(training.examples, seed, training.grammar).predict_all(open_queries) if open_queries else []
    )
    chosen = dict(choose_by_source(open_queries, predictions, per_source))

    rows = table.with_columns({ID: table.ids()}).take([first_indices[query] for query in chosen])
    sheet = make_sheet(rows, list(chosen), list(map(training.written, chosen.values())), names)
    if output and chosen:
        write_atomically(output, sheet_content(sheet, output, instructions), overwrite)
    return sheet


def _declined(tables: Sequence[Table]) -> Iterator[Query]:
    for table in tables:
        yield from (query for query, no in zip(table.queries(), table.declined(), strict=True) if no)


def choose_by_source(
    queries: Sequence[Query], predictions: Sequence[Prediction], count: int
) -> Iterator[tuple[Query, Prediction]]:
    """Source by source, and within one in the input's order."""
    indices: dict[str, list[int]] = defaultdict(list)
    for index, query in enumerate(queries):
        indices[query.source].append(index)
    for group in indices.values():
        own, predicted = [queries[n] for n in group], [predictions[n] for n in group]
        for n in sorted(choose(own, predicted, count)):
            yield own[n], predicted[n]


def make_sheet(
    rows: Table, queries: Sequence[Query], predictions: Sequence[Prediction], names: TagNames
) -> Table:
    cells = {
        # In training's spelling: a second spelling among the training rows would become a tag of its own.
        CHANGE: [
            cell if query.change == written.change else str(query.change)
            for cell, written, query in zip(rows.column(CHANGE), rows.queries(), queries, strict=True)
        ],
        INSTRUCTION: [names.describe(query.change) for query in queries],
        SUGGESTED: [prediction.text for prediction in predictions],
        TARGET: [""] * len(queries),
        NOTES: rows.column(NOTES) if NOTES in rows.columns else [""] * len(queries),
    }
    for rank, column in enumerate(ALTERNATIVES):
        cells[column] = [p.alternatives[rank][0] if rank < len(p.alternatives) else "" for p in predictions]
    rows = rows.with_predictions(predictions).with_columns(cells)
    order = sorted(
        range(len(rows.columns)),
        key=lambda n: COLUMNS.index(rows.columns[n]) if rows.columns[n] in COLUMNS else len(COLUMNS),
    )
    ordered = tuple(tuple(row[n] for n in order) for row in rows.rows)
    return Table(rows.name, tuple(rows.columns[n] for n in order), ordered, rows.lines)


def sheet_content(sheet: Table, output: PathLike, language: str) -> bytes:
    headings = in_spanish(sheet.columns) if language == "es" else sheet.columns
    if format_of(output) != "xlsx":
        return format_cells(headings, sheet.rows, str(output))
    words = wording(language)
    review = Sheet(
        words["review"], headings, sheet.rows, headings[sheet.columns.index(TARGET)], words["review_hint"]
    )
    guide = Sheet(
        words["help"], [words["help_heading"]], [[line] for line in words["review_help"].split("\n")]
    )
    return format_workbook([review, guide])
