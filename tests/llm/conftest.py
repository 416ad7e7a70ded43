import pytest

from reinflect.llm.transport import batches, pacing, sender


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for name in ("WAITS", "WAITS_TO_RECONNECT"):
        monkeypatch.setattr(sender, name, [wait / 1000 for wait in getattr(sender, name)])
    monkeypatch.setattr(pacing, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(batches, "FIRST_POLL", 0.001)


@pytest.fixture(params=["openai", "cohere"])
def provider(request):
    return request.param
