"""Make queries for sentences that have no tags."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence

lazy from rapidfuzz import fuzz, process

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.io.cells import format_of
from reinflect.corpus.io.header import TRANSLATION
from reinflect.corpus.io.importers.sentences import read_sentences
from reinflect.corpus.io.table import (
    CHANGE,
    OFFICIAL_COLUMNS,
    SOURCE,
    Table,
    TableLike,
    Tables,
    read_examples,
    read_tables,
)
from reinflect.corpus.limits import limit_rows
from reinflect.corpus.spelling import normalize
from reinflect.corpus.training import TrainingSet
from reinflect.corpus.words import word_set
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, refuse_to_overwrite
from reinflect.grammar.tables import grammar_files
from reinflect.systems import trained
from reinflect.systems.settings import Settings
from reinflect.teaching.cells import Cells, change_to

PER_SOURCE = 10
SHARPNESS = 4
"""A training sentence's say is its similarity to the new one, raised to this power."""

log = logging.getLogger(__name__)


def make_queries(
    train: Tables,
    sentences: TableLike,
    output: PathLike | None = None,
    *,
    changes: str | Change | Sequence[str | Change] = (),
    per_source: int = PER_SOURCE,
    all_cells: bool = False,
    grammar: Paths = (),
    seed: int = 0,
    overwrite: bool = False,
) -> Table:
    """Pair each sentence with the named `changes`, `all_cells` of its paradigm, or `per_source` changes.

    For `all_cells`, the learner works out each sentence's own cell, with this `grammar` and `seed`.
    """
    if per_source < 1:
        raise InputError("--per-source must be at least 1")
    named = list(
        dict.fromkeys(map(Change.parse, [changes] if isinstance(changes, str | Change) else changes))
    )
    if not all(named):
        raise InputError("one of the changes is empty")
    if named and all_cells:
        raise InputError("give either --changes or --all-cells")
    known, listed = read_tables(train), read_sentences(sentences)
    if output:
        format_of(output)
        refuse_to_overwrite(
            output, [*(table.name for table in (*known, listed)), *grammar_files(grammar)], overwrite
        )
    if CHANGE in listed.columns and any(map(normalize, listed.column(CHANGE))):
        log.warning("%s: its %s column is not used", listed.name, CHANGE)
    training = TrainingSet(read_examples(known))
    translations: dict[str, str] = {}
    for source, row in zip(
        map(training.spelling.apply, listed.filled(SOURCE)), listed.records(), strict=True
    ):
        translations[source] = translations.get(source) or normalize(row.get(TRANSLATION, ""))
    sources = list(translations)
    attested, name = AttestedChanges(training), f"queries for {listed.name}"
    if all_cells:
        cells = Cells(training.examples)
        limit_rows(
            len(sources) * (len(cells.around({c: tags[0] for c, tags in cells.tags.items()})) - 1), name
        )
        chosen = [
            [change for cell in cells.around(own) if (change := change_to(cell, own))]
            for own in cells.of_sources(
                sources, trained.train(known, settings=Settings(seed=seed), grammar=grammar)
            )
        ]
    else:
        limit_rows(len(sources) * (len(named) or min(per_source, attested.count)), name)
        chosen = [named or attested.likeliest(source, per_source) for source in sources]
        if not named and per_source < attested.count:
            log.info("Each sentence gets %d of training's changes; --all-cells gives every cell", per_source)
    training.adapt_all([Query(source, change) for source in sources for change in named], listed.name)
    rows = tuple(
        (f"s{number}-{index}", source, str(change), "")
        for number, (source, own) in enumerate(zip(sources, chosen, strict=True), 1)
        for index, change in enumerate(own, 1)
    )
    table = Table(str(output or listed.name), OFFICIAL_COLUMNS, rows, tuple(range(2, len(rows) + 2)))
    if any(translations.values()):
        table = table.with_columns({TRANSLATION: [translations[source] for source in table.column(SOURCE)]})
    if output:
        table.write(output, overwrite)
    return table


class AttestedChanges:
    """Ranks training's changes for a new sentence by how often they were asked of sentences like it.

    A change comes last if the sentence seems to have one of its values already: `TYPE:NEG` brings in `no` and
    is never asked of a sentence that has it, so it does not suit `Yo no bailo`.
    """

    def __init__(self, training: TrainingSet) -> None:
        self._asked: dict[str, list[Change]] = defaultdict(list)
        for row in training.examples:
            self._asked[row.source].append(row.change)
        self._markers = _markers(training.examples)
        self.count = len({row.change for row in training.examples})

    def likeliest(self, source: str, count: int) -> list[Change]:
        support: dict[Change, float] = defaultdict(float)
        for other, similarity, _ in process.extract(source, list(self._asked), scorer=fuzz.ratio, limit=None):
            for change in self._asked[other]:
                support[change] += ((similarity + 1) / 101) ** SHARPNESS
        words = _words(source)
        held = {tag for tag, markers in self._markers.items() if markers & words}
        return sorted(support, key=lambda change: (bool(held & change.features), -support[change]))[:count]


def _markers(examples: Sequence[Example]) -> dict[str, set[str]]:
    """For each tag, the words that most of its targets have and none of its sources."""
    rows: dict[str, list[Example]] = defaultdict(list)
    for row in examples:
        for tag in row.change:
            rows[tag].append(row)
    markers = {}
    for tag, own in rows.items():
        before = {word for row in own for word in _words(row.source)}
        after = Counter(word for row in own for word in _words(row.target) - before)
        markers[tag] = {word for word, count in after.items() if count > max(1, len(own) / 2)}
    return markers


def _words(sentence: str) -> set[str]:
    """A question mark counts as a word."""
    return word_set(sentence) | ({"?"} & set(sentence))
