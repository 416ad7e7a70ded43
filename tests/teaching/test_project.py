"""A project's file, what comes into it, and the learner that follows it."""

import random
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import SAMPLE, InputError, Prediction
from reinflect.checks.oddities import Oddity
from reinflect.teaching.project import intake, learning, outputs
from reinflect.teaching.project import suggester as suggesting
from reinflect.teaching.project.reviewing import changed_letters, give_answer, next_question
from reinflect.teaching.project.store import Project
from tests.conftest import CASES

ROWS = "Source\tChange\tTarget\nna palo\tNEG\tma na palo\nna kelo\tNEG\t\nna kelo\tPST\t\nna suno\tNEG\t\n"


def drop(project, name, content):
    with project.transaction():
        data = content.encode() if isinstance(content, str) else content
        intake.add_files(project, [intake.read_dropped(name, data)])


def answer(project, id, *targets, speaker="A", replaces=()):
    with project.transaction():
        give_answer(project, project.questions[id], targets, speaker, replaces)
    return max(project.answers)


def undo(project, id, undone=True):
    with project.transaction():
        project.set_undone(id, undone)


@pytest.fixture
def project():
    with closing(Project(Path("p.reinflect"))) as project:
        drop(project, "rows.tsv", ROWS)
        yield project


def test_the_file_holds_what_memory_holds_after_any_changes(project):
    rng = random.Random(0)
    for step in range(80):
        question = rng.choice(list(project.questions.values()))
        if rng.random() < 0.6:
            replaces = [old.id for old in question.answers if rng.random() < 0.5]
            answer(project, question.id, *[f"ë̀ {step}"] * rng.randrange(2), replaces=replaces)
        else:
            undo(project, rng.choice(list(project.answers)), rng.random() < 0.7)
        with closing(Project(project.path)) as again:
            assert (again.answers, again.standing) == (project.answers, project.standing)


def test_undoing_a_correction_brings_back_only_what_it_corrected(project):
    first = answer(project, 2, "one")
    second = answer(project, 2, "two", replaces=[first])
    third = answer(project, 2, "three", replaces=[second])
    undo(project, second)
    assert project.questions[2].targets == ["three"]
    undo(project, third)
    assert project.questions[2].targets == ["one"]
    undo(project, first)
    assert project.questions[2].is_open


def test_a_project_of_format_1_opens_whole():
    with closing(sqlite3.connect("old.reinflect")) as database:
        database.executescript(Path(__file__).with_name("project_format_1.sql").read_text())
    with closing(Project(Path("old.reinflect"))) as project:
        done, waiting = project.rows
        assert done.targets == ["ma na palo", "mana palo"] and done.answers[0].speaker == "A"
        assert waiting.is_open and waiting.suggestion == Prediction("ma na kelo", 0.5, (("na kelo", 0.1),))
        assert project.translations == {"na kelo": "I sing"} and project.names("en").name("NEG") == "no"
        assert project.grammar == {"sounds.tsv": [["Rule"], ["n -> m / _ p"]]}


def test_another_file_or_a_later_format_is_refused_and_left_alone(project):
    Path("rows.tsv").write_text(ROWS)
    with closing(sqlite3.connect("other.db")) as other, closing(sqlite3.connect(project.path)) as later:
        other.execute("CREATE TABLE t (x)")
        later.execute("PRAGMA user_version = 2")
    for name, cause in [
        ("rows.tsv", "not a project"),
        ("other.db", "not a project"),
        (project.path, "later"),
    ]:
        before = Path(name).read_bytes()
        with pytest.raises(InputError, match=cause):
            Project(Path(name))
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("name", "content", "understood"),
    [
        ("price.txt", (CASES / "price.txt").read_bytes(), "Sentences: 4"),
        ("a.txt", "Sí, canto.\nNo, bailo.\nPues, como.\n", "Sentences: 3"),
        ("a.csv", "Oración;Traducción\nYo canto.;I sing.\nYo bailo.;I dance.\n", "Sentences: 2"),
        ("a.csv", "Verb,Present,Past\npalo,na palo,na paloke\n", "a conjugation grid, with 2 forms"),
        ("a.csv", "Etiqueta,Español\nNEG,no\n", "Names for 1 tags"),
        ("../a b.tsv", "timo\tNEG\tma timo\n", "Answered rows: 1. Questions: 0. Sentences: 1"),
    ],
)
def test_a_dropped_file_is_known_by_its_content(project, name, content, understood):
    drop(project, name, content)
    assert project.files[2][0] == name and project.files[2][1][0] == understood


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Source,Change,Target\na b,NEG,ma a b\nc d,NEG,ma c,d,e\n", "my file.csv, line 3: 5 cells"),
        ("Source,Change,Target\na b,NEG,ma a b\nc d,,ma c d\n", "my file.csv, line 3: Change is empty"),
        (f"Source,Change\n{'a' * 1001},NEG\n", "limit of 1,000 characters"),
        ((CASES / "remarks.tsv").read_bytes(), "my file.csv, line 2: Target is"),
        ("Verb,Present\npalo,na palo\n", "my file.csv: "),
        (b"%PDF-1.4", "my file.csv: this is not a table"),
        ("", "my file.csv: the file is empty"),
        ("Sentnce,Change,Target\na b,NEG,ma a b\n", "no Source column"),
        ("Source,Chnge,Target\na b,neg,ma a b\n", "no Change column"),
    ],
)
def test_a_faulty_file_is_named_and_changes_nothing(project, content, cause):
    with pytest.raises(InputError, match=cause):
        drop(project, "my file.csv", content)
    assert (len(project.files), len(project.questions)) == (1, 4)


