import random
import re
import unicodedata
from pathlib import Path

import pytest

from reinflect.syntax.prompts import KINDS
from tests.loopback import serve
from tests.syntax.treebanks import (
    TEST,
    TRAIN,
    asked,
    is_tree,
    perturbed,
    plain_scores,
    sentence,
    table,
    trees,
)

RULES = "Categories:\nWord: all\n\nRules:\nWord -> Word (dep)"
FILES = "--train", "xx-train.conllu", "--input", "xx-test.conllu"


def is_first_stage(request):
    return request.prompt.startswith("Write a small dependency grammar")


def knowing(*paths, change=lambda tree: tree):
    known = {tuple(row[0] for row in tree): change(tree) for path in paths for tree in trees(path)}
    return lambda request: RULES if is_first_stage(request) else table(known[asked(request)])


@pytest.fixture
def run(cli):
    Path("xx-train.conllu").write_text(TRAIN)
    Path("xx-test.conllu").write_text(TEST)
    Path("xx-guidelines.md").write_text("Articles are [det](https://example.org/det).")
    oracle = knowing("xx-train.conllu", "xx-test.conllu")

    def run(*options, answer=oracle, files=FILES, system="openai/m"):
        with serve(answer) as server:
            model = "--system", system, "--base-url", server.url
            result = cli("parse", *files, "--output", "out.conllu", *model, "--json", *options)
        return result, server.requests

    return run


