from functools import cache, partial

import pytest

from envgen.check.check import check_blueprint
from envgen.check.fuzz import find_faults
from tests.design.designer import SMALL_RECIPE

_checked = cache(check_blueprint)


def check_once(source, _filename, seed=0, scale=1, fill=None, **more):
    return (check_blueprint if fill else _checked)(
        source, "blueprint.py", seed, scale, fill, **more
    )


@pytest.fixture
def generate(cli, tmp_path, monkeypatch):
    """Runs `generate` for a small design in an empty folder, against a server."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("envgen.llm.server.FIRST_DELAY", 0.001)
    # The checker has tests of its own. Here it tries fewer sequences, and each draft only once.
    monkeypatch.setattr("envgen.check.fuzz.find_faults", partial(find_faults, examples=25))
    monkeypatch.setattr("envgen.design.diagnose.check_blueprint", check_once)
    monkeypatch.setattr("envgen.pack.building.check_blueprint", check_once)
    (tmp_path / "small.yaml").write_text(SMALL_RECIPE)

    def run(server, *args, describe="a vet's front desk"):
        model = ["--model", "m", "--base-url", server.url]
        small = ["--recipe", "small.yaml", "--tasks", 4, "--workers", 1]
        described = [] if describe is None else ["--describe", describe]
        return cli("generate", *described, *model, *small, *args)

    return run