def test_the_importers_warnings_are_shown_with_the_file(project):
    drop(project, "a.csv", "Verb,Present,Past\npalo,na palo,na paloke\n")
    assert any(line.startswith("this may be too little") for line in project.files[2][1])


def test_a_file_dropped_twice_adds_nothing_and_can_be_removed(project):
    drop(project, "rows.tsv", ROWS)
    assert (len(project.answers), len(project.open_questions())) == (1, 3)
    answer(project, 2, "ma na kelo")
    with project.transaction():
        project.remove_file(1)
    assert [row.targets for row in project.rows] == [["ma na kelo"]]


def test_a_mended_row_loses_its_finding_and_its_tag_is_not_asked_again(project):
    drop(project, "more.tsv", "Source\tChange\tTarget\na\tTYPE:NEG\tma a\nb\tTPYE:NEG\tma b\n")
    [(id, [remark])] = outputs.findings(project).items()
    assert "typo of TYPE:NEG" in remark
    old = project.questions[id]
    with project.transaction():
        intake.save_row(project, "b", "type:neg", ["ma b"], "A", [old.answers[0].id], old)
        intake.add_sentences(project, intake.typed_sentences("c = see\n\n"))
    assert not outputs.findings(project) and old not in project.rows
    assert {str(row.query.change) for row in project.sentences["c"]} == {"NEG", "TYPE:NEG"}
    assert project.translations["c"] == "see"


def test_the_exported_table_makes_the_same_project(project):
    answer(project, 2, "=ma kelo", "'ma kelo", speaker="B")
    answer(project, 3)
    for name in ("all.xlsx", "all.csv", "all.tsv"):
        with closing(Project(Path(f"{name}.reinflect"))) as copy:
            drop(copy, name, outputs.rows_table(project, project.rows).content(name))
            assert [(r.query, r.is_open, [(a.targets, a.speaker) for a in r.answers]) for r in copy.rows] == [
                (r.query, r.is_open, [(a.targets, a.speaker) for a in r.answers]) for r in project.rows
            ]


def test_a_lesson_has_guesses_only_if_asked_and_never_a_disputed_row(project):
    def targets(**choices):
        usual = {"sources": (), "tags": (), "unchecked": False, "count": None, "shuffle": False, "seed": 0}
        lesson = outputs.make_lesson(
            project, title="t", language="en", kinds=["transform"], **usual | choices
        )
        return [item.targets for item in lesson.exercises]

    project.store_suggestions({id: Prediction("a guess", 0.9) for id in (2, 4)})
    disputed = [answer(project, 2, "ma kelo"), answer(project, 2, "mo kelo", speaker="B")]
    answer(project, 3, "na keloke")
    assert targets() == [("ma na palo",), ("na keloke",)]
    assert targets(unchecked=True, tags=["NEG"]) == [("ma na palo",), ("a guess",)]
    answer(project, 2, "ma kelo", "mo kelo", replaces=disputed)
    assert targets(sources=["na kelo"], tags=["NEG"]) == [("ma kelo", "mo kelo")]


def test_the_doubtful_sentence_goes_first_unless_stale_or_skipped(project):
    project.store_suggestions({2: Prediction("a", 0.99), 3: Prediction("b", 0.98), 4: Prediction("c", 0.3)})
    waiting = project.open_questions()
    assert next_question(waiting, (), Counter()).id == 4
    assert next_question(waiting, {4}, Counter()).id == next_question(waiting, (), Counter([4])).id == 3


def test_changed_letters_keep_their_marks():
    assert changed_letters("Yo canto.", "Yo canté.") == [("Yo cant", False), ("é", True), (".", False)]
    assert changed_letters("Pûs kapë", "pûs kapë̀") == [("pûs kap", False), ("ë̀", True)]


@given(st.text(), st.text())
def test_changed_letters_spell_the_target(source, target):
    assert "".join(piece for piece, _ in changed_letters(source, target)) == target


class Recorder:
    """Stands in for the learner, whose suggestion is the number of answers that it was given since."""

    def __init__(self):
        self.trainings, self.batches, self.asked, self.since = [], [], [], []

    def __call__(self, examples, seed, grammar):
        self.grammar = grammar
        self.trainings.append([row.target for row in examples])
        return self

    def with_answers(self, examples):
        self.since = examples
        return self

    def predict_all(self, queries):
        self.batches.append(queries)
        self.asked += [query.source for query in queries]
        return [Prediction(str(len(self.since)), 0.5) for _ in queries]


