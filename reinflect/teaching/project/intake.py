"""Bring files, typed sentences and mended rows into a project."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from reinflect.checks.oddities import doubtful_answers, numbered
from reinflect.corpus.example import Change, Query
from reinflect.corpus.folders import SAMPLE
from reinflect.corpus.io.header import COLUMN_NAMES, TRANSLATION
from reinflect.corpus.io.importers.importing import GRID, import_examples
from reinflect.corpus.io.importers.sentences import read_sentences
from reinflect.corpus.io.table import CHANGE, SOURCE, TARGET, Table, read_table
from reinflect.corpus.limits import limit_rows, limit_sentence
from reinflect.corpus.saved import Grammar, is_saved
from reinflect.corpus.spelling import as_typed, normalize
from reinflect.corpus.tags import LANGUAGES, TagNames
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import safe_name
from reinflect.grammar.tables import LEXICON, read_tables
from reinflect.teaching.project.grammars import kinds_in, set_grammar
from reinflect.teaching.project.logged import warnings_of
from reinflect.teaching.project.reviewing import give_answer
from reinflect.teaching.project.store import Project, Question, built_in_names
from reinflect.teaching.queries import PER_SOURCE, AttestedChanges

SPEAKER = "Speaker"
"""The column that says who gave each answer."""
MAX_NAME_CHARACTERS = 50
"""Of a file; at four bytes each, any system takes so many."""
OR_A_LEXICON = "It was taken as examples. If it is a lexicon, remove it and drop it on “Grammar”."


@dataclass(frozen=True)
class Dropped:
    """A file that has been read: rows with changes, sentences without, names for tags, or a grammar."""

    name: str
    table: Table | None = None
    understood: Sequence[str] = ()
    names: dict[str, dict[str, str]] = field(default_factory=dict)
    grammar: Grammar = field(default_factory=dict)

    @property
    def has_changes(self) -> bool:
        """Or should have, since it has targets."""
        rows = self.table.records() if self.table else ()
        return any(row.get(CHANGE) or row.get(TARGET) for row in rows)


def read_dropped(name: str, data: bytes, as_grammar: bool = False) -> Dropped:
    """Any file that a command reads. Its content decides what it is, but a lexicon looks just like a grid."""
    with TemporaryDirectory() as folder:
        path = Path(folder, safe_name(name)[-MAX_NAME_CHARACTERS:])  # The importers read from the disk.
        path.write_bytes(data)
        try:
            if is_saved(data):
                dropped = Dropped(name, read_table(path), grammar=read_tables(path))
            elif as_grammar or (kinds := kinds_in(path)) - {LEXICON}:
                dropped = Dropped(name, grammar=read_tables(path))
            else:
                dropped = _table(name, path) or _tag_names(name, path) or _imported(name, path, bool(kinds))
        except InputError as error:
            cause = error.with_flags.replace("give them to --train", "drop them on “Drop files here”")
            raise InputError(cause.replace(str(path), path.name).replace(path.name, name, 1)) from None
    grammar = {title.replace(path.name, name, 1): cells for title, cells in dropped.grammar.items()}
    return replace(dropped, table=dropped.table and replace(dropped.table, name=name), grammar=grammar)


def _table(name: str, path: Path) -> Dropped | None:
    with suppress(InputError):
        table = read_table(path, or_sentences=True)
        columns = set(table.columns)
        if len(columns & {SOURCE, CHANGE, TARGET}) > 1 or {SOURCE} < columns <= set(COLUMN_NAMES):
            return Dropped(name, table)
    return None


def _tag_names(name: str, path: Path) -> Dropped | None:
    names = {}
    for language in LANGUAGES:
        with suppress(InputError):
            given = TagNames.read(language, [path]).names.items()
            names[language] = dict(given - built_in_names(language).names.items())
    return Dropped(name, names=names) if names else None


def _imported(name: str, path: Path, could_be_lexicon: bool) -> Dropped:
    try:
        dropped = _imported_or_sentences(name, path)
    except InputError as error:
        if could_be_lexicon:
            raise InputError(f"If this is a lexicon, drop it on “Grammar”. {error}") from None
        raise
    is_either = could_be_lexicon and any(line.startswith(GRID) for line in dropped.understood)
    return replace(dropped, understood=[*dropped.understood, OR_A_LEXICON]) if is_either else dropped


def _imported_or_sentences(name: str, path: Path) -> Dropped:
    try:
        with warnings_of("reinflect.corpus.io.importers") as warnings:
            imported = import_examples(path)
    except InputError as error:
        is_other_kind = any(words in str(error) for words in ("is a table of", "is not a conjugation grid"))
        try:
            table = read_sentences(path)
        except InputError as table_error:
            raise (table_error if is_other_kind else error) from None
        if path.suffix.lower() == ".csv" and all({",", ";"} & set(text) for text in table.column(SOURCE)):
            raise  # A grid with a fault must not pass for a list of sentences.
        return Dropped(name, table)
    lines = [*imported.understood, *warnings]
    return Dropped(name, imported.table, [line.removeprefix(f"{path}: ") for line in lines])


def sample() -> list[Dropped]:
    return [Dropped(name, read_table(SAMPLE / name)) for name in ("spanish-train.tsv", "spanish-test.tsv")]


def add_files(project: Project, files: Sequence[Dropped], speaker: str = "") -> None:
    """Lists of sentences go last, since their changes come from the examples."""
    by_name = sorted(files, key=lambda file: file.name)  # As `--grammar` reads a folder.
    if tables := {name: cells for file in by_name for name, cells in file.grammar.items()}:
        set_grammar(project, project.grammar | tables)
    others = (file for file in files if file.table or not file.grammar)
    for file in sorted(others, key=lambda file: not file.has_changes):
        if not (table := file.table):
            project.add_file(file.name, [f"Names for {len(set().union(*file.names.values()))} tags"])
            for language, names in file.names.items():
                for tag, name in names.items():
                    project.name_tag(language, tag, name)
        elif file.has_changes:
            _add_rows(project, file, table, normalize(speaker) or file.name)
        else:
            translations = (row.get(TRANSLATION, "") for row in table.records())
            sentences = list(zip(table.filled(SOURCE), translations, strict=True))
            id = project.add_file(file.name, [f"Sentences: {len(sentences)}"])
            add_sentences(project, sentences, file=id)


def _add_rows(project: Project, file: Dropped, table: Table, speaker: str) -> None:
    """One speaker's several answers to a row are all right. An answer that has come before is passed over."""
    rows, waiting = numbered(table), []
    given: dict[tuple[Question, str], list[str]] = defaultdict(list)
    for (_, row), cells, declined in zip(rows, table.records(), table.declined(), strict=True):
        question = project.question(row.query)
        project.translate(question.query.source, normalize(cells.get(TRANSLATION, "")))
        if row.target or declined:
            targets = [] if declined else [as_typed(row.target, row.typed_target).strip()]
            given[question, normalize(cells.get(SPEAKER, "")) or speaker] += targets
        else:
            waiting.append(question)
    sentence_count = len({row.source for _, row in rows})
    counts = (
        f"Answered rows: {len(rows) - len(waiting)}. Questions: {len(waiting)}. Sentences: {sentence_count}"
    )
    doubts = [odd.message(file.name) for odd in doubtful_answers(table, rows)]
    id = project.add_file(
        file.name, [*file.understood, counts, f"Columns: {', '.join(table.columns)}", *doubts]
    )
    known = {(old.question, old.speaker, old.targets) for old in project.answers.values() if not old.undone}
    for (question, who), targets in given.items():
        if (question.id, who, distinct := tuple(dict.fromkeys(targets))) not in known:
            project.add_answer(question, distinct, who, file=id)
    for question in waiting:
        project.set_asked(question, True, id)


