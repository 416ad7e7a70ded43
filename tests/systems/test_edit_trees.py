import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.systems.edit_trees import apply, edit_tree


@given(st.text("abc "), st.text("abc "))
def test_a_tree_turns_its_source_into_its_target(source, target):
    assert apply(edit_tree(source, target), source) == target


def test_the_baseline_has_its_published_figures(cli, official):
    scores = cli("submit", "--data", official, "--system", "edit-trees", "--json").json()
    assert [row[metric] for metric in ("accuracy", "bleu", "chrf") for row in scores] == pytest.approx(
        [5.66, 22.78, 26.17, 0.00, 20.35, 34.99, 52.19, 1.38, 45.56, 77.14, 78.61, 34.32], abs=0.005
    )


def test_double_spaces_are_kept_as_the_organisers_keep_them(cli, data):
    options = "--languages", "maya", "--system", "edit-trees", "--json"
    [scores] = cli("submit", "--data", data / "americasnlp/2024", *options).json()
    assert scores["accuracy"] == pytest.approx(26.17, abs=0.005)
