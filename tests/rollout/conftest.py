import json

import pytest

from tests.rollout.agents import copied


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("envgen.llm.server.FIRST_DELAY", 0.0001)


@pytest.fixture
def folder(clinic, clinic_dir, tmp_path, monkeypatch):
    """A copy of the clinic. Compiling its blueprint would take most of each test's time."""
    monkeypatch.setattr("envgen.pack.pack.parse", lambda *_: None)
    monkeypatch.setattr("envgen.pack.pack.Program", lambda _: clinic._environment.program)
    return copied(clinic_dir, tmp_path)


@pytest.fixture
def roll(cli, folder):
    def run(server, *flags, status=0):
        result = cli("rollout", folder, "--model", "m", "--base-url", server.url, "--json", *flags)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout or "null")  # a run that is given up has no summary

    return run
