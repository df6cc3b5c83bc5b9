import pytest

from tests.design.designer import SMALL_RECIPE


@pytest.fixture
def generate(cli, tmp_path, monkeypatch):
    """Runs `generate` for a small design in an empty folder, against a server."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("envgen.llm.server.FIRST_DELAY", 0.001)
    (tmp_path / "small.yaml").write_text(SMALL_RECIPE)

    def run(server, *args, describe="a vet's front desk"):
        model = ["--model", "m", "--base-url", server.url]
        small = ["--recipe", "small.yaml", "--tasks", 4, "--workers", 1]
        return cli("generate", "--describe", describe, *model, *small, *args)

    return run
