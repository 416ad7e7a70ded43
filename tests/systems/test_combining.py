"""The sentences here are model-written Spanish."""

import csv
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import InputError, read_table, train
from reinflect.experiments.combination import combine
from reinflect.learner.model import Ranked
from reinflect.llm.transport import batches
from reinflect.systems.combining import Poll, Rule
from reinflect.systems.consulting import TRIALS, UNSURE
from tests.llm.batch_server import BatchServer
from tests.loopback import serve

TRAIN = [
    (f"Yo {stem}o", change, target.format(stem))
    for stem in ("cant", "bail", "habl", "nad", "cocin", "salt")
    for change, target in {"NEG": "Yo no {}o", "2SG": "Tú {}as", "PAST": "Yo {}é"}.items()
]
EASY = "Yo miro", "NEG", "Yo no miro"
NEW_TAGS = [("Yo pinto", "FUT", "Yo pintaré"), ("Yo compro", "COND", "Yo compraría")]
DISPUTED = [
    ("Yo lavo", "PAST", target)
    for target in ("Yo lavaba", "Yo he lavado", "Yo lavara", "Yo lavase", "Yo lavé")
]
"""Training gives five answers, so the last has a low confidence."""
DEV = [EASY, *NEW_TAGS, DISPUTED[-1]]
ANSWERS = ["Yo nunca miro", "Yo pintaré", "Yo compraría", "Yo lavaba"]
"""A model's: right only where training is silent."""
TARGETS = [target for *_, target in DEV]
TRAINING = "--train", "data/es-train.tsv"


def write(path, rows, *more_columns):
    lines = [("Source", "Change", "Target", *more_columns), *rows]
    Path(path).write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")
    return path


def run_file(path, answers, rows=DEV):
    return write(path, [(*row, text) for row, text in zip(rows, answers, strict=True)], "Predicted Target")


def answers_in(table):
    table = read_table(table) if isinstance(table, str) else table
    return list(zip(table.column("Predicted Target"), table.column("Confidence"), strict=True))


def combined(*predictions):
    return answers_in(combine(TRAINING[1], predictions))


@pytest.fixture(autouse=True)
def data_folder(own_folder):
    Path("data").mkdir()
    write("data/es-train.tsv", TRAIN + DISPUTED)
    write("data/es-dev.tsv", DEV)


@pytest.fixture
def alone():
    return train(TRAINING[1]).predict_table(read_table("data/es-dev.tsv"))


def weigh(ranking, votes, doubts=(), source=""):
    return Rule().weigh(Poll(source, Ranked(ranking, [], doubts), votes))


def test_a_vote_multiplies_a_candidates_odds():
    assert weigh([("Yo sabo", 0.2), ("Yo sé", 0.1)], ["Yo sé", ""]) == [
        ("Yo sé", pytest.approx(0.133, abs=0.001)),
        ("Yo sabo", pytest.approx(0.105, abs=0.001)),
    ]


def test_one_vote_decides_where_the_learner_doubts_the_query():
    assert weigh([("a", 0.02), ("b", 0.0)], "b", ["a new tag"])[0][0] == "b"


def test_votes_for_leaving_a_word_alone_count_for_less():
    ranking = [("I was ill", 0.3), ("I was am ill", 0.08), ("I were ill", 0.08)]
    winners = [weigh(ranking, [text] * 4, source="I am ill")[0][0] for text, _ in ranking[1:]]
    assert winners == ["I was ill", "I were ill"]


def test_votes_that_agree_overrule_what_scattered_ones_do_not():
    ranking = [("a", 0.4), ("b", 0.1), ("c", 0.1), ("d", 0.1)]
    assert [weigh(ranking, votes)[0][0] for votes in ("bbb", "bcd", "b")] == ["b", "a", "a"]


@given(st.lists(st.floats(1e-9, 0.25), min_size=4, max_size=4), st.text("abcd", max_size=6))
def test_weighing_gives_chances_whatever_the_order_of_the_votes(chances, votes):
    ranking = sorted(zip("abcd", chances, strict=True), key=lambda pair: -pair[1])
    weighed = weigh(ranking, votes)
    found = [chance for _, chance in weighed]
    assert weighed == weigh(ranking, votes[::-1])
    assert found == sorted(found, reverse=True) and found[-1] > 0 and sum(found) <= 1 + 1e-9


