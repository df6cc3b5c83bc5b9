"""Every built-in's service: against the engine, under the validators, and without envgen."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal

import pytest
from mcp import Client, StdioServerParameters

import envgen
from envgen.resources import built_ins
from tests.emit.harness import ROOT, assert_equivalent, emit
from validators.validate import validate

NAMES = sorted(built_ins())


@pytest.fixture(scope="module", params=NAMES)
def folder(request, tmp_path_factory):
    out = tmp_path_factory.mktemp(request.param) / "pack"
    command = ["generate", request.param, "--tasks", "60", "-o", out]
    subprocess.run([sys.executable, "-m", "envgen", *command], check=True)
    return out


def bare_python(requirements):
    """An interpreter with what a service's requirements.txt lists, and nothing else."""
    home = ROOT / ".venv-service"
    python = home / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    install = ["install", "-q", "--disable-pip-version-check", "-c", ROOT / "constraints.txt"]
    subprocess.run([python, "-m", "pip", *install, "-r", requirements], check=True)
    assert subprocess.run([python, "-I", "-c", "import envgen"], capture_output=True).returncode
    return python


@pytest.mark.parametrize("name", NAMES)
def test_the_service_and_the_engine_agree_on_random_sequences(name, tmp_path):
    world = emit(built_ins()[name].read_text("utf-8"), tmp_path)
    accepted = assert_equivalent(world, tmp_path, examples=60)
    assert len(accepted) >= 0.8 * len(world.program.tools)


def test_the_validators_find_nothing(folder):
    assert validate(folder).findings == []


def test_without_envgen_a_solution_leaves_the_expected_rows(folder, tmp_path):
    python, db = bare_python(folder / "service/requirements.txt"), tmp_path / "state.sqlite"
    tasks = [task for task in envgen.load(folder).tasks if not task.setup]
    task = max(tasks, key=lambda task: len(task.expected["changes"]))
    arguments = ["-B", str(folder / "service/server.py"), "--db", str(db), "--user", task.user]
    server = StdioServerParameters(
        command=str(python), args=arguments, cwd=tmp_path, env={"FASTMCP_CHECK_FOR_UPDATES": "off"}
    )

    async def solve():
        async with Client(server) as client:
            for made in task.solution:
                if made["name"] != "submit_report":
                    assert not (await client.call_tool(made["name"], made["arguments"])).is_error

    asyncio.run(solve())
    ontology = json.loads((folder / "ontology.json").read_bytes())
    tables = {entity["name"]: entity["table"] for entity in ontology["entities"]}
    assert task.expected["changes"]
    with closing(sqlite3.connect(db)) as state:
        state.row_factory = sqlite3.Row
        for change in task.expected["changes"]:
            query = f'SELECT * FROM "{tables[change["entity"]]}" WHERE id = ?'
            row = state.execute(query, [change["id"]]).fetchone()
            assert (row is None) == (change["op"] == "delete")
            for name, value in change["fields"].items():
                if isinstance(value, list | dict):
                    assert json.loads(row[name]) == value
                elif isinstance(value, str) and not isinstance(row[name], str):
                    assert Decimal(str(row[name])) == Decimal(value)
                else:
                    assert row[name] == value
