"""A capable model's recorded replies, unedited, still make verified packs of full size."""

import pytest

import envgen
from envgen.blueprint.parse import parse
from tests.design.designer import RECORDED, recorded  # noqa: F401

INPUTS = {
    "bike_share": ["--describe", "the help desk of a city bike-share scheme"],
}


@pytest.mark.parametrize("name", INPUTS)
def test_recorded_replies_make_a_verified_pack(cli, tmp_path, name):
    out, count = tmp_path / "pack", 200 if name == "bike_share" else 500
    with recorded(name) as server:
        model = ["--model", "m", "--base-url", server.url]
        result = cli("generate", *INPUTS[name], *model, "--tasks", count, "-o", out)
    assert result.exit_code == 0, result.output
    verified = cli("verify", out)
    assert verified.exit_code == 0, verified.output
    tasks = envgen.load(out).tasks
    blueprint = parse((out / "blueprint.py").read_text("utf-8"), name)
    assert len(tasks) == count
    assert len(blueprint.entities) >= 8
    assert len(blueprint.tools) >= 18
    assert len(blueprint.rules) >= 10
    assert len({request for task in tasks for request in task.requests}) >= 15
