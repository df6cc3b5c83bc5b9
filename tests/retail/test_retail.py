import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from envgen.blueprint.parse import parse
from envgen.data.loading import load_world
from envgen.engine.program import Program
from envgen.episode.environment import Environment
from envgen.episode.episode import Episode

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "recipes" / "tau2_retail" / "build.py"
BENCHMARK = ROOT.parent / "shared" / "tau2-retail"


def build(*arguments):
    command = [sys.executable, BUILD, *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=1800)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    if not (BENCHMARK / "cases.jsonl").exists():
        pytest.skip(f"tau2-bench's retail data is not in {BENCHMARK}")
    recipe, folder = runpy.run_path(str(BUILD)), tmp_path_factory.mktemp("retail")
    for name, rows in recipe["convert"](json.loads((BENCHMARK / "db.json").read_bytes())).items():
        (folder / f"{name}.json").write_text(json.dumps(rows))
    program = Program(parse(recipe["BLUEPRINT"].read_text("utf-8"), "retail.py"))
    return Environment(load_world(program, folder, 0))


def test_the_tools_have_the_benchmarks_names_and_arguments(shop):
    ours = {
        tool["function"]["name"]: {
            name: schema["type"]
            for name, schema in tool["function"]["parameters"]["properties"].items()
        }
        for tool in Episode(shop, None).tools
    }
    del ours["submit_report"]
    theirs = json.loads((BENCHMARK / "tools.json").read_bytes())
    assert ours == {tool["name"]: tool["parameters"] for tool in theirs}


def test_every_recorded_case_has_the_benchmarks_outcome(shop):
    pairs = []
    for line in (BENCHMARK / "cases.jsonl").read_text("utf-8").splitlines():
        case, episode = json.loads(line), Episode(shop, None)
        for call in case["calls"]:
            result = episode.call(call["name"], call["arguments"])
            assert result.ok == call["ok"], (case["task"], call, result.error)
        pairs.append((case["outcome"], json.dumps(episode.changes(), sort_keys=True)))
    outcomes, changes = zip(*pairs, strict=True)
    assert len(pairs) == 414
    assert len(set(pairs)) == len(set(outcomes)) == len(set(changes))


def test_another_file_is_refused_by_name(tmp_path):
    (tmp_path / "db.json").write_text('{"flights": {}}')
    done = build(tmp_path / "db.json", tmp_path / "pack")
    assert done.returncode == 1
    assert "is not tau2-bench's retail db.json" in done.stderr
    assert not (tmp_path / "pack").exists()
