"""Real training of the built-in tiny model."""

import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

import reinflect
from reinflect.finetune.copies import Copies

pytestmark = pytest.mark.heavy

TINY = ("finetune", "--model", "tiny", "--learning-rate", 0.003, "--batch-size", 4, "--json")
TRAIN, DEV = "data/spanish-train.tsv", "data/spanish-dev.tsv"


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def taught(monkeypatch):
    """The lessons that training asks for. It fails in place of lesson number `fail_at`."""

    class Taught(list):
        fail_at, failure = None, KeyboardInterrupt

    examples, make = Taught(), Copies.__getitem__

    def watched(self, number):
        if len(examples) == examples.fail_at:
            examples.fail_at = None
            raise examples.failure
        examples.append(make(self, number))
        return examples[-1]

    monkeypatch.setattr(Copies, "__getitem__", watched)
    return examples


def stored(path):
    return json.loads(Path(path).read_bytes())


def test_a_tiny_model_learns_from_deranged_copies_to_translate_the_original(cli):
    (size,) = cli(*TINY, "--puzzle", "velu.json", "--copies", 50, "--steps", 300, "--out", "run").json()
    assert size["last_loss"] < size["first_loss"] / 10
    answers = stored("run/copies-50.repeat-0.json")
    # Rounding differs between processors, and some trainings miss one.
    assert (
        sum(map(str.__eq__, answers["given_pairs"], ["dog", "big dog", "hut", "two big huts"], strict=True))
        >= 3
    )
    assert size["given_bleu_2"] > 40 and len(answers["questions"]) == 2


def test_the_loss_falls_on_deranged_madak(cli, data):
    madak = data / "puzzles" / "madak.json"
    (size,) = cli(*TINY, "--puzzle", madak, "--copies", 5, "--shots", 2, "--steps", 100).json()
    assert size["setting"] == "madak" and size["last_loss"] < size["first_loss"] / 2


@pytest.mark.parametrize(
    ("options", "setting", "topics"),
    [
        ((), "velu", {"dog"}),
        (("--add", "orrin.json"), "velu + orrin", {"dog", "bird"}),
        (("--add", "orrin.json", "velu.json", "--hold-out"), "velu held out", {"bird"}),
    ],
)
def test_each_setting_trains_on_its_own_languages(cli, taught, options, setting, topics):
    (size,) = cli(*TINY, "--puzzle", "velu.json", "--copies", 1, "--steps", 2, *options).json()
    assert size["setting"] == setting
    assert {topic for topic in ("dog", "bird") for example in taught if topic in example.input} == topics


def test_a_sweep_averages_repeats_plots_each_size_and_is_not_trained_twice(cli, taught):
    command = (
        *TINY,
        "--puzzle",
        "velu.json",
        "--copies",
        10,
        1,
        "--repeats",
        2,
        "--steps",
        1,
        "--out",
        "run",
    )
    sizes = cli(*command).json()
    assert [size["copies"] for size in sizes] == [1, 10]
    first, second = (stored(f"run/copies-10.repeat-{repeat}.json")["losses"][0] for repeat in (0, 1))
    assert first != second and sizes[1]["last_loss"] == pytest.approx((first + second) / 2)
    notes = [title.text for title in ElementTree.parse("run/bleu-2.svg").findall(".//{*}title")]
    assert {f"{size['copies']}: {size['bleu_2']:.2f}" for size in sizes} <= set(notes)
    assert cli(*command).json() == sizes and len(taught) == 16
    assert "different run" in cli(*command, "--seed", 1).err
    assert cli(*command, "--seed", 1, "--overwrite").json() != sizes


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_stopped_run_resumes_to_the_very_same_model(cli, taught, monkeypatch, failure):
    # A model in a folder, with dropout, so that random numbers have to resume too.
    assert cli(*TINY, "--train", TRAIN, "--steps", 1, "--out", "base").code == 0
    config = Path("base/model/config.json")
    config.write_text(json.dumps(stored(config) | {"dropout_rate": 0.1}))
    command = (*TINY, "--train", TRAIN, "--steps", 6, "--model", "base/model", "--out")
    assert cli(*command, "whole").code == 0
    if failure is OSError:  # A crash leaves only the checkpoints that time brought.
        monkeypatch.setattr("reinflect.finetune.training.CHECKPOINT_SECONDS", 0)
    taught.fail_at, taught.failure = len(taught) + 4 * 4 + 1, failure
    assert cli(*command, "parts").code == (1 if failure is OSError else 130)
    taught.clear()
    assert "Resuming after step 4" in cli(*command, "parts").err and len(taught) == 2 * 4
    for name in ("model/model.safetensors", "system.json"):
        assert Path("parts", name).read_bytes() == Path("whole", name).read_bytes()
    assert not Path("parts/checkpoint.pt").exists()


