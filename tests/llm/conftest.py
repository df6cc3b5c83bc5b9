import pytest


@pytest.fixture(autouse=True)
def _no_waiting_and_no_keys(monkeypatch):
    monkeypatch.setattr("envgen.llm.server.FIRST_DELAY", 0.001)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
