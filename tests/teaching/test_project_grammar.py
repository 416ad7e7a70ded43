"""A project's lexicons, affix tables and sound rules."""

from contextlib import closing
from pathlib import Path

import pytest

import reinflect
from reinflect import InputError
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.tables import KINDS, tables_of
from reinflect.teaching.project import intake
from reinflect.teaching.project.grammars import grammar_workbook, set_grammar
from reinflect.teaching.project.store import Project
from reinflect.teaching.project.suggester import Suggester
from tests.studio.running import ROOT

VERBS = "Gloss,Present,Past\nhave,tiene,tuvo\nsing,canta,cantó\n"
AFFIXES = "Slot,Form,Tags\nnegation,ma ,TYPE:NEG\nstem,,\ntense,s,TENSE:FUT\n"


@pytest.fixture
def project():
    with closing(Project(Path("p.reinflect"))) as project:
        yield project


def drop(project, files, as_grammar=False):
    contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    with project.transaction():
        intake.add_files(project, [intake.read_dropped(*file, as_grammar) for file in contents.items()])


def rows_of(grammar):
    return [(t.columns, [row for _, row in t.rows]) for kind in KINDS for t in tables_of(grammar, kind)]


@pytest.mark.parametrize("language", ["guarani", "nahuatl_omitlan"])
def test_a_dropped_folder_is_kept_and_exported_as_the_commands_read_it(project, language):
    folder = ROOT / "data" / "grammars" / language
    drop(project, {path.name: path.read_bytes() for path in sorted(folder.iterdir(), reverse=True)})
    with closing(Project(project.path)) as again:
        assert list(again.grammar.items()) == list(read_grammar(folder).items()) and not again.files
        assert again.grammar_understood == project.grammar_understood
    Path("g.xlsx").write_bytes(grammar_workbook(project.grammar))
    assert rows_of(read_grammar("g.xlsx")) == rows_of(project.grammar)


def test_each_kind_says_what_was_understood_and_an_export_comes_back_whole(project):
    drop(project, {"a.csv": AFFIXES, "my verbs.csv": VERBS, "s.txt": "Regla\nV = a e\nV -> 0 / _ #"}, True)
    assert project.grammar_understood == {
        "a.csv": ["An affix table. Forms: 2", "Slots, in order: negation · stem · tense"],
        "my verbs.csv": ["A lexicon. Entries: 2", "Columns of forms: Present · Past", "Other columns: Gloss"],
        "s.txt": ["Sound rules: 1"],
    }
    with closing(Project(Path("copy.reinflect"))) as copy:
        drop(copy, {"g.xlsx": grammar_workbook(project.grammar)})
        assert rows_of(copy.grammar) == rows_of(project.grammar)


def test_a_table_of_verbs_is_examples_unless_it_is_called_a_grammar(project):
    drop(project, {"verbs.csv": VERBS})
    assert len(project.rows) == 4 and not project.grammar and intake.OR_A_LEXICON in project.files[1][1]
    drop(project, {"verbs.csv": VERBS}, as_grammar=True)
    assert len(project.files) == 1 and list(project.grammar) == ["verbs.csv"]


def test_a_saved_system_brings_its_examples_and_its_grammar(project):
    Path("a.csv").write_text(AFFIXES)
    reinflect.train([("palo", "TYPE:NEG", "ma palo")], "edit-trees", grammar="a.csv").save("s.reinflect")
    drop(project, {"s.reinflect": Path("s.reinflect").read_bytes()})
    assert len(project.rows) == 1 and project.grammar == read_grammar("a.csv")


@pytest.mark.parametrize(
    ("content", "as_grammar", "cause"),
    [
        ("Slot,Form\nstem,a\n", False, "^my file.csv: an affix table needs the columns"),
        ("Slot,Form,Tags\ntense,-s,TENSE:FUT\n", False, "^my file.csv: add a row whose Slot is stem"),
        ("Rule\nn becomes m\n", False, "^my file.csv, line 2: cannot read"),
        ("Inf,A,B\ntiene,tuvo,x\ncanta,cantó,y\n", False, "^If this is a lexicon.* my file.csv: it is not"),
        ("Source,Change,Target\na,NEG,ma a\n", True, "^my file.csv: these are examples.*; drop them on"),
        ("Yo canto.\nYo bailo.\n", True, "^my file.csv: a table needs a row of headings"),
    ],
)
def test_a_faulty_table_is_named_and_changes_nothing(project, content, as_grammar, cause):
    with pytest.raises(InputError, match=cause):
        drop(project, {"a.csv": AFFIXES, "my file.csv": content}, as_grammar)
    assert not project.grammar and not project.files


def test_a_table_stays_while_another_uses_its_class(project):
    drop(project, {"a.csv": "Rule\nV = a e\n", "b.csv": "Rule\nV -> 0 / _ #\n"})
    with pytest.raises(InputError, match="names the class V"), project.transaction():
        set_grammar(project, {"b.csv": project.grammar["b.csv"]})
    assert list(project.grammar) == ["a.csv", "b.csv"]


def test_a_lexicon_that_the_learner_leaves_out_is_reported(project):
    drop(project, {"rows.csv": "Source,Change,Target\npalo,NEG,mapalo\nkalo,NEG,makalo\n"})
    drop(project, {"other.csv": "Present,Past\n" + "жевать,жевал\n" * 50}, as_grammar=True)
    with closing(Suggester(project)) as suggester:
        suggester.wait()
    assert [warning.partition(":")[0] for warning in suggester.warnings] == ["other.csv is left out"]
