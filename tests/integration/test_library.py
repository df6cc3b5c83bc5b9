"""500 tasks of every domain, and a sample of the fused pairs. `-k NAME` picks one domain."""

import json
import subprocess
import sys
from random import Random

import pytest

import envgen
from envgen.blueprint.parse import parse
from envgen.domains import domains
from envgen.fusion.bridges import bridged_services
from envgen.resources import built_ins, bundled
from tests.fusion.measures import carries_a_value, services_asked
from tests.fusion.packs import generate

TASKS = 500
KINDS = {"choice", "investigation", "plan", "duty"}
NAMES = [domain.name for domain in domains()]
ADDED = [name for name in NAMES if name not in built_ins()]
SOURCES = {domain.name: domain.path.read_text("utf-8") for domain in domains()}
CURRENCY = {name: parse(source, name).service.currency for name, source in SOURCES.items()}
# A sample, each with a partner of the same currency. test_fusion.py has the built-ins' pairs.
PAIRS = [
    (name, Random(name).choice([n for n in NAMES if n != name and CURRENCY[n] == CURRENCY[name]]))
    for name in ADDED[::4]
]


BRIDGES = sorted((bundled("blueprints") / "bridges").glob("*.py"))


def run(*command):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def pack_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")

    def pack(name):
        if not (folder / name).exists():
            run("envgen", "generate", name, "-o", folder / name, "--tasks", TASKS)
        return envgen.load(folder / name)

    return pack


def blueprint_of(pack):
    return parse((pack.path / "blueprint.py").read_text("utf-8"), "blueprint.py")


@pytest.mark.parametrize("name", NAMES)
def test_verify_and_the_validators_find_nothing(pack_of, name):
    pack = pack_of(name)
    assert (pack.name, len(pack.tasks)) == (name, TASKS)
    run("envgen", "verify", pack.path)
    run("validators", pack.path)


@pytest.mark.parametrize("name", NAMES)
def test_every_request_has_a_task(pack_of, name):
    pack = pack_of(name)
    assert {r for task in pack.tasks for r in task.requests} == set(blueprint_of(pack).requests)


@pytest.mark.parametrize("name", NAMES)
def test_the_careless_agent_passes_at_most_30_percent(pack_of, name):
    quality = json.loads((pack_of(name).path / "quality.json").read_bytes())
    assert quality["shortcuts"]["careless"] <= 0.3


@pytest.mark.parametrize("name", ADDED)
def test_it_is_as_large_as_a_built_in_and_has_three_kinds_of_problem(pack_of, name):
    pack = pack_of(name)
    blueprint = blueprint_of(pack)
    assert len(json.loads((pack.path / "ontology.json").read_bytes())["entities"]) >= 8
    assert len(blueprint.tools) >= 18
    assert len(blueprint.rules) >= 10
    assert len(blueprint.requests) >= 15
    assert len(KINDS & {tag for task in pack.tasks for tag in task.tags}) >= 3


@pytest.mark.parametrize("name", ADDED)
def test_each_request_has_six_wordings(pack_of, name):
    requests = blueprint_of(pack_of(name)).requests
    assert [key for key, request in requests.items() if len(request.wordings) < 6] == []


@pytest.mark.parametrize("pair", PAIRS, ids="+".join)
def test_it_fuses_with_another_domain(cli, tmp_path, pair):
    result = generate(tmp_path / "pack", *pair, tasks=40)
    assert result.exit_code == 0, result.output
    assert sum(len(services_asked(t)) > 1 for t in envgen.load(tmp_path / "pack").tasks) >= 10
    verified = cli("verify", tmp_path / "pack")
    assert verified.exit_code == 0, verified.output


@pytest.mark.parametrize("bridge", BRIDGES, ids=lambda path: path.stem)
def test_a_bridge_joins_its_services_by_itself_and_its_tasks_carry_values(cli, tmp_path, bridge):
    source = bridge.read_text("utf-8")
    result = generate(tmp_path / "pack", *bridged_services(source), tasks=100)
    assert result.exit_code == 0, result.output
    pack = envgen.load(tmp_path / "pack")
    asked = {name for task in pack.tasks for name in task.requests if name.startswith("bridge__")}
    assert len(asked) == source.count("\n@request")
    assert sum(carries_a_value(pack, task) for task in pack.tasks) >= 10
    verified = cli("verify", pack.path)
    assert verified.exit_code == 0, verified.output
