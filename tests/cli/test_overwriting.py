"""A file is replaced only if we wrote it and nobody has changed it since."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from reinflect import SAMPLE, InputError, read_table
from reinflect.cli import command, command_names
from reinflect.files import reserved, write_atomically
from reinflect.systems.cache import code_hash
from tests.loopback import serve

TRAIN = "--train data/toy-train.tsv"
DEV = "data/toy-dev.tsv"
HOSTED = "--system openai/m --base-url URL --cache none"
TUNE = "finetune --model tiny --steps 1 --copies 1 --out out"
WRITERS = [
    f"ablate --data data --permutations 1 --out out {HOSTED}",
    f"ask {TRAIN} --input {DEV} --output out/a.xlsx",
    f"combine {TRAIN} --predictions predicted.tsv --output out/a.tsv",
    f"evaluate {TRAIN} --out out {HOSTED}",
    "report predicted.tsv --output out/a.html",
    f"exercises --input {DEV} --output out/a.html",
    "import grid.csv --output out/a.tsv",
    f"paradigm {TRAIN} --source kelo --output out/a.xlsx",
    f"parse --input a.conllu --output out/a.conllu --save-split out {HOSTED}",
    "permute --data data --out out",
    f"predict {TRAIN} --input {DEV} --output out/a.csv {HOSTED}",
    f"puzzle a.json --output out/a.xlsx {HOSTED}",
    f"queries {TRAIN} --input {DEV} --output out/a.tsv",
    f"submit --data data --out out {HOSTED}",
    f"train {TRAIN} --system edit-trees --output out/a.reinflect",
    f"{TUNE} --puzzle a.json",
]
"""A line for each command that writes. All that it writes is under `out`."""
SUBMIT = "submit", "--data", "data", "--system", "edit-trees", "--out", "out"
PREDICT = "predict", *TRAIN.split(), "--input", DEV, "--system", "edit-trees", "--output"


@pytest.fixture(autouse=True)
def inputs(own_folder):
    Path("data").mkdir()
    for split, verbs in {"train": ["palo", "timo"], "dev": ["kelo"], "test": ["suno"]}.items():
        rows = "".join(f"na {verb}\tNEG\tma na {verb}\n" for verb in verbs)
        Path(f"data/toy-{split}.tsv").write_text("Source\tChange\tTarget\n" + rows)
    Path("predicted.tsv").write_text(
        "Source\tChange\tTarget\tPredicted Target\nna kelo\tNEG\tma\tma na kelo\n"
    )
    Path("grid.csv").write_text("Verb,Present,Past\npalo,na palo,na paloke\n")
    Path("a.conllu").write_text("".join(f"1\tw{n}\t_\t_\t_\t_\t0\troot\t_\t_\n\n" for n in range(20)))
    puzzle = {
        "source_language": "velu",
        "train": [["mo", "dog"], ["te", "hut"]],
        "test": [["mona", "dogs", ">"]],
    }
    Path("a.json").write_text(json.dumps(puzzle))


def contents(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_every_command_that_writes_is_tested():
    fields = {name: command(name).Options.__dataclass_fields__.keys() for name in command_names()}
    writing = {name for name in fields if fields[name] & {"out", "output"}}
    assert writing == {line.split()[0] for line in WRITERS}


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(line, marks=[pytest.mark.heavy] * line.startswith(TUNE), id=line.split()[0])
        for line in WRITERS
    ],
)
def test_no_command_replaces_a_file_that_a_person_has_changed(cli, line):
    with serve(lambda request: "ma na kelo") as server:
        arguments = line.replace("URL", server.url).split()
        assert cli(*arguments).code == cli(*arguments).code == 0
        server.requests.clear()
        written = contents()
        assert written
        for path, content in written.items():
            path.write_bytes(content + b"mine")
            result = cli(*arguments)
            assert result.code == 2 and "--overwrite" in result.err, path
            assert contents() == written | {path: content + b"mine"} and not server.requests
            path.write_bytes(content)
        for path in written:
            path.write_bytes(b"mine")
        assert cli(*arguments, "--overwrite").code == 0
        assert contents().keys() == written.keys() and b"mine" not in contents().values()


def test_a_read_only_file_is_kept_and_a_replaced_one_keeps_its_permissions_and_links(cli):
    os.symlink("real.tsv", "link.tsv")
    assert cli(*PREDICT, "link.tsv").code == 0
    os.chmod("real.tsv", 0o444)
    assert "read-only" in cli(*PREDICT, "link.tsv").err
    os.chmod("real.tsv", 0o640)
    assert cli(*PREDICT, "link.tsv").code == 0
    assert stat.S_IMODE(os.stat("real.tsv").st_mode) == 0o640 and os.path.islink("link.tsv")


@pytest.mark.parametrize(
    ("output", "marker", "cause"),
    [
        ("a.xlsx", "~$a.xlsx", "is open"),
        ("a.xlsx", ".~lock.a.xlsx#", "is open"),
        ("a.xlsx/b.tsv", "other", "cannot be written there"),
        ("data", "other", "is a folder"),
    ],
)
def test_what_cannot_be_written_is_named_before_the_inputs_are_read(cli, output, marker, cause):
    assert cli(*PREDICT, "a.xlsx").code == 0
    Path(marker).touch()
    Path(DEV).unlink()
    result = cli(*PREDICT, output, "--overwrite")
    assert result.code == 2 and result.err.startswith(f"error: {output}") and cause in result.err


def test_python_callers_get_the_rule_and_no_records_are_needed_to_write(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", os.path.abspath("a.json/state"))
    read_table(DEV).write("a.tsv")
    with pytest.raises(InputError, match="no record"):
        write_atomically("a.tsv", "new")
    read_table(DEV).write("a.tsv", overwrite=True)


@pytest.mark.parametrize("name", ["report.html", "reinflect.zip"])
def test_a_users_own_file_in_a_runs_folder_is_kept(cli, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    assert cli(*SUBMIT).code == 2
    cli(*SUBMIT, "--limit", 1)
    assert Path("out", name).read_text() == "mine"


def test_a_run_clears_away_the_one_that_it_overwrites_except_what_was_changed(cli):
    assert cli(*SUBMIT, "--team", "old").code == 0
    Path("out/edit-trees/toy-test.tsv").write_text("mine")
    Path("data/toy-test.tsv").unlink()
    assert "toy-test.tsv is from an earlier run" in cli(*SUBMIT, "--overwrite").err
    assert not Path("out/old.zip").exists() and Path("out/edit-trees/toy-test.tsv").read_text() == "mine"


def test_two_runs_cannot_work_in_one_folder(cli):
    with reserved(Path("out")):
        assert "another run is at work" in cli(*SUBMIT, "--overwrite").err
    assert cli(*SUBMIT).code == 0


def test_a_rerun_that_fails_while_writing_leaves_the_last_run_whole(cli, monkeypatch):
    assert cli(*SUBMIT).code == 0
    before = contents()

    def fill_the_disk(path, partial):
        if path.suffix == ".zip":
            raise OSError(28, "No space left on device", partial)

    monkeypatch.setattr(shutil, "copymode", fill_the_disk)
    result = cli(*SUBMIT, "--seed", 1, "--overwrite")
    assert result.code == 1 and "reinflect.zip: " in result.err and "partial" not in result.err
    assert contents() == before


def test_a_runs_fingerprint_follows_the_code(cli, monkeypatch):
    for name in ("reinflect", "selection", "permute"):
        shutil.copytree(SAMPLE.parents[2] / name, name, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr("reinflect.systems.cache.__file__", str(Path("reinflect/systems/cache.py").resolve()))
    monkeypatch.setattr("reinflect.experiments.run.code_hash", code_hash.__wrapped__)  # As in a new process.
    for line in ("", "", "# changed\n"):
        with open("reinflect/learner/model.py", "a") as file:
            file.write(line)
        assert cli(*SUBMIT[:-2]).code == 0
    assert len(list(Path("outputs").iterdir())) == 2


def test_a_folder_whose_manifest_lists_no_files_or_code_still_opens(cli):
    cli(*SUBMIT)
    manifest = json.loads(Path("out/manifest.json").read_text())
    del manifest["files"], manifest["options"]["code_sha256"]
    Path("out/manifest.json").write_text(json.dumps(manifest))
    assert cli("report", "out", "--output", "a.html").code == cli(*SUBMIT, "--overwrite").code == 0


@pytest.mark.parametrize("null", [None, "\0"])
def test_a_null_anywhere_in_a_manifest_gives_no_traceback(cli, null):
    cli(*SUBMIT)
    manifest = json.loads(Path("out/manifest.json").read_text())
    broken = [manifest | {key: null} for key in manifest]
    broken += [
        manifest | {"answers": [manifest["answers"][0] | {key: null}]} for key in manifest["answers"][0]
    ]
    for content in broken:
        Path("out/manifest.json").write_text(json.dumps(content))
        assert cli("report", "out", "--output", "a.html").code in (0, 2)
        assert cli(*SUBMIT, "--overwrite").code == 0
