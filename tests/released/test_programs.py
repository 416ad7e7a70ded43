"""Every program and command that the released manual shows, on small files with the names that it uses."""

import glob
import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

import reinflect
from reinflect.cli import parser_for
from reinflect.llm.providers.endpoint import VENDORS
from tests.loopback import serve
from tests.syntax import treebanks

HERE = Path(__file__).parent
BLOCKS = re.findall("```(sh|python)\n(.*?)```", (HERE / "programs.md").read_text(), re.S)
PUZZLE = {
    "source_language": "tavi",
    "target_language": "english",
    "train": [["mo suni", "He sleeps."], ["ke doku", "You carry."]],
    "test": [["ke suni", "You sleep.", ">"]],
}


@pytest.fixture
def server(monkeypatch):
    """It stands in for the vendor, as the folder `DIR` does for the official data."""
    with serve(lambda request: "No canto.") as server:
        monkeypatch.setitem(VENDORS, "openai", replace(VENDORS["openai"], url=server.url))
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setattr("reinflect.cli.run_options.fetch", lambda: Path("DIR"))
        yield server


@pytest.fixture(autouse=True)
def files():
    shutil.copytree(HERE / "stored/data", "DIR")
    for name in ("maya-train.tsv", "FILE"):
        shutil.copy("DIR/spanish-train.tsv", name)
    for name in ("a.tsv", "b.tsv", "c.tsv", "ours.tsv", "theirs.tsv"):
        shutil.copy(HERE / "stored/run/openai-m/spanish-dev.tsv", name)
    for name in ("outputs/RUN", "their-run"):
        shutil.copytree(HERE / "stored/run", name)
    Path("puzzles").mkdir()
    texts = {"train.conllu": treebanks.TRAIN, "test.conllu": treebanks.TEST}
    texts |= dict.fromkeys(["sentences.txt", "oraciones.txt"], "Yo canto una canción.\n")
    texts |= dict.fromkeys(["madak.json", "puzzles/madak.json"], json.dumps(PUZZLE))
    for name, text in texts.items():
        Path(name).write_text(text)


def accept_all(sheet):
    book = openpyxl.load_workbook(sheet)
    for cell in book.active["D"][1:]:
        cell.value = 1
    book.save(sheet)


@pytest.mark.heavy  # It trains the learner many times.
def test_the_commands_still_run(cli, server):
    script = "".join(text for kind, text in BLOCKS if kind == "sh").replace("\\\n", "")
    for line in script.replace("http://127.0.0.1:8000", server.url).splitlines():
        program, *words = shlex.split(line, comments=True)
        arguments = [found for word in words for found in glob.glob(word) or [word]]
        if program == "python":
            exec(arguments[-1])
        elif (
            program == "reinflect" and "finetune" in line
        ):  # These take hours. tests/finetune runs small ones.
            parser_for(arguments[0]).parse_args(arguments[1:])
        elif program == "reinflect":
            result = cli(*arguments)
            assert result.code == 0, (line, result.err)
            if arguments[0] == "ask":
                accept_all(arguments[-1])
    assert server.requests and Path("lesson.html").exists()


@pytest.mark.heavy  # It needs torch.
def test_the_programs_still_run(server, monkeypatch):
    small = reinflect.Recipe(model="tiny", shots=1, steps=2)
    monkeypatch.setattr("reinflect.finetune.tables.Recipe", lambda: small)
    for program in (text for kind, text in BLOCKS if kind == "python"):
        program = re.sub("# After the speaker.*", "accept_all('review.xlsx')", program)
        exec(program.replace("steps=500", "steps=2"), {"reinflect": reinflect, "accept_all": accept_all})
    assert all(Path(name).exists() for name in ("best.tsv", "exercises.html", "maya-model", "parsed.conllu"))
