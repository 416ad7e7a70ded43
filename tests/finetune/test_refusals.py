"""What `finetune` says before it needs torch."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

TRAIN = "data/spanish-train.tsv"
PREDICT = f"predict --train {TRAIN} --input data/spanish-dev.tsv --output out.tsv --system finetuned/mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give one of"),
        (f"--puzzle velu.json --train {TRAIN}", "give one of"),
        ("--puzzle velu.json --copies 0", "from 1 to 2,000"),
        (f"--train {TRAIN} --copies 2001", "from 1 to 2,000"),
        (f"--train {TRAIN} --copies 1 5", "go with --puzzle"),
        (f"--train {TRAIN} --languages spanish", "goes with --data"),
        ("--data data --languages maya", "no files for maya"),
        ("--puzzle velu.json --steps 0", "at least 1"),
        ("--puzzle velu.json --steps 10000000", "limit"),
        ("--puzzle velu.json --repeats 0", "at least 1"),
        ("--puzzle velu.json --shots -1", "negative"),
        ("--puzzle velu.json --learning-rate nan", "above 0"),
        ("--puzzle velu.json --hold-out --add velu.json", "nothing is left"),
        ("--puzzle velu.json --add absent.json", "absent.json"),
        (f"--puzzle {TRAIN}", "not JSON"),
        ("--puzzle velu.json --out data", "exists already"),
    ],
)
def test_bad_usage_is_named_and_writes_nothing(cli, arguments, message):
    before = set(Path().rglob("*"))
    result = cli("finetune", *arguments.split())
    assert result.code == 2 and message in result.err
    assert set(Path().rglob("*")) == before


def test_a_puzzle_without_answers_is_refused_before_training(cli):
    Path("velu.json").write_text(Path("velu.json").read_text().replace('">"', '"<"'))
    result = cli("finetune", "--puzzle", "velu.json")
    assert result.code == 2 and "nothing to score" in result.err


def test_the_model_to_start_from_is_never_overwritten(cli):
    Path("mine/model").mkdir(parents=True)
    result = cli("finetune", "--train", TRAIN, "--model", "mine/model", "--out", "mine", "--overwrite")
    assert result.code == 2 and "also an input" in result.err


@pytest.mark.parametrize(
    ("metadata", "message"), [(None, "no fine-tuned"), ("[]", "no fine-tuned"), ('{"format": 2}', "upgrade")]
)
def test_a_folder_that_holds_no_usable_system_is_named(cli, metadata, message):
    Path("mine").mkdir()
    if metadata:
        Path("mine/system.json").write_text(metadata)
    result = cli(*PREDICT.split())
    assert result.code == 2 and message in result.err


@pytest.mark.parametrize("command", ["finetune --puzzle velu.json", PREDICT])
def test_without_the_extra_it_says_what_to_install(command):
    Path("mine").mkdir()
    metadata = {"format": 1, "run": "", "shots": None, "learnt": [], "losses": []}
    Path("mine/system.json").write_text(json.dumps(metadata))
    program = "import sys; sys.modules['torch'] = None; from reinflect.cli import main; sys.exit(main())"
    run = subprocess.run([sys.executable, "-c", program, *command.split()], capture_output=True, text=True)
    assert run.returncode == 1 and "pip install '.[finetune]'" in run.stderr
    assert "Traceback" not in run.stderr and not Path("outputs").exists()
