import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest

import reinflect
from reinflect.systems import cache, offline
from tests.learner import toy

ROWS = toy.rows(toy.STEMS[:4], 6)
QUERIES = [row.query for row in toy.rows(toy.STEMS[4:6], 4)]
PREDICT = "predict", "--input", "in.tsv", "--output", "out.tsv"


@pytest.fixture(autouse=True)
def files(monkeypatch):
    monkeypatch.setattr(offline, "LOADED_WEIGHTS", loaded := {})
    monkeypatch.setattr("reinflect.systems.trained.LOADED_WEIGHTS", loaded)
    reinflect.read_table(ROWS).write("train.tsv")
    reinflect.read_table(QUERIES).write("in.tsv")


@pytest.fixture
def trainings(monkeypatch):
    """The seed of each training of a quick learner, whose answer shows which training made its weights."""
    seeds = []

    class Learner:
        def __init__(self, examples, seed, weights=None):
            seeds.extend([] if weights else [seed])
            self.weights = weights or {"training": np.array(len(seeds))}

        def predict_all(self, queries):
            return [reinflect.Prediction(f"training {self.weights['training']}", 0.5) for _ in queries]

    monkeypatch.setattr(offline, "LoneWordLearner", Learner)
    return seeds


def answer(system):
    return system.predict("a", "X").text


def rewrite(path, weights=None, **changes):
    with zipfile.ZipFile(path) as old:
        stored, weights = json.loads(old.read("system.json")), weights or old.read("weights.npz")
    with zipfile.ZipFile(path, "w") as new:
        new.writestr("system.json", json.dumps(stored | changes))
        new.writestr("weights.npz", weights)


def test_the_real_learner_predicts_the_same_when_loaded_elsewhere_or_recalled(monkeypatch):
    system = reinflect.train("train.tsv", settings=reinflect.Settings(seed=3))
    expected = system.predict_all(QUERIES)
    system.save("toy.reinflect")
    assert any(found.evidence and found.alternatives for found in expected)
    monkeypatch.setenv("XDG_CACHE_HOME", "another machine")
    assert reinflect.load("toy.reinflect").predict_all(QUERIES) == expected
    monkeypatch.delattr(offline, "LoneWordLearner")
    assert reinflect.load("toy.reinflect").predict_all(QUERIES) == expected


def test_only_other_rows_seeds_or_code_train_again(trainings, monkeypatch):
    assert [answer(reinflect.train(data)) for data in (ROWS, ROWS, "train.tsv")] == ["training 1"] * 3
    assert answer(reinflect.train(ROWS[1:])) == "training 2"
    assert answer(reinflect.train(ROWS, settings=reinflect.Settings(seed=1))) == "training 3"
    monkeypatch.setattr(cache, "code_hash", lambda: "later")
    assert answer(reinflect.train(ROWS)) == "training 4"


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_made_again(trainings, damage):
    answer(reinflect.train(ROWS))
    for entry in Path("cache/reinflect").glob("*/*"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert [answer(reinflect.train(ROWS)) for _ in range(2)] == ["training 2"] * 2


def test_a_cache_that_cannot_be_written_stops_nothing(trainings):
    Path("cache").write_text("a file")
    assert answer(reinflect.train(ROWS)) == "training 1"


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 2), ("MAX_BYTES", 2500)])
def test_the_cache_drops_what_was_used_longest_ago(monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    for age, key in enumerate("ab"):
        cache.keep("weights", key, bytes(1000))
        os.utime(f"cache/reinflect/weights/{key}", (age, age))
    cache.recall("weights", "a")
    cache.keep("weights", "c", bytes(1000))
    assert sorted(os.listdir("cache/reinflect/weights")) == ["a", "c"]


def test_model_brings_its_weights_and_seed_but_leaves_the_cache_alone(cli, trainings, monkeypatch):
    assert cli("train", "--train", "train.tsv", "--seed", 7, "--output", "m").code == 0
    monkeypatch.setenv("XDG_CACHE_HOME", "another machine")
    assert cli(*PREDICT, "--model", "m").code == 0
    assert set(reinflect.read_table("out.tsv").column("Predicted Target")) == {"training 1"}
    assert cli("explain", "--model", "m", "--source", "a", "--change", "X").out.startswith("training 1")
    assert cli("ask", "--model", "m", "--input", "in.tsv", "--output", "sheet.tsv").code == 0
    assert trainings == [7] and not Path("another machine/reinflect/weights").exists()
    assert cli(*PREDICT, "--model", "m", "--seed", 0).code == 0 and trainings == [7, 0]


def test_another_release_trains_again_from_the_rows(trainings, monkeypatch):
    reinflect.train(ROWS).save("m")
    monkeypatch.setattr(cache, "code_hash", lambda: "later")
    assert answer(reinflect.load("m")) == "training 2"


def test_a_saved_system_keeps_its_rows_as_they_were_typed(cli):
    rows = [('e\u0301l  "va"\t', "A, B", "n’o\nva"), ("=1", "NOM(1,SG)", "007")]
    reinflect.train(rows, "edit-trees").save("m")
    assert [row[1:] for row in reinflect.read_table("m").rows] == rows
    assert reinflect.load("m").name == "edit-trees"


def test_every_command_that_takes_train_takes_model(cli):
    assert cli("train", "--train", "train.tsv", "--system", "edit-trees", "--output", "m").code == 0
    assert [row["system"] for row in cli("evaluate", "--model", "m", "--json").json()] == ["edit-trees"]
    assert cli("queries", "--model", "m", "--input", "in.tsv", "--output", "q.tsv").code == 0
    expected = cli("prompts", "--train", "train.tsv", "--input", "in.tsv")
    assert expected.out and cli("prompts", "--model", "m", "--input", "in.tsv") == expected
    for options in ([], ["--model", "m", "--train", "train.tsv"]):
        assert "either --train or --model" in cli(*PREDICT, *options).err
    assert "also an input" in cli("predict", "--model", "m", "--input", "in.tsv", "--output", "m").err


def test_a_file_never_chooses_code_to_run(cli):
    Path("mine.py").write_text("open('ran', 'w').close()\ntrain = lambda rows: lambda source, change: source")
    assert cli("train", "--train", "train.tsv", "--system", "mine.py", "--output", "m").code == 0
    Path("ran").unlink()
    refused = cli(*PREDICT, "--model", "m")
    with pytest.raises(reinflect.InputError, match="give `system` again"):
        reinflect.load("m")
    assert refused.code == 2 and "give --system again" in refused.err and not Path("ran").exists()
    assert cli(*PREDICT, "--model", "m", "--system", "mine.py").code == 0


def test_pickled_weights_are_refused(trainings):
    reinflect.train(ROWS).save("m")
    np.savez(buffer := io.BytesIO(), training=np.array([{}], dtype=object))
    rewrite("m", buffer.getvalue())
    with pytest.raises(reinflect.InputError, match="not plain arrays"):
        answer(reinflect.load("m"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: rewrite("m", format=2), "a later release"),
        (lambda: rewrite("m", examples=[]), "damaged"),
        (lambda: Path("m").write_bytes(Path("m").read_bytes()[:200]), "damaged"),
        (lambda: Path("m").write_bytes(Path("train.tsv").read_bytes()), "no saved system"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(cli, trainings, spoil, message):
    reinflect.train(ROWS).save("m")
    spoil()
    result = cli(*PREDICT, "--model", "m")
    assert result.code == 2 and message in result.err
