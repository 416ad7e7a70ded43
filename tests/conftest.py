import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from reinflect.cli import main
from reinflect.learner import ensemble

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

CASES = Path(__file__).with_name("cases")
DATA = os.environ.get("REINFLECT_DATA") and Path(os.environ["REINFLECT_DATA"]).resolve()


@pytest.fixture(scope="session")
def data():
    if not DATA:
        pytest.skip("REINFLECT_DATA does not name the folder of evaluation data")
    return DATA


@pytest.fixture(scope="session")
def official(data):
    return data / "americasnlp" / "2025"


@pytest.fixture(scope="session", autouse=True)
def compile_once(tmp_path_factory):
    """The commands that tests start share JAX's compiled code."""
    os.environ["JAX_COMPILATION_CACHE_DIR"] = str(tmp_path_factory.mktemp("jax"))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test runs in an empty folder, with no keys and a cache and records of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    for name in ("OPENAI_API_KEY", "CO_API_KEY", "COHERE_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def two_networks(monkeypatch):
    """For a file of words, which a third of the usual networks learn in a third of the time."""
    [(role, _, rate)] = ensemble.WORDS.roles
    monkeypatch.setattr(ensemble, "WORDS", ensemble.WORDS._replace(roles=[(role, 2, rate)], undoing=2))


@dataclass
class Result:
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run the real command line in this process."""

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Result(code, *capsys.readouterr())

    return run
