"""Fill every cell of one word's or sentence's paradigm."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.corpus.example import Change, Query
from reinflect.corpus.io.paradigm_sheet import NO_FORM
from reinflect.corpus.io.table import Table, Tables, read_tables
from reinflect.corpus.limits import limit_sentence
from reinflect.corpus.spelling import normalize
from reinflect.corpus.tags import TagNames
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, path_list, refuse_to_overwrite, write_atomically
from reinflect.grammar.tables import grammar_files
from reinflect.options import listed
from reinflect.systems import trained
from reinflect.systems.settings import Settings
from reinflect.teaching.cells import Cells, Features, by_category, change_to
from reinflect.teaching.formats.paradigm import render_page, render_sheet
from reinflect.teaching.grid import ATTESTED, CHECKED, GUESSED, Cell, Paradigm, lay_out_paradigm


def make_paradigm(
    train: Tables,
    source: str,
    output: PathLike | None = None,
    *,
    categories: Sequence[str] = (),
    source_tags: str | Change = "",
    instructions: str = "en",
    tag_names: Paths = (),
    settings: Settings | None = None,
    overwrite: bool = False,
) -> Paradigm:
    """Every form of `source`, as a grid. `output` is a page to print (`.html`) or a sheet to correct.

    `categories` are those to vary, the last across. `source_tags` corrects what the source is taken to be.
    """
    if not limit_sentence(normalize(source)):
        raise InputError("--source is empty")
    tables, names = read_tables(train), TagNames.read(instructions, path_list(tag_names))
    if output:
        if Path(output).suffix.lower() not in (".html", ".xlsx", ".csv", ".tsv"):
            raise InputError(f"{output}: end the name in .html to print, or in .xlsx, .csv or .tsv")
        others = [*path_list(tag_names), *grammar_files(settings.grammar if settings else ())]
        refuse_to_overwrite(output, [*(table.name for table in tables), *others], overwrite)
    system = trained.train(tables, settings=settings)
    query = system.training.adapt(Query(normalize(source), Change.parse(source_tags), typed_source=source))
    inventory, stated = Cells(system.training.examples), by_category(query.change)
    for category, tag in stated.items():
        if tag not in inventory.tags.get(category, ()):
            raise InputError(f"--source-tags: {tag} never occurs in training")
    [believed] = inventory.of_sources([query.source], system)
    own = believed | stated
    # The learner would go by its own belief, so where that is wrong every change names the category.
    agreed = {category: tag for category, tag in own.items() if believed[category] in ("", tag)}
    cells = inventory.around(own, list(Change.parse(listed(categories))))

    written = system.training.spelling.write(query.source)
    known = _known(tables, system.training, query.source, believed | agreed, agreed)
    known[change_to(own, agreed)] = Cell(Change(()), written)
    asked = [change for cell in cells if (change := change_to(cell, agreed)) not in known]
    guesses = system.predict_all([Query(query.source, change) for change in asked]) if asked else []
    known |= {c: Cell(c, p.text, GUESSED, p.confidence) for c, p in zip(asked, guesses, strict=True)}

    def fill(cell: Features) -> Cell:
        return known.get(change := change_to(cell, agreed), Cell(change))

    *_, last = cells[0]
    across = [tag for tag in ("", *inventory.tags[last]) if any(cell[last] == tag for cell in cells)]
    paradigm = lay_out_paradigm(written, own, cells, across, fill, names, instructions)
    if output:
        is_page = Path(output).suffix.lower() == ".html"
        content = (
            render_page(paradigm, instructions) if is_page else render_sheet(paradigm, output, instructions)
        )
        write_atomically(output, content, overwrite)
    return paradigm


def _known(
    tables: Sequence[Table], training: TrainingSet, source: str, start: Features, agreed: Features
) -> dict[Change, Cell]:
    """The source's answers, and theirs: in an imported table, a form may lead only to its verb's first."""
    answers = {training.adapt(a.example.query): a for table in tables for a in table.answers()}
    known: dict[Change, Cell] = {}
    reached = {source: start}
    for _ in range(2):
        starts, reached = reached, {}
        for query, answer in answers.items():
            if query.source in starts:
                cell = starts[query.source] | by_category(query.change)
                change, target = change_to(cell, agreed), training.spelling.apply(answer.example.target)
                text = training.spelling.write(target) or NO_FORM
                known.setdefault(change, Cell(change, text, CHECKED if answer.reviewed else ATTESTED))
                reached.setdefault(target, cell)
    return known