@pytest.fixture
def recorder(monkeypatch):
    """The workers' functions run in this process, where they find it."""

    def worker(function):
        return SimpleNamespace(call=lambda _, *arguments: function(*arguments))

    monkeypatch.setattr(suggesting, "Worker", worker)
    monkeypatch.setattr(learning, "learner", recorder := Recorder())
    return recorder


def test_a_new_answers_siblings_go_together_before_all_else_and_the_shown_one_first(project, recorder):
    drop(project, "more.tsv", "Source\tChange\n" + "".join(f"{s}\tT{n}\n" for s in "ab" for n in range(9)))
    a, b = ([row.id for row in project.sentences[source]] for source in "ab")
    with project.lock:  # No prediction starts meanwhile.
        suggester = suggesting.Suggester(project)
        answer(project, b[0], "b b")
        suggester.notice()
        suggester.hurry([b[-1], a[-1]])
    with closing(suggester):
        suggester.wait()
    siblings, others, *_ = ([project.question(query).id for query in batch] for batch in recorder.batches[1:])
    assert siblings == [b[-1], *b[1:-1]] and others == [a[-1], 2, 3, 4]


def test_after_a_training_the_last_answers_siblings_go_first_and_together(project, recorder):
    drop(project, "more.tsv", "Source\tChange\n" + "".join(f"b\tT{n}\n" for n in range(12)))
    ids = [row.id for row in project.sentences["b"]]
    with closing(suggesting.Suggester(project)) as suggester:
        suggester.wait()
        for id in ids[:5]:
            answer(project, id, "b b")
        suggester.notice()
        suggester.wait()
    assert len(recorder.trainings) == 2
    assert {len(batch) for batch in recorder.batches[::-1][: recorder.batches[::-1].index([])]} == {7, 3}


def test_an_answer_renews_its_own_sentence_and_training_waits_for_more(project, recorder):
    def follow():
        recorder.asked.clear()
        suggester.notice()
        suggester.wait()

    with closing(suggesting.Suggester(project)) as suggester:
        suggester.wait()
        first = answer(project, 2, "ma na kelo")
        follow()
        assert recorder.asked == ["na kelo"] and project.questions[3].suggestion.text == "1"
        undo(project, first)
        follow()
        assert project.questions[3].suggestion.text == "0" and len(recorder.trainings) == 1
        ids = [answer(project, 2, f"form {n}") for n in range(suggesting.MIN_NEW_ANSWERS)]
        follow()
        assert len(recorder.trainings[1]) == 6 and "na suno" in recorder.asked
        undo(project, ids[0])
        answer(project, 3, "na keloke")
        follow()
        assert len(recorder.trainings[2]) == 5 and "form 0" not in recorder.trainings[2]
    with closing(Project(project.path)) as again, closing(suggesting.Suggester(again)) as suggester:
        suggester.wait()
    assert recorder.trainings[3] == recorder.trainings[2]


def test_a_change_to_the_grammar_renews_every_suggestion(project, recorder):
    with closing(suggesting.Suggester(project)) as suggester:
        for rule in ("a -> e", "a -> i"):
            suggester.wait()
            recorder.asked.clear()
            drop(project, "sounds.tsv", f"Rule\n{rule}\n")
            suggester.notice()
            suggester.wait()
            assert recorder.grammar == {"sounds.tsv": [["Rule"], [rule]]} and len(recorder.asked) == 3


def test_the_learners_doubts_stand_beside_their_rows(project, recorder, monkeypatch):
    monkeypatch.setattr(learning, "suspects", lambda rows, _: [Oddity("suspect", (rows[0][0],), "odd")])
    with closing(suggesting.Suggester(project)) as suggester:
        suggester.look_for_slips()
        suggester.wait()
    assert outputs.findings(project, suggester.suspects) == {1: ["odd"]}


def test_a_learner_that_fails_is_reported_and_answers_go_on(project, recorder, monkeypatch):
    monkeypatch.setattr(learning, "learner", lambda *_: 1 / 0)
    with closing(suggesting.Suggester(project)) as suggester:
        suggester.wait()
        assert suggester.failure == "division by zero"
        answer(project, 2, "ma na kelo")
    assert project.questions[2].targets == ["ma na kelo"]


@pytest.mark.heavy
def test_the_real_learner_carries_an_irregular_stem_to_the_siblings():
    with closing(Project(Path("p.reinflect"))) as project:
        drop(project, "train.tsv", (SAMPLE / "spanish-train.tsv").read_bytes())
        with project.transaction():
            for change in ("TENSE:FUT_SIM", "TENSE:FUT_SIM, TYPE:NEG"):
                intake.add_sentences(project, [("Ella tiene maíz.", "")], change)
        future, negative = project.open_questions()
        with closing(suggesting.Suggester(project)) as suggester:
            suggester.wait()
            before = negative.suggestion
            answer(project, future.id, "Ella tendrá maíz.")
            suggester.notice()
            suggester.wait()
        assert negative.suggestion.text == "Ella no tendrá maíz." and negative.suggestion != before
