"""Make a project into the tables that the commands read, a review sheet, a lesson, and `check`'s findings."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from reinflect.checks import oddities
from reinflect.checks.swaps import swapped_words
from reinflect.corpus.io.answers import DECLINED
from reinflect.corpus.io.header import NOTES, TRANSLATION
from reinflect.corpus.io.table import OFFICIAL_COLUMNS, Table
from reinflect.corpus.tags import LANGUAGES
from reinflect.errors import InputError
from reinflect.teaching.exercise import Lesson, gather, identity
from reinflect.teaching.export import draw, printable
from reinflect.teaching.project.intake import SPEAKER
from reinflect.teaching.project.reviewing import NO_SUGGESTION, suggestions
from reinflect.teaching.project.store import Project, Question
from reinflect.teaching.review import choose_by_source, make_sheet, sheet_content


def _table(project: Project, questions: Sequence[Question]) -> Table:
    """A row for each target of each answer, and for each open question. A row's line is its question's ID."""

    def cells(question: Question) -> Iterator[tuple[str, ...]]:
        query, note = question.query, "speakers disagree" if question.is_disputed else ""
        given = [(t, one.speaker, one.time) for one in question.answers for t in one.targets or [DECLINED]]
        for index, (target, speaker, time) in enumerate(given or [("", "", "")]):
            id = f"{question.id}-{index + 1}" if index else str(question.id)
            translation = project.translations.get(query.source, "")
            yield id, query.typed_source, str(query.change), target, translation, speaker, time, note

    rows = [(question.id, row) for question in questions for row in cells(question)]
    columns = (*OFFICIAL_COLUMNS, TRANSLATION, SPEAKER, "Time", NOTES)
    return Table(project.path.stem, columns, tuple(row for _, row in rows), tuple(id for id, _ in rows))


def rows_table(project: Project, questions: Sequence[Question]) -> Table:
    """For `--train` and for `--input`. Only open questions have a prediction."""
    table = _table(project, questions)
    own = (project.questions[id] for id in table.lines)
    return table.with_predictions([(row.suggestion if row.is_open else None) or NO_SUGGESTION for row in own])


def names_table(project: Project) -> Table:
    """For `--tag-names`."""
    own = project.own_names
    rows = tuple((tag, *(own[language].get(tag, "") for language in LANGUAGES)) for tag in tags_of(project))
    return Table("tags", ("Tag", *LANGUAGES.values()), rows, tuple(range(len(rows))))


def tags_of(project: Project) -> list[str]:
    return sorted(
        {tag for row in project.rows for tag in row.query.change}.union(*project.own_names.values())
    )


def review_sheet(project: Project, per_source: int, language: str) -> bytes:
    """The workbook that `ask` writes."""
    waiting = {question.query: question for question in project.open_questions()}
    chosen = dict(choose_by_source(list(waiting), suggestions(list(waiting.values())), per_source))
    if not chosen:
        raise InputError("There are no open questions.")
    table = _table(project, [waiting[query] for query in chosen])
    kept = len(OFFICIAL_COLUMNS) + 1
    table = Table(table.name, table.columns[:kept], tuple(row[:kept] for row in table.rows), table.lines)
    sheet = make_sheet(table, list(chosen), list(chosen.values()), project.names(language))
    return sheet_content(sheet, "review.xlsx", language)


def make_lesson(
    project: Project,
    *,
    title: str,
    language: str,
    sources: Collection[str],
    tags: Collection[str],
    kinds: Sequence[str],
    count: int | None,
    shuffle: bool,
    unchecked: bool,
    seed: int,
) -> Lesson:
    """No `sources`, or no `tags`, means all. A row on which speakers disagree is left out."""
    answered = [row for row in project.rows if row.targets and not row.is_disputed]
    rows = answered + [row for row in project.open_questions() if unchecked and row.suggestion]
    chosen = {
        identity(row.query)
        for row in rows
        if (not sources or row.query.source in sources)
        and (not tags or row.query.change.features.intersection(tags))
    }
    if not chosen or not kinds:
        raise InputError("No checked row fits these choices.")
    # All rows have a say in the spelling and the alphabet.
    exercises, alphabet = gather([rows_table(project, rows)], project.names(language), unchecked)
    if not (exercises := [exercise for exercise in exercises if exercise.id in chosen]):
        raise InputError("every answer is the same as its source, so there is nothing to practise")
    return Lesson(printable(title), language, draw(exercises, kinds, count, shuffle, seed), alphabet)


def findings(project: Project, suspects: Sequence[oddities.Oddity] = ()) -> dict[int, list[str]]:
    """By question. A row that someone has answered or saved here has been looked at, and gets none."""
    table = rows_table(project, project.rows)
    rows = oddities.numbered(table)
    found = defaultdict(list)
    for odd in [
        *oddities.lost_letters(rows),
        *oddities.tags_as_sources(table, rows),
        *oddities.conflicts(rows),
        *oddities.tag_typos(rows),
        *oddities.mixed_apostrophes(rows),
        *swapped_words(rows),
        *suspects,
    ]:
        for id in set(odd.lines):
            if all(answer.file for answer in project.questions[id].answers):
                found[id].append(odd.remark)
    return dict(found)