def unpredictable(count):
    """Training rows whose past has a vowel that nothing predicts, and two more rows with yet another."""
    stems = [a + b + c for a in "ptkmbg" for b in "ao" for c in "lnrsd"][:count]
    rows = [(stem, "PAST", stem + "aaei"[n % 7 % 4] + "lnrsdf"[n % 11 % 6]) for n, stem in enumerate(stems)]
    return rows, [(stem, "PAST", stem + "un") for stem in ("mit", "pik")]


def test_training_rows_show_how_far_to_trust_each_file():
    """One system knows the answers, and another guesses."""
    rows, asked = unpredictable(40)
    write("data/es-train.tsv", rows)
    targets = [target for *_, target in rows + asked]

    def last_answers(rows, *files):
        paths = [run_file(f"{n}.tsv", texts[-len(rows) :], rows) for n, texts in enumerate(files)]
        return [text for text, _ in combined(*paths)[-2:]]

    good, bad = ["x", *targets[1:]], [stem + "el" for stem, *_ in rows + asked]
    assert last_answers(rows + asked, bad, good, bad) == targets[-2:]
    assert not set(last_answers(asked, bad, good, bad)) & set(targets)
    assert not set(last_answers(rows + asked, targets)) & set(targets)


def test_combine_beats_each_member_and_keeps_what_training_answers(cli, alone):
    files = [run_file(f"{name}.tsv", ANSWERS) for name in "ab"]
    assert cli("combine", *TRAINING, "--predictions", *files, "--output", "out.csv").code == 0
    table = read_table("out.csv")
    assert table.columns == ("Source", "Change", "Target", "Predicted Target", "Confidence")
    assert table.column("Predicted Target") == TARGETS != alone.column("Predicted Target")
    assert answers_in(table)[-1] == ("Yo lavé", "0.200")


def test_a_row_depends_on_no_target_and_no_other_row():
    whole = combined(run_file("a.tsv", ANSWERS))
    assert combined(run_file("b.tsv", ANSWERS, [(*row[:2], "Yo nunca miro") for row in DEV])) == whole
    assert combined(run_file("c.tsv", ANSWERS[1:2], DEV[1:2])) == whole[1:2]


def test_answers_are_restored_to_the_training_spelling():
    untidy = [unicodedata.normalize("NFD", f' "{text.lower()}." ') for text in ANSWERS]
    assert combined(run_file("a.tsv", untidy)) == combined(run_file("b.tsv", ANSWERS))


def test_empty_unparsed_and_overlong_answers_and_the_learners_own_are_no_votes(alone):
    silent = [[""] * len(DEV), [row[0] for row in DEV], ["la " * 400] * len(DEV)]
    files = [run_file(f"{n}.tsv", answers) for n, answers in enumerate(silent)]
    assert combined(*files, alone) == answers_in(alone)


def test_a_members_unparsed_flags_do_not_outlive_its_answers():
    write("a.tsv", [(*row, row[0], "yes") for row in DEV], "Predicted Target", "Unparsed")
    assert set(combine(TRAINING[1], "a.tsv").column("Unparsed")) == {"no"}


@pytest.mark.parametrize(
    ("second", "output", "cause"),
    [
        ("short.tsv", "out.tsv", "short.tsv: 3 rows, but a.tsv has 4"),
        ("turned.tsv", "out.tsv", "turned.tsv, line 2: not the same source and change as in a.tsv"),
        ("data/es-dev.tsv", "out.tsv", "no Predicted Target column"),
        ("./a.tsv", "out.tsv", "named twice"),
        ("b.tsv", "b.tsv", "the output is also an input"),
    ],
)
def test_files_that_cannot_be_combined_are_refused(cli, second, output, cause):
    run_file("a.tsv", ANSWERS), run_file("short.tsv", ANSWERS[:3], DEV[:3])
    run_file("turned.tsv", ANSWERS[::-1], DEV[::-1])
    before = Path(run_file("b.tsv", ANSWERS)).read_bytes()
    result = cli("combine", *TRAINING, "--predictions", "a.tsv", second, "--output", output)
    assert result.code == 2 and cause in result.err
    assert not Path("out.tsv").exists() and Path("b.tsv").read_bytes() == before


