import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from docs.api_reference import public_names, reference
from reinflect import SAMPLE, Change, Example, InputError, Query

DOCS = Path(__file__).parents[1] / "docs"
TRAIN = SAMPLE / "spanish-train.tsv"
TABLE = reinflect.read_table(TRAIN)
FORMS = {
    "string": lambda: str(TRAIN),
    "paths": lambda: (TRAIN,),
    "Table": lambda: TABLE,
    "DataFrame": lambda: pd.read_csv(TRAIN, sep="\t"),
    "indexed": lambda: TABLE.to_pandas().set_index("ID").rename(columns=str.lower),
    "unnamed": lambda: pd.DataFrame(TABLE.rows),
    "named tuples": lambda: TABLE.to_pandas().itertuples(),
    "dictionaries": lambda: TABLE.records(),
    "tuples": lambda: list(TABLE.rows),
    "array": lambda: TABLE.to_pandas().to_numpy(),
    "examples": lambda: TABLE.examples(),
    "mixed": lambda: [TABLE.head(5), list(TABLE.rows[5:9]), TABLE.to_pandas()[9:20], *TABLE.rows[20:]],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_the_same_examples(form):
    assert reinflect.read_examples(FORMS[form]()) == TABLE.examples()


@given(st.lists(st.tuples(*[st.sampled_from(["NA", "007", "1.0", "a b", "é", "None"])] * 3), min_size=1))
def test_text_stays_text_through_pandas(rows):
    assert list(reinflect.read_table(reinflect.read_table(rows).to_pandas()).rows) == rows


def test_a_sheet_that_pandas_read_keeps_its_digits_and_gaps():
    sheet = pd.DataFrame(
        {
            "Source": "a b",
            "Change": ["X", "Y"],
            "Target": [1, None],
            "Predicted Target": "a c",
            "Confidence": 0.5,
        }
    )
    table = reinflect.read_table(sheet)
    assert table.column("Target") == ["a c", ""] and table.column("Confidence") == ["0.500"] * 2
    assert len(table) == 2 and table.to_pandas()["Confidence"].sum() == 1


def test_a_frame_goes_wherever_a_table_does():
    frame = TABLE.to_pandas()
    by_frame, by_path = (reinflect.evaluate(data, "edit-trees", folds=2) for data in (frame, TRAIN))
    assert by_frame.scores["edit-trees"][0].value == by_path.scores["edit-trees"][0].value > 0
    assert reinflect.evaluate(frame[1:], "edit-trees", folds=2).folder != by_frame.folder
    assert reinflect.export_exercises(frame, "a.html", kinds="fill").sections.keys() == {"fill"}
    conflict = [("a", "X", "b"), ("a", "X", "c")]
    assert [(f.kind, f.lines) for f in reinflect.check([conflict] * 2, quick=True)] == [
        ("conflict", (1, 2))
    ] * 2


def test_frames_are_scored_and_reported():
    predicted = reinflect.train(TABLE, "edit-trees").predict_table(SAMPLE / "spanish-dev.tsv")
    assert reinflect.score(predicted.to_pandas()) == reinflect.score(predicted)
    page = reinflect.report([predicted, predicted.to_pandas()], "report.html").read_text()
    assert "table 1" in page and "table 2" in page


def test_a_string_is_never_a_list_of_letters():
    change = Change.parse("TYPE:NEG, PERSON:1_PL")
    assert Example("a", "type:neg, person:1_pl", "b").change == Change(str(change)) == change
    assert Query("a", ["TYPE:NEG", "PERSON:1_PL"]).change == change
    for changes in (str(change), change):
        assert reinflect.make_queries(TABLE, ["Yo canto."], changes=changes).column("Change") == [str(change)]
    assert list(reinflect.submit(SAMPLE, "edit-trees", languages="spanish").scores) == [
        ("spanish", "edit-trees")
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([("a", "X", "b"), ("", "X", "b")], "<rows>, line 2: Source is empty"),
        ([tuple("abcde")], "<rows>, line 1: 5 values"),
        ([("a" * 1001, "X", "b")], "longer than the limit"),
        (pd.DataFrame({"Source": ["a"], "Target": ["b"]}), "there is no Change column"),
        ([], "no training examples"),
        (None, "but got NoneType"),
    ],
)
def test_bad_rows_are_refused_as_a_bad_file_is(data, message):
    with pytest.raises(InputError, match=message):
        reinflect.train(data, "edit-trees")


def test_errors_name_arguments_in_python_and_flags_on_the_command_line(cli):
    with pytest.raises(InputError, match=r"^`per_source` must be at least 1$"):
        reinflect.make_queries(TRAIN, TRAIN, per_source=0)
    result = cli("queries", "--train", TRAIN, "--input", TRAIN, "--output", "q.tsv", "--per-source", 0)
    assert "--per-source must" in result.err
    Path("--mine.tsv").write_text("mine")
    with pytest.raises(InputError, match=r"^--mine.tsv exists .* pass `overwrite=True`$"):
        TABLE.write("--mine.tsv")
    assert str(InputError("“a --b c” `x --y`")) == "“a --b c” `x --y`"


def test_every_public_name_has_a_docstring():
    assert [name for name, _, text in public_names() if not text] == []


def test_the_api_reference_is_current():
    assert (DOCS / "api.md").read_text().split() == reference().split(), "run `make reference`"


@pytest.mark.heavy  # It trains the learner on the sample.
def test_the_python_page_runs_as_written():
    namespace = {}
    exec("\n".join(re.findall("```python\n(.*?)```", (DOCS / "python.md").read_text(), re.S)), namespace)
    assert len(namespace["predicted"]) == 60
