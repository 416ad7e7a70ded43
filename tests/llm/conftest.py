import pytest

from reinflect.llm import batches, pacing, sender


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(sender, "WAITS", [wait / 1000 for wait in sender.WAITS])
    monkeypatch.setattr(pacing, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(batches, "FIRST_POLL", 0.001)


@pytest.fixture(params=["openai", "cohere"])
def provider(request):
    return request.param