def typed_sentences(text: str) -> list[tuple[str, str]]:
    """One a line. A translation follows a tab, as when two columns are pasted, or ` = `."""
    parts = (line.replace(" = ", "\t", 1).partition("\t") for line in text.splitlines())
    return [(source, translation) for source, _, translation in parts if normalize(source)]


def add_sentences(
    project: Project, sentences: Sequence[tuple[str, str]], change: str = "", file: int | None = None
) -> None:
    """Each is asked with `change`, or else with the changes that the examples ask of sentences like it."""
    if not normalize(change):
        project.settle()
        if not (examples := project.examples(project.standing.values())):
            raise InputError("New sentences take their changes from the examples. Add some examples first.")
        attested = AttestedChanges(TrainingSet(examples))
        limit_rows(len(sentences) * min(PER_SOURCE, attested.count), "questions")
    for source, translation in sentences:
        changes = [change] if normalize(change) else attested.likeliest(normalize(source), PER_SOURCE)
        for each in changes:
            question = project.question(_typed_query(source, str(each)))
            project.set_asked(question, True, file)
        project.translate(question.query.source, normalize(translation))


def save_row(
    project: Project,
    source: str,
    change: str,
    targets: Sequence[str],
    speaker: str,
    replaces: Sequence[int] = (),
    old: Question | None = None,
) -> None:
    """Add a row, or put it in place of `old`. One without a target is asked."""
    question = project.question(_typed_query(source, change))
    if (targets := list(filter(normalize, targets))) or replaces:
        give_answer(project, question, targets or [""], speaker, replaces)
    else:
        project.set_asked(question, True)
    if old and old is not question:
        project.set_asked(old, False)
        if question.query.source not in project.translations:
            project.translate(question.query.source, project.translations.get(old.query.source, ""))


def _typed_query(source: str, change: str) -> Query:
    query = Query(
        normalize(limit_sentence(source)),
        Change.parse(normalize(limit_sentence(change))),
        typed_source=source,
    )
    if not query.source or not query.change:
        raise InputError("A row needs a sentence and a change.")
    return query
