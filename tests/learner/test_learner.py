import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

import pytest

import reinflect
from permute import Alphabet
from reinflect import Change, Example, read_examples
from reinflect.learner.model import Learner
from tests.learner import toy

TRAIN = toy.rows(toy.STEMS[:30], 4)
HELD_OUT = toy.rows(toy.STEMS[30:45], 3, changes=(3,))


@pytest.fixture(scope="module")
def system():
    return reinflect.train(TRAIN)


def accuracy(system, rows):
    predictions = system.predict_all([row.query for row in rows])
    return 100 * mean(found.text == row.target for found, row in zip(predictions, rows, strict=True))


def test_it_composes_changes_that_training_never_combines(system):
    assert not {row.change for row in TRAIN} & {row.change for row in HELD_OUT}
    assert accuracy(system, HELD_OUT) >= 80


def test_a_query_alone_gets_the_same_answer_as_in_its_file(system):
    queries = [row.query for row in HELD_OUT[:12]]
    assert [system.predict_all([query])[0] for query in queries] == system.predict_all(queries)


def test_the_written_order_of_tags_does_not_matter(system):
    turned = [Example(row.source, Change(row.change.written[::-1]), row.target) for row in TRAIN]
    queries = [row.query for row in HELD_OUT[:6]]
    expected, found = (each.predict_all(queries) for each in (system, reinflect.train(turned)))
    assert [(p.text, p.confidence) for p in found] == [(p.text, p.confidence) for p in expected]


def test_any_string_can_be_ranked_and_the_chances_stay_below_one(system):
    row = HELD_OUT[0]
    [ranked] = system.system.learner.rank_all([row.query], [["Utter nonsense!", row.target]])
    chances = dict(ranked.ranking)
    assert 0 <= chances["Utter nonsense!"] < 0.01 < chances[row.target]
    assert sum(chances.values()) <= 1


def test_a_feature_change_with_no_evidence_has_almost_no_confidence(system):
    prediction = system.predict(HELD_OUT[0].source, "MOOD:WISH")
    assert prediction.confidence < 0.03
    assert prediction.evidence[0].examples == ()


@pytest.mark.parametrize(
    ("source", "change", "reason"),
    [
        ("Xwy chjx wwxhc jjy.", "POL:NO", "not spelt like"),
        ("Она моет чашки.", "POL:NO", "not spelt like"),
        ("Ene nizorpa wiwi.", "WHEN:THEN, WHEN:LATER", "two values of WHEN"),
        ("Ene ma nizorpa wiwi.", "POL:NO", "POL:NO already"),
    ],
)
def test_nonsense_has_little_confidence_and_a_reason(system, source, change, reason):
    prediction = system.predict(source, change)
    assert prediction.confidence < 0.2 and reason in " ".join(prediction.doubts)


def test_a_common_word_with_a_stray_accent_is_understood_and_stays_as_typed(system):
    assert system.predict("Ene má nizorpa wiwi.", "POL:YES").text == "Ene nizorpa wiwi."
    assert system.predict("Ene má nizorpa wiwi.", "WHEN:THEN").text == "Ene má nizorpesh wiwi."


def test_it_shows_the_sources_stems_and_features(system):
    prediction = system.predict("Tusu ma tazorpesh wiwi.", "WHO:1")
    assert "zorp" in prediction.stems and not prediction.doubts
    assert {"WHO:2", "POL:NO", "WHEN:THEN"} == {tag for tag, chance in prediction.features if chance > 0.5}


def test_an_answer_teaches_its_siblings_without_training_and_only_the_copy(system):
    now, then, other = ("1", "NOW", "YES"), ("1", "THEN", "YES"), ("2", "THEN", "YES")
    told, wanted = (toy.row("gald", now, cell, new_stem="vump") for cell in (then, other))
    taught = system.system.learner.with_answers([told])
    assert accuracy(taught, [told, wanted]) == 100
    assert accuracy(system, [told, wanted]) == accuracy(taught.with_answers([]), [told, wanted]) == 0


def test_an_answers_source_is_offered_for_the_change_back_from_its_target(system):
    now, then, other = ("1", "NOW", "YES"), ("1", "THEN", "YES"), ("2", "THEN", "YES")
    told = [toy.row("gald", now, cell, new_stem="vump") for cell in (then, other)]
    back = Example(told[0].target, Change(("WHEN:NOW",)), told[0].source)
    learner = system.system.learner
    [before], [after] = (each.rank_all([back.query]) for each in (learner, learner.with_answers(told)))
    assert back.target in dict(after.ranking) and back.target not in dict(before.ranking)


def test_the_networks_weights_decide_the_answers(system):
    learner, queries = system.system.learner, [row.query for row in HELD_OUT[:6]]
    blank = {name: 0 * array for name, array in learner.weights.items()}
    again, blanked = (Learner(system.training.examples, 0, each) for each in (learner.weights, blank))
    assert again.predict_all(queries) == learner.predict_all(queries) != blanked.predict_all(queries)


def test_evidence_says_what_was_altered_for_which_tag(system):
    prediction = system.predict("Ene nizorpa wiwi.", "POL:NO, WHEN:THEN")
    negation, tense = prediction.evidence
    assert prediction.text == "Ene ma nizorpesh wiwi."
    assert (negation.alterations, tense.alterations) == ((("", "ma"),), (("nizorpa", "nizorpesh"),))
    assert all(
        each.examples and all(each.feature in row.change for row in each.examples)
        for each in (negation, tense)
    )