@pytest.mark.parametrize("provider", ["openai", "cohere"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_knowledge_is_sent_and_the_file_comes_back_whole(run, provider, kind):
    result, requests = run("--knowledge", kind, "--shots", 0, "--language", "Spanish", system=f"{provider}/m")
    assert result.json() == {"sentences": 2, "uas": 100, "las": 100, "malformed": 0}
    assert Path("out.conllu").read_text() == TEST
    assert len(requests) == (4 if "rules" in kind else 2)
    for request in requests:
        prompt = request.prompt
        assert "in Spanish" in prompt
        shown = sum(table(tree) in prompt for tree in trees("xx-train.conllu"))
        assert shown == (5 if is_first_stage(request) else 0)
        if is_first_stage(request):
            assert ("(amod, left)" in prompt) == (kind == "directed-rules")
            continue
        assert ("advmod, det, det:poss, nsubj, obj, punct, root\n" in prompt) == (kind != "none")
        assert (RULES in prompt) == ("rules" in kind)
        assert ("(head, relation)" in prompt) == (kind == "contexts")
        assert ("Articles are det." in prompt) == (kind == "guidelines")


@pytest.mark.parametrize("kind", KINDS)
def test_the_prompts_are_the_same_without_the_gold_annotation(run, kind):
    _, with_gold = run("--knowledge", kind)
    bare = re.sub(
        r"^([^\t\n]+\t[^\t]+)\t.*", r"\1" + "\t_" * 8, re.sub("#.*\n", "", TEST), flags=re.MULTILINE
    )
    Path("xx-test.conllu").write_text(bare)
    result, without = run("--knowledge", kind, "--cache", "other.db")
    assert with_gold and {r.prompt for r in with_gold} == {r.prompt for r in without}
    assert result.json() == {"sentences": 2, "uas": None, "las": None, "malformed": 0}
    assert trees("out.conllu")[0][0] == ("El", 2, "det")


@pytest.mark.parametrize("kind", ["contexts", "rules"])
def test_a_sentence_that_training_also_holds_is_not_shown_its_own_parse(run, kind):
    Path("xx-train.conllu").write_text(TRAIN + TEST)
    _, requests = run("--knowledge", kind, "--shots", 99)
    own = {tuple(row[0] for row in tree): table(tree) for tree in trees("xx-test.conllu")}
    parsing = [request for request in requests if not is_first_stage(request)]
    assert len(parsing) == 2
    for request in parsing:
        assert [words for words in own if own[words] not in request.prompt] == [asked(request)]
        assert "(Sale, obl:arg)" not in request.prompt
    assert not any(all(parse in request.prompt for parse in own.values()) for request in requests)


def test_shots_are_the_closest_sentences_and_contexts_are_two_a_relation(run):
    _, [request] = run("--shots", 2, "--limit", 1, "--chain-of-thought")
    shown = [tree[1][0] for tree in trees("xx-train.conllu") if table(tree) in request.prompt]
    assert shown == ["perro", "gato"] and "one step at a time" in request.prompt
    assert re.search(r"^El: \(\w+, det\) \(\w+, det\)\ngato: \(come, nsubj\)$", request.prompt, re.MULTILINE)


def test_a_malformed_reply_is_counted_and_wrong_and_leaves_a_tree(run):
    oracle = knowing("xx-test.conllu")
    result, _ = run(answer=lambda request: oracle(request) if asked(request)[0] == "El" else "No idea.")
    assert result.json() == {"sentences": 2, "uas": 50, "las": 50, "malformed": 1}
    assert "1 of 2 replies are malformed" in result.err and all(map(is_tree, trees("out.conllu")))
    assert Path("out.conllu").read_text().count("# malformed_reply = no parse\n") == 1


def test_a_lone_file_is_split_without_its_non_projective_sentences(run):
    straight = [sentence(f"w{n}/0/root ./1/punct") for n in range(20)]
    crossing = sentence("hombre/2/nsubj vino/0/root cansado/1/acl")
    Path("all.conllu").write_text("".join([crossing, *straight]))
    options = {"files": ("--input", "all.conllu", "--projective"), "answer": knowing("all.conllu")}
    result, requests = run("--split", "dev", "--save-split", "parts", "--shots", 99, **options)
    parts = {name: trees(f"parts/{name}.conllu") for name in ("train", "dev", "test")}
    assert [len(part) for part in parts.values()] == [14, 3, 3] and result.json()["sentences"] == 3
    assert sorted(tree for part in parts.values() for tree in part) == sorted(trees("all.conllu")[1:])
    assert trees("out.conllu") == parts["dev"]
    assert [tree for tree in trees("all.conllu") if table(tree) in requests[0].prompt] == parts["train"]
    run(**options)
    assert trees("out.conllu") == parts["test"]
    run("--seed", 1, **options)
    assert trees("out.conllu") != parts["test"]


def test_two_settings_are_compared_on_the_same_resamples(run):
    files = "--train", "xx-test.conllu", "--input", "xx-train.conllu"
    unlabelled = knowing("xx-train.conllu", change=lambda tree: [(w, head, "dep") for w, head, _ in tree])
    run("--knowledge", "none", "--output", "none.conllu", files=files, answer=unlabelled)
    result, _ = run("--against", "none.conllu", files=files)
    assert result.json()["against"] == [
        {"metric": "UAS", "difference": 0, "low": 0, "high": 0, "wins": 0},
        {"metric": "LAS", "difference": 100, "low": 100, "high": 100, "wins": 100},
    ]


def test_a_placeholder_earns_nothing_in_a_comparison(run):
    Path("xx-test.conllu").write_text(sentence("Llueve/0/root"))
    run("--knowledge", "none", "--output", "none.conllu", answer=lambda request: "No idea.")
    result, _ = run("--against", "none.conllu", answer=knowing("xx-test.conllu"))
    assert [(gap["difference"], gap["wins"]) for gap in result.json()["against"]] == [(100, None)] * 2


@pytest.mark.parametrize("name", ["bm_crb", "quc_iu", "yo_ytb"])
def test_scores_agree_with_a_plain_scorer_on_perturbed_parses(run, data, name):
    path, rng = data / "treebanks" / f"{name}-ud-test.conllu", random.Random(0)
    known = {
        tuple(unicodedata.normalize("NFC", row[0]) for row in tree): perturbed(tree, rng)
        for tree in trees(path)
    }
    result, _ = run(
        *("--save-split", "parts", "--knowledge", "none", "--shots", 0),
        files=("--input", path),
        answer=lambda request: table(known[asked(request)]),
    )
    uas, las = plain_scores(trees("parts/test.conllu"), trees("out.conllu"))
    assert 30 < las < uas < 95 and result.json()["malformed"] == 0
    assert (result.json()["uas"], result.json()["las"]) == pytest.approx((uas, las))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--knowledge", "all"), "none, labels"),
        (("--shots", -1), "from 0 up"),
        (("--split", "dev"), "not both"),
        (("--output", "xx-train.conllu"), "also an input"),
        (("--against", "xx-train.conllu"), "other sentences"),
        (("--knowledge", "guidelines", "--guidelines", "none.md"), "none.md: No such file"),
    ],
)
def test_bad_usage_is_refused_before_any_request(run, options, message):
    result, requests = run(*options)
    assert result.code == 2 and message in result.err and not requests
