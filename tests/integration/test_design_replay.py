"""A capable model's recorded replies, unedited, still make verified packs of full size."""

import json

import pytest
import yaml
from jsonschema import validate

import envgen
from envgen.blueprint.parse import parse
from envgen.design.api import read_api
from envgen.llm.reply import estimate_tokens
from tests.design.designer import RECORDED, recorded

INPUTS = {
    "bike_share": ["--describe", "the help desk of a city bike-share scheme"],
    "storage": ["--describe", "the customer line of a self-storage company"],
    "theatre": [
        "--describe",
        "the box office of a regional theatre, with season tickets and gift vouchers",
    ],
    "roster": [
        "--describe",
        "an internal tool with which hospital ward managers handle rosters, leave and agency cover",
    ],
    "leisure": ["--describe", RECORDED / "inputs" / "handbook.md"],
    "courier": ["--from", RECORDED / "inputs" / "openapi.yaml"],
}


@pytest.mark.parametrize("name", INPUTS)
def test_recorded_replies_make_a_verified_pack(cli, tmp_path, name):
    given = INPUTS[name]
    if name == "courier":
        # The replies mock neither the photo nor the metadata, and spell one name with `_`.
        api = yaml.safe_load(
            given[1]
            .read_text()
            .replace("redirect-to-locker", "redirect_to_locker")
            .replace("metadata: {type: object}", "")
        )
        del api["paths"]["/claims/{claimId}/photo"]
        given = ["--from", tmp_path / "api.json"]
        given[1].write_text(json.dumps(api))
    out, count = tmp_path / "pack", 200 if name == "bike_share" else 500
    with recorded(name) as server:
        model = ["--model", "m", "--base-url", server.url]
        result = cli("generate", *given, *model, "--tasks", count, "-o", out)
    assert result.exit_code == 0, result.output
    replies = [path.read_text("utf-8") for path in (RECORDED / name).glob("*.txt")]
    tokens = sum(map(estimate_tokens, [*(body["messages"] for body in server.requests), *replies]))
    print(name, tokens)
    assert tokens < 115_000
    verified = cli("verify", out)
    assert verified.exit_code == 0, verified.output
    tasks = envgen.load(out).tasks
    blueprint = parse((out / "blueprint.py").read_text("utf-8"), name)
    assert len(tasks) == count
    assert len(blueprint.entities) >= 8
    assert len(blueprint.tools) >= 18
    assert len(blueprint.rules) >= 10
    assert len({request for task in tasks for request in task.requests}) >= 15
    if name == "courier":
        schemas = {tool.name: tool.schema for tool in read_api(given[1]).tools}
        calls = [call for task in tasks for call in task.solution if call["name"] in schemas]
        assert len(calls) > count
        for call in calls:
            validate(call["arguments"], schemas[call["name"]] | {"additionalProperties": False})
