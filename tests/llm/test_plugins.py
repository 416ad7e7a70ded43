import sys
from pathlib import Path

import pytest

import reinflect
from reinflect.llm.providers.plugin import plugins

ROWS = [("Yo canto.", "NEG", "Yo no canto.")]
PLUGIN = """
calls = []
def reply(prompt, model, temperature, max_tokens):
    calls.append(model)
    if len(calls) == 1:
        raise {"m": TimeoutError, "broken": KeyError}[model]("oops")
    return "Yo no bailo."
"""


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    Path("acme.py").write_text(PLUGIN)
    Path("acme-1.dist-info").mkdir()
    Path("acme-1.dist-info/METADATA").write_text("Name: acme\nVersion: 1\n")
    Path("acme-1.dist-info/entry_points.txt").write_text("[reinflect.providers]\nacme = acme:reply\n")
    monkeypatch.syspath_prepend(Path.cwd())
    plugins.cache_clear()
    yield
    plugins.cache_clear()
    sys.modules.pop("acme", None)


def test_another_packages_provider_is_retried_cached_and_logged():
    system = reinflect.train(ROWS, "acme/m")
    assert [system.predict("Yo bailo.", "NEG").text for _ in range(2)] == ["Yo no bailo."] * 2
    assert sys.modules["acme"].calls == ["m", "m"] and len(system.replies) == 2


def test_its_fault_stops_the_run():
    with pytest.raises(reinflect.RunError, match=r"acme failed: KeyError\('oops'\)"):
        reinflect.train(ROWS, "acme/broken").predict("Yo bailo.", "NEG")


def test_it_is_not_taken_to_follow_base_url():
    with pytest.raises(reinflect.InputError, match="finds its own server"):
        reinflect.train(ROWS, "acme/m", reinflect.Settings(base_url="http://127.0.0.1:8000/v1"))
