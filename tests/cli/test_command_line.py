import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reinflect import SAMPLE, read_table
from reinflect.cli.reference import reference

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "arguments",
    [["-m", "reinflect", "--help"], ["-c", "from reinflect import *; print(submit)"]],
    ids=["help", "api"],
)
def test_starting_imports_nothing_heavy(arguments):
    line = [sys.executable, "-X", "importtime", *arguments]
    run = subprocess.run(line, capture_output=True, text=True, cwd=ROOT)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "submit" in run.stdout and "reinflect.errors" in imported
    heavy = {"numpy", "scipy", "jax", "pandas", "sacrebleu", "openai", "cohere", "torch", "rich", "openpyxl"}
    assert not imported & heavy


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text().split() == reference().split(), "run `make reference`"


def test_predict_keeps_the_inputs_rows_and_columns(cli):
    Path("in.tsv").write_text("Note\tChange\tSource\nNA\tTYPE:NEG\tYo canto.\n007\tTYPE:NEG\tTú bailas.\n")
    sample = read_table(SAMPLE / "spanish-train.tsv")
    sample.take([n for n, tags in enumerate(sample.column("Change")) if tags == "TYPE:NEG"]).write("few.tsv")
    assert cli("predict", "--train", "few.tsv", "--input", "in.tsv", "--output", "out.tsv").code == 0
    table = read_table("out.tsv")
    assert table.columns == ("Note", "Change", "Source", "Predicted Target", "Confidence")
    assert table.column("Note") == ["NA", "007"]
    assert table.column("Predicted Target") == ["Yo no canto.", "Tú no bailas."]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_any_letter_is_printed_whatever_the_locale(encoding):
    Path("t.tsv").write_text("Source\tChange\tTarget\nYe' sú̠\tX\tkë̀\nYe' sú̠\tX\tsa̠wè̠\n", "utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "reinflect", "check", "t.tsv", "--json"],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
    )
    assert "sa̠wè̠" in json.loads(run.stdout.decode())[0]["message"]


def test_an_input_is_never_the_output(cli):
    shutil.copy(SAMPLE / "spanish-train.tsv", "mine.tsv")
    assert cli("predict", "--train", "mine.tsv", "--input", "mine.tsv", "--output", "./mine.tsv").code == 2
    assert Path("mine.tsv").read_bytes() == (SAMPLE / "spanish-train.tsv").read_bytes()


def test_an_unknown_system_lists_the_known_ones(cli):
    result = cli("submit", "--sample", "--system", "gpt")
    assert result.code == 2 and "openai/MODEL" in result.err


@pytest.mark.parametrize(("content", "code"), [("Source\n", 2), ("Source\tChange\tTarget\na\tX\tb\n", 0)])
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_reader_that_leaves_early_changes_no_exit_code(content, code, options):
    Path("t.tsv").write_text(content)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        command = [sys.executable, "-m", "reinflect", "check", "t.tsv", *options]
        assert subprocess.run(command, stdout=pipe, stderr=pipe).returncode == code


def test_ctrl_c_while_the_package_loads_leaves_no_traceback():
    Path("argparse_dataclass.py").write_text("raise KeyboardInterrupt\n")
    shutil.copy("argparse_dataclass.py", "sqlite3.py")
    run = subprocess.run([sys.executable, "-m", "reinflect", "--help"], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"")
