import functools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import CHRF

from benchmarks import pair_by_pair
from reinflect import Change, Example, Query, read_examples, read_table
from selection import ChrfPlusIndex, Selector, SimilarityIndex

sentences = st.lists(
    st.sampled_from(["a", "ba", "ë̀", "ka'", "1.5", ",", "¿x?", "&amp;", ""]), max_size=8
).map(" ".join)
changes = st.lists(st.sampled_from("ABCD"), min_size=1, max_size=3, unique=True).map(tuple).map(Change)


@given(st.lists(sentences | st.text(), max_size=6), sentences | st.text())
def test_similarity_is_sacrebleus(hypotheses, reference):
    expected = [pair_by_pair.similarity(text, reference) for text in hypotheses]
    assert SimilarityIndex(hypotheses).scores(reference).tolist() == pytest.approx(expected, abs=2e-9)


@given(st.lists(sentences | st.text(), max_size=6), sentences | st.text())
def test_chrf_plus_plus_is_sacrebleus(hypotheses, reference):
    expected = [CHRF(word_order=2).sentence_score(text, [reference]).score for text in hypotheses]
    assert ChrfPlusIndex(hypotheses).scores(reference).tolist() == pytest.approx(expected, abs=2e-9)


@given(st.lists(st.builds(Example, sentences, changes, st.just("t")), max_size=30), sentences, changes)
def test_backoff_matches_the_plain_reference(rows, source, change):
    selector = Selector([row.source for row in rows], [row.change.written for row in rows])
    assert selector.select(source, change.written) == pair_by_pair.select(rows, Query(source, change))


@pytest.mark.parametrize("language", ["bribri", "guarani", "maya", "nahuatl_omitlan"])
def test_prompts_picks_sacrebleus_exemplars_for_every_dev_row(cli, official, language):
    train, dev = official / f"{language}-train.tsv", official / f"{language}-dev.tsv"
    rows, similarity = read_examples([train]), functools.cache(pair_by_pair.similarity)
    printed = cli("prompts", "--train", train, "--input", dev).out.splitlines()
    assert [json.loads(line)["exemplars"] for line in printed] == [
        [rows[n].id for n in pair_by_pair.select(rows, query, similarity)]
        for query in read_table(dev).queries()
    ]