def test_no_files_are_refused():
    with pytest.raises(InputError, match="at least one"):
        combine(TRAINING[1], [])


def asked(request):
    [(source, change, _)] = csv.reader(request.prompt.splitlines()[-1:])
    return source, change


def model(request):
    """It knows only the original alphabet."""
    return dict(zip((row[:2] for row in DEV), ANSWERS, strict=True)).get(asked(request), "Sorry, I cannot.")


def live(server, provider="openai"):
    return "--system", f"learner+{provider}/m", "--base-url", server.url


def predict(server, provider="openai", input="data/es-dev.tsv"):
    return "predict", *TRAINING, "--input", input, "--output", "out.tsv", *live(server, provider)


@pytest.mark.parametrize("provider", ["openai", "cohere"])
def test_the_model_is_asked_only_where_the_learner_is_unsure_and_the_rule_is_combines(cli, alone, provider):
    with serve(model) as server:
        assert cli(*predict(server, provider)).code == 0
    assert [float(confidence) < UNSURE for _, confidence in answers_in(alone)] == [False, True, True, True]
    assert sorted(map(asked, server.requests)) == sorted(row[:2] for row in NEW_TAGS)
    assert answers_in("out.tsv") == combined(run_file("a.tsv", ["", *ANSWERS[1:]]))
    assert read_table("out.tsv").column("Predicted Target") == TARGETS


@pytest.mark.parametrize(("rows", "requests"), [([EASY], 0), (NEW_TAGS, 2)])
def test_there_is_no_quota(cli, rows, requests):
    with serve(model) as server:
        assert cli(*predict(server, input=write("in.tsv", rows))).code == 0
    assert len(server.requests) == requests


@pytest.mark.parametrize("knows_training_rows", [True, False])
def test_trials_on_hidden_training_rows_show_how_far_to_trust_the_model(cli, knows_training_rows):
    rows, new = unpredictable(60)
    write("data/es-train.tsv", rows)
    known = {row[:2]: row[2] for row in new + rows * knows_training_rows}
    with serve(lambda request: known.get(asked(request), asked(request)[0] + "un")) as server:
        assert cli(*predict(server, input=write("in.tsv", new))).code == 0
    right = [row["Predicted Target"] == row["Target"] for row in read_table("out.tsv").records()]
    assert right == [knows_training_rows] * 2
    trials = [request for request in server.requests if asked(request) not in [row[:2] for row in new]]
    targets = {row[:2]: row[2] for row in rows}
    assert len(trials) == TRIALS and not any(targets[asked(each)] in each.prompt for each in trials)


def test_an_unparsed_reply_leaves_the_learners_answer(cli, alone):
    with serve(lambda request: "Sorry, I cannot.") as server:
        assert "2 unparsed replies" in cli(*predict(server)).err
    assert answers_in("out.tsv") == answers_in(alone)


def test_a_dry_run_counts_the_requests_that_submit_then_sends_and_a_replay_needs(cli):
    write("data/es-test.tsv", [("Yo toco", "FUT", "")])
    with serve(model) as server:
        command = "submit", "--data", "data", "--out", "run", "--json", *live(server)
        [estimate] = cli(*command, "--dry-run").json()
        assert not server.requests and not Path("run").exists()
        [scores] = cli(*command).json()
        assert cli(*command, "--cache", "new", "--replay", "run/replies.jsonl").json() == [scores]
    assert estimate["to_send"] == len(server.requests) == 3
    assert scores["accuracy"] == 100 and Path("run/reinflect.zip").exists()


def test_a_batch_holds_only_the_unsure_rows(cli, monkeypatch):
    monkeypatch.setattr(batches, "FIRST_POLL", 0.001)
    with serve(api := BatchServer(model)) as server:
        result = cli(*predict(server), "--batch")
    assert (len(api.live), len(api.batched)) == (1, 1) and "unparsed" not in result.err
    assert read_table("out.tsv").column("Predicted Target") == TARGETS


def test_an_ablation_shows_what_the_model_knew_beforehand(cli):
    with serve(model) as server:
        [effect] = cli("ablate", "--data", "data", "--permutations", 1, "--json", *live(server)).json()
    assert (effect["original"], effect["permuted"]) == (100, 50)