def test_another_runs_checkpoint_is_not_resumed_and_a_damaged_one_is_named(cli, taught):
    command = (*TINY, "--train", TRAIN, "--steps", 3, "--out", "run")
    taught.fail_at = 5
    assert cli(*command).code == 130
    whole = Path("run/checkpoint.pt").read_bytes()
    Path("run/checkpoint.pt").write_bytes(whole[:1000])
    assert "damaged" in cli(*command).err
    Path("run/checkpoint.pt").write_bytes(whole)
    taught.clear()
    assert cli(*command, "--shots", 1, "--overwrite").code == 0 and len(taught) == 3 * 4


def test_a_stopped_run_goes_on_where_nothing_records_its_files(cli, taught, monkeypatch, tmp_path):
    command = (*TINY, "--train", TRAIN, "--steps", 3, "--out", "run")
    taught.fail_at = 5
    assert cli(*command).code == 130
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "elsewhere"))
    result = cli(*command)
    assert result.code == 0 and "Resuming" in result.err


def test_a_failed_start_does_not_claim_the_folder(cli):
    result = cli(*TINY, "--train", TRAIN, "--model", "./data", "--out", "run")
    assert result.code == 2 and "could not load" in result.err
    result = cli(*TINY, "--train", TRAIN, "--learning-rate", 1e30, "--steps", 20, "--out", "run")
    assert result.code == 1 and "diverged" in result.err and not Path("run").exists()


def test_the_result_is_a_system_for_predict_submit_and_ablate(cli):
    (tuned,) = cli(*TINY, "--data", "data", "--steps", 60, "--shots", 1, "--out", "mine").json()
    assert tuned["system"] == "finetuned/mine" and tuned["last_loss"] < tuned["first_loss"]
    system = ("--system", tuned["system"])
    assert cli("predict", "--train", TRAIN, "--input", DEV, "--output", "out.tsv", *system).code == 0
    predicted = reinflect.read_table("out.tsv").column("Predicted Target")
    assert len(predicted) == 2 and "corre" not in predicted
    assert cli("submit", "--data", "data", "--out", "sent", *system).code == 0
    assert zipfile.ZipFile("sent/reinflect.zip").namelist()
    assert reinflect.read_table("sent/finetuned-mine/spanish-dev.tsv").column("Predicted Target") == predicted
    (effect,) = cli("ablate", "--data", "data", "--permutations", 1, "--json", *system).json()
    assert effect["system"] == "finetuned/mine"


def test_a_system_is_asked_as_it_was_taught_and_never_scored_on_what_it_learnt(cli, monkeypatch):
    from reinflect.llm.local.seq2seq import Seq2Seq

    assert cli(*TINY, "--train", TRAIN, "--steps", 1, "--shots", 1, "--out", "mine").code == 0
    asked = []
    monkeypatch.setattr(Seq2Seq, "answer", lambda self, inputs, rooms: asked.extend(inputs) or [""])
    prediction = reinflect.train(TRAIN, "finetuned/mine").predict("cantas", "type:neg")
    assert asked == ["canta | TYPE:NEG = no canta; cantas | TYPE:NEG"]
    assert prediction.text == "cantas" and prediction.unparsed
    result = cli("evaluate", "--train", TRAIN, "--system", "finetuned/mine")
    assert result.code == 2 and "holds out" in result.err


def test_an_answer_does_not_depend_on_its_neighbours_and_is_one_clean_line():
    from reinflect.llm.local.seq2seq import Seq2Seq

    model = Seq2Seq("tiny")
    inputs, rooms = ["a much longer line than the others", "b\t", "c </s> d\x01"], [9, 2, 5]
    together = model.answer(inputs, rooms)
    assert together == [model.answer([text], [room])[0] for text, room in zip(inputs, rooms, strict=True)]
    assert all(text.isprintable() for text in together)


def test_a_long_sequence_keeps_its_question_and_special_tokens_stay_text(monkeypatch):
    from reinflect.llm.local import seq2seq

    monkeypatch.setattr(seq2seq, "MAX_TOKENS", 12)
    model = seq2seq.Seq2Seq("tiny")

    def loss(text):
        return model.loss([text], ["yes"]).item()

    assert loss("aaaa; the question") == loss("bbbb; the question") != loss("aaaa; the quest")
    assert loss("a </s> b") != loss("a</s>b")


@pytest.mark.parametrize("method", ["forward", "generate"])
def test_running_out_of_memory_on_apple_is_one_line(cli, monkeypatch, method):
    from transformers import T5ForConditionalGeneration

    def full(*arguments, **options):
        raise RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)")

    monkeypatch.setattr(T5ForConditionalGeneration, method, full)
    result = cli(*TINY, "--puzzle", "velu.json", "--copies", 1, "--steps", 1)
    assert result.code == 1 and "is out of memory; " in result.err
