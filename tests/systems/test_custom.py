import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import reinflect
from reinflect import SAMPLE

ROOT = Path(__file__).parents[2]
TRAIN, DEV = SAMPLE / "spanish-train.tsv", SAMPLE / "spanish-dev.tsv"
PREDICT = "predict", "--train", TRAIN, "--input", DEV, "--output", "out.tsv", "--system"
ODD = " a\u0301’  b\u00a0"


@pytest.fixture
def mine():
    """The manual's example."""
    Path("mine.py").write_text(
        re.search("```python\n(.*?)```", (ROOT / "docs/systems.md").read_text(), re.S)[1]
    )


@pytest.mark.heavy  # It builds and installs the package.
def test_a_file_is_submitted_and_ablated_through_the_installed_package(mine):
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "data", "outputs", "*.egg-info"))
    install = "-m pip install --quiet --no-index --no-deps --no-build-isolation --target site ./source"
    subprocess.run([sys.executable, *install.split()], check=True)
    shutil.rmtree("source")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
        return subprocess.run(arguments, check=True, capture_output=True, env=environment).stdout

    assert Path(
        run(sys.executable, "-c", "import reinflect; print(reinflect.SAMPLE)").decode()
    ).is_relative_to(Path("site").resolve())
    options = "--sample", "--system", "mine.py", "--json"
    [scores] = json.loads(run("site/bin/reinflect", "submit", *options, "--out", "run"))
    [effect] = json.loads(run("site/bin/reinflect", "ablate", *options))
    assert scores["accuracy"] == pytest.approx(effect["original"]) == effect["permuted"] > 0
    assert not [f for f in reinflect.check(["run/reinflect.zip", SAMPLE]) if f.level == "error"]


def test_a_file_a_function_and_an_object_are_the_same_system(cli, mine):
    namespace = {}
    exec(Path("mine.py").read_text(), namespace)
    holder = type("Mine", (), {"train": staticmethod(namespace["train"])})()
    scores = reinflect.submit(SAMPLE, [Path("mine.py"), namespace["train"], holder]).scores
    assert [system for _, system in scores] == ["mine.py", "train", "Mine"]
    assert len(set(scores.values())) == 1 and scores["spanish", "Mine"].accuracy > 0
    assert cli("evaluate", "--train", TRAIN, "--system", "mine.py", "--json").json()[0]["accuracy"] > 0


def test_answers_are_kept_as_written_and_prints_stay_out_of_json(cli):
    Path("beside.py").write_text(f"ODD = {ODD!a}")
    Path("odd.py").write_text(
        "import beside, reinflect\nprint('loading')\n"
        "train = lambda rows: lambda source, change: print(source) or reinflect.Prediction(beside.ODD, 0.25)"
    )
    assert cli("submit", "--sample", "--system", "odd.py", "--out", "run", "--json").json()
    assert cli(*PREDICT, "odd.py").code == 0
    zipfile.ZipFile("run/reinflect.zip").extractall()
    assert set(reinflect.read_table("spanish.results.1.tsv").column("Target")) == {ODD}
    assert {row[-2:] for row in reinflect.read_table("out.tsv").rows} == {(ODD, "0.250")}


def test_a_system_sees_the_encoding_in_which_it_must_answer():
    system = reinflect.train([("e\u0301l", "X", "e\u0301l no")], lambda rows: lambda s, c: s + rows[0].target)
    assert system.predict("\u00e9l", "X").text == "e\u0301le\u0301l no"


def test_an_edited_file_is_a_different_run(mine):
    first = reinflect.submit(SAMPLE, "mine.py").folder
    Path("mine.py").write_text("train = lambda rows: lambda source, change: source")
    assert reinflect.submit(SAMPLE, "mine.py").folder != first


def test_a_function_does_not_pass_for_a_built_in_system():
    def learner(examples):
        return lambda source, change: source

    assert reinflect.train(TRAIN, learner).name == "custom-learner"


def test_another_package_adds_a_system(cli, monkeypatch):
    Path("echo_plugin.py").write_text("train = lambda rows: lambda source, change: f'{source} {change}'")
    Path("echo-1.dist-info").mkdir()
    Path("echo-1.dist-info/METADATA").write_text("Name: echo\nVersion: 1\n")
    Path("echo-1.dist-info/entry_points.txt").write_text("[reinflect.systems]\necho = echo_plugin:train\n")
    monkeypatch.syspath_prepend(Path.cwd())
    assert reinflect.train(TRAIN, "echo").predict("a", "x").text == "a X"
    assert "echo, FILE.py" in cli(*PREDICT, "eco").err


@pytest.mark.parametrize(
    ("source", "code", "message"),
    [
        ("def train(", 2, "SyntaxError"),
        ("raise SystemExit", 2, "could not be loaded"),
        ("x = 1", 2, "must define train(examples)"),
        ("def train(rows): pass", 2, "must return a function"),
        ("def train(rows):\n    1 / 0", 1, 'bad.py", line 2'),
        ("train = lambda rows: lambda s, c: {}[s]", 1, "bad.py failed on “"),
        ("train = lambda rows: lambda s, c: None", 1, "it returned None"),
        ("import reinflect\ntrain = lambda rows: lambda s, c: reinflect.Prediction(s, 80)", 1, "from 0 to 1"),
    ],
)
def test_a_faulty_system_is_told_what_went_wrong(cli, source, code, message):
    Path("bad.py").write_text(source)
    result = cli(*PREDICT, "bad.py")
    assert result.code == code and message in result.err and "custom.py" not in result.err
    assert not Path("out.tsv").exists()