def test_the_last_training_row_that_answers_a_query_wins():
    first = TRAIN[0]
    corrected = reinflect.train([*TRAIN[:12], Example(first.source, first.change, "Quite so.")])
    assert corrected.predict(first.source, first.change).text == "Quite so."


def test_an_irregular_stem_carries_over_from_one_known_form():
    now, then, later = (("1", tense, "YES") for tense in toy.TENSES)
    told = toy.row("gald", now, then, new_stem="vump")
    wanted = [
        toy.row("gald", now, cell, new_stem="vump") for cell in [("2", "THEN", "YES"), ("1", "THEN", "NO")]
    ]
    system = reinflect.train([*TRAIN, told])
    assert accuracy(system, wanted) == 100
    assert accuracy(system, [toy.row("gald", now, ("2", "NOW", "YES"))]) == 100
    prediction = system.predict_all([toy.row("gald", now, later).query])[0]
    assert "Ene nivumpibo wiwi." in [prediction.text, *dict(prediction.alternatives)]


@pytest.mark.parametrize(
    ("rows", "source", "expected"),
    [
        ([("ka tal", "X", "ka ma tal")], "ka bin", "ka ma bin"),
        ([("tal", "Y", "talu"), ("bin", "Z:Z", "binu")], "kon", None),
        (
            [(f"{a}{b}", "X", f"{a}不{b}") for a, b in ["我吃", "我看", "他走", "他来", "我去"]],
            "他看",
            "他不看",
        ),
        ([(stem, "X", stem + "ים") for stem in ["ספר", "דבר", "כדור"]], "חבר", "חברים"),
        ([("...", "X", "?!"), ("1", "X", "1"), ("\u0301", "X:", "-")], "…", None),
    ],
    ids=["one row", "no shared tag", "no spaces", "no case", "no letters"],
)
def test_it_copes_with_odd_training_sets(rows, source, expected):
    prediction = reinflect.train([Example(a, Change.parse(tag), b) for a, tag, b in rows]).predict(
        source, "X"
    )
    assert prediction.text and 0 <= prediction.confidence <= 1
    assert prediction.text == expected or expected is None


@pytest.mark.parametrize("joiner", [" ", ""])
def test_it_copes_with_sentences_at_the_length_limit(joiner):
    long = [joiner.join((toy.STEMS * 2)[start:])[:995].strip() for start in range(5)]
    system = reinflect.train([Example(text, Change.parse("X"), f"ma {text}") for text in long[:4]])
    assert system.predict(long[4], "X").text == f"ma {long[4]}"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="cannot choose the cores here")
def test_the_output_does_not_depend_on_the_hash_seed_or_the_cores():
    script = (
        "import os, sys; os.environ.pop('PJRT_NPROC', None)\n"
        "os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])\n"
        "import reinflect; from tests.learner import toy\n"
        "rows = toy.rows(toy.STEMS[:12], 3)\n"
        "found = reinflect.train(rows[:24]).predict_all([row.query for row in rows[24:]])\n"
        "print([(p.text, p.confidence, p.alternatives) for p in found])"
    )
    outputs = [
        subprocess.run(
            [sys.executable, "-c", script, n],
            env={**os.environ, "PYTHONHASHSEED": n, "XDG_CACHE_HOME": str(Path(n).absolute())},
            cwd=Path(__file__).parents[2],
            capture_output=True,
            check=True,
        ).stdout
        for n in "12"
    ]
    assert outputs[0] == outputs[1] and b"Ene" in outputs[0]


@pytest.mark.heavy
def test_a_permuted_alphabet_with_renamed_tags_costs_at_most_two_points(data):
    losses = []
    for stem in ("americasnlp/2025/guarani", "words/zulu"):
        train, dev = (read_examples([data / f"{stem}-{split}.tsv"]) for split in ("train", "dev"))
        train, dev = train[:80], dev[:80]
        letters = Alphabet.of(text for row in train + dev for text in (row.source, row.target)).permutation(1)
        names = Alphabet.plain(["abcdefghijklmnopqrstuvwxyz"]).permutation(2)
        disguised = [
            [
                Example(letters(row.source), Change.parse(names(str(row.change))), letters(row.target))
                for row in rows
            ]
            for rows in (train, dev)
        ]
        losses.append(
            accuracy(reinflect.train(train), dev) - accuracy(reinflect.train(disguised[0]), disguised[1])
        )
    assert mean(losses) <= 2


def test_explain_shows_the_answer_its_evidence_and_the_alternatives(cli):
    Path("toy.tsv").write_text(
        "Source\tChange\tTarget\n" + "".join(f"{r.source}\t{r.change}\t{r.target}\n" for r in TRAIN[:40])
    )
    command = ("explain", "--train", "toy.tsv", "--source", "Ene nizorpa wiwi.", "--change", "pol:no")
    out = cli(*command).out
    assert (
        out.startswith("Ene ma nizorpa wiwi.\nConfidence: ")
        and "POL:NO: adds ma" in out
        and "Alternatives:" in out
    )
    assert "The source's stems: " in out and "POL:YES (" in out
    assert cli(*command, "--json").json()["evidence"][0]["alterations"] == [["", "ma"]]
