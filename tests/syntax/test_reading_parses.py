from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import InputError
from reinflect.llm.model import Reply
from reinflect.syntax.replies import read_parse
from reinflect.syntax.sentence import is_projective
from reinflect.syntax.splits import split
from reinflect.syntax.treebank import read_treebank, write_treebank
from tests.syntax.treebanks import TEST, is_tree, table

WORDS = "Vio", "10 000", "árboles"
PLAIN = "1\tVio\t0\troot\n2\t10 000\t3\tnummod\n3\tárboles\t1\tobj"
OTHER = "1\tSmall\t2\tamod\n2\tbirds\t3\tnsubj\n3\teat\t0\troot"


@pytest.mark.parametrize(
    "text",
    [
        f"Here it is:\n```tsv\nID\tWord\tHead\tRelation\n{PLAIN}\n```\nAnything else?",
        PLAIN.replace("\t", "   ").replace("\n", "\r\n\r\n").upper(),
        "| ID | Word | Head | Rel |\n|-|-|-|-|\n|" + PLAIN.replace("\t", " | ").replace("\n", "|\n| ") + " |",
        PLAIN.replace("á", "a"),
        f"{OTHER}\n\n{PLAIN}\n\n{OTHER}",
        f"1. Vio has head 0 here\n{PLAIN.replace('obj', 'obl')}\nOn reflection:\n{PLAIN}\nSo:\n3 has 1 head",
        "1\tVio\t_\t_\t_\t_\t0\troot\t_\t_\n2-3\tx\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "2\t10 000\t_\t_\t_\t_\t3\tnummod\t_\t_\n3\tárboles\t_\t_\t_\t_\t1\tobj\t_\t_",
    ],
)
def test_an_untidy_reply_gives_the_same_tree(text):
    assert read_parse(Reply(text), WORDS) == (((0, "root"), (3, "nummod"), (1, "obj")), None)


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply(f"<think>{PLAIN}</think>Sorry."), "no parse"),
        (Reply(PLAIN[:-1], truncated=True), "not one line a word"),
        (Reply(PLAIN + "\n4\t.\t1\tpunct"), "not one line a word"),
        (Reply(OTHER), "other words"),
        (Reply(PLAIN.replace("\t3\t", "\t4\t")), "a head that is not in the sentence"),
        (Reply(PLAIN.replace("\t3\t", "\t0\t")), "not exactly one root"),
        (Reply(PLAIN.replace("\t1\t", "\t2\t")), "a cycle"),
    ],
)
def test_a_reply_that_is_not_a_tree_of_the_words_is_malformed(reply, fault):
    assert read_parse(reply, WORDS) == (None, fault)


heads = st.integers(1, 4).flatmap(lambda size: st.lists(st.integers(0, size), min_size=size, max_size=size))


@given(heads)
def test_just_the_trees_are_accepted_and_projective_means_no_gap_in_a_phrase(heads):
    tree = [("a", head, "dep") for head in heads]
    arcs, _ = read_parse(Reply(table(tree)), ["a"] * len(heads))
    assert bool(arcs) == is_tree(tree)
    if arcs:
        phrases = {word: {word} for word in range(1, len(heads) + 1)}
        for word in phrases:
            above = word
            while above := heads[above - 1]:
                phrases[above].add(word)
        assert is_projective(arcs) == all(max(p) - min(p) < len(p) for p in phrases.values())


@given(st.text())
def test_any_relation_is_written_as_one_cell(relation):
    arcs, fault = read_parse(Reply(f"1\ta\t0\t{relation}"), ["a"])
    assert fault or (arcs[0].relation.isascii() and arcs[0].relation.split() == [arcs[0].relation])


@pytest.mark.parametrize(
    "saved",
    [TEST.replace("\n", "\r\n"), "\ufeff" + TEST, TEST.strip(), TEST.replace("\n\n", "\n \n\n\n")],
)
def test_a_file_saved_another_way_comes_back_clean(saved):
    Path("in.conllu").write_bytes(saved.encode())
    write_treebank("out.conllu", read_treebank("in.conllu"))
    assert Path("out.conllu").read_bytes() == TEST.encode()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# only a comment\n", "no sentences"),
        (TEST.replace("\t", " "), "line 3: CoNLL-U has ten columns"),
        (TEST.replace("\t2\tdet", "\t9\tdet"), "line 3: the head 9"),
        (TEST.replace("\t2\tdet", "\ttwo\tdet"), "line 3: “two” is not a valid HEAD"),
        (TEST.replace("\n\n", "\n", 1), "line 11: the ID is 1 where 5 is due"),
        (TEST.replace("gato", "o" * 1000), "line 1: the sentence is longer"),
    ],
)
def test_a_faulty_treebank_is_refused_with_the_line_and_the_cause(text, message):
    Path("bad.conllu").write_text(text)
    with pytest.raises(InputError, match=f"^bad.conllu.*{message}"):
        read_treebank("bad.conllu")


@pytest.mark.parametrize("name", ["bm_crb", "quc_iu", "yo_ytb"])
def test_a_real_treebank_is_written_back_byte_for_byte(data, name):
    path = data / "treebanks" / f"{name}-ud-test.conllu"
    write_treebank("out.conllu", read_treebank(path))
    assert Path("out.conllu").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("sizes", [[697, 149, 150], [220, 47, 48], [655, 141, 141], [182, 39, 40]])
def test_splits_have_the_sizes_of_the_papers_first_table(sizes):
    assert [len(part) for part in split(range(sum(sizes)), seed=0).values()] == sizes
