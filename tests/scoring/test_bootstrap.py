import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.coverage import accuracy, counted, coverage
from reinflect.scoring.bootstrap import bootstrap, widened_to_wilson
from reinflect.scoring.interval import Interval
from reinflect.scoring.metrics import score_texts
from reinflect.scoring.row_statistics import row_statistics, scores

SENTENCES = st.lists(st.sampled_from(["a", "ka", "bin", "kë̀", "tu", "."]), max_size=7).map(" ".join)


@given(st.lists(st.tuples(SENTENCES.filter(bool), SENTENCES), min_size=1, max_size=6))
def test_summed_row_statistics_give_sacrebleus_corpus_scores(pairs):
    targets, predicted = zip(*pairs, strict=True)
    expected = score_texts(targets, predicted)
    [found] = scores(row_statistics(targets, predicted).sum(axis=0, keepdims=True))
    assert list(found) == pytest.approx([expected.accuracy, expected.bleu, expected.chrf])


@pytest.mark.parametrize(("paradigms", "permutations"), [(5, 1), (5, 5), (15, 1), (15, 3), (45, 2), (45, 5)])
def test_intervals_cover_the_true_difference(paradigms, permutations):
    assert coverage(paradigms, permutations, trials=300, resamples=500) >= 0.9


def test_resampling_rows_would_not_cover_it():
    assert coverage(15, 1, trials=100, resamples=500, by_row=True) < 0.8


def test_equal_groups_give_students_interval():
    right = np.random.default_rng(0).random((12, 40)) < np.linspace(0.3, 0.7, 12)[:, None]
    [found] = bootstrap([counted(right.ravel())], accuracy, np.repeat(range(12), 40))
    expected = stats.ttest_1samp(100 * right.mean(axis=1), 0).confidence_interval()
    assert found.intervals()[0][1:] == pytest.approx(tuple(expected), abs=0.5)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 9)), min_size=1), st.integers(1, 7), st.integers())
def test_identical_systems_never_differ(rows, permutations, seed):
    right, groups = zip(*rows, strict=True)
    one, many = bootstrap([counted(right), [counted(right)] * permutations], accuracy, groups, 100, seed)
    [difference] = (many - one).intervals()
    assert difference.value == 0 and not difference.excludes_zero


def test_a_few_groups_give_the_whole_scale():
    better, worse = bootstrap([counted([1] * 400), counted([0] * 400)], accuracy, [0, 1, 2, 3] * 100)
    assert (better - worse).intervals() == [(100, -100, 100)]


def test_no_right_answer_is_not_certainty():
    expected = stats.binomtest(0, 50).proportion_ci(method="wilson")
    assert widened_to_wilson(Interval(0, 0, 0), 50) == pytest.approx((0, 0, 100 * expected.high))
