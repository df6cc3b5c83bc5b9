"""The server against other people's clients and checkers, under load, and under `kill -9`."""

import asyncio
import json
import os
import random
import resource
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from envgen.client import AsyncClient
from tests.host.serving import TOKEN, Server, serving, set_phone, solution

ROOT = Path(__file__).parents[2]


def _environment(name, requirement):
    folder = ROOT / f".venv-{name}"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = ["-m", "pip", "install", "-q", "--disable-pip-version-check", requirement]
        subprocess.run([folder / "bin/python", *install], check=True)
        (folder / "ready").touch()
    return folder / "bin"


@pytest.fixture(scope="module")
def server(clinic_dir):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    with serving(clinic_dir, "--workers", 2) as running:
        yield running


def test_1024_clients_at_once_each_solve_a_task_and_see_only_their_own_writes(server, clinic):
    pythons = {1: _environment("mcp1", "mcp>=1.30,<2") / "python", 2: sys.executable}
    tasks = [clinic.tasks[number % len(clinic.tasks)] for number in range(1024)]
    # Many episodes share a task, so they write to the same rows, and each reads them back.
    scripts = [solution(task) + _reads_of(clinic, task) for task in tasks]

    async def json_agent(episode, calls):
        return [(await episode.call(call["name"], call["arguments"])).value for call in calls]

    async def json_agents(go):
        clients = [AsyncClient(server.url, TOKEN, timeout=600) for _ in range(512)]
        episodes = [await c.start(task) for c, task in zip(clients, tasks[512:], strict=True)]
        go()
        seen = await asyncio.gather(*map(json_agent, episodes, scripts[512:]))
        await asyncio.gather(*(client.close() for client in clients))
        return [episode.id for episode in episodes], seen

    ids, processes = [server.start(task) for task in tasks[:512]], []
    with ExitStack() as stack:
        for major, numbers in {1: range(256), 2: range(256, 512)}.items():
            command = [pythons[major], Path(__file__).with_name("host_agents.py")]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(command, **pipes))
            stack.callback(process.kill)
            urls = {n: f"{server.url}/episodes/{ids[n]}/mcp" for n in numbers}
            jobs = [{"url": urls[n], "calls": scripts[n]} for n in numbers]
            print(json.dumps(jobs), file=process.stdin, flush=True)
            assert process.stdout.readline() == f"connected with mcp {major}\n"
            processes.append(process)
        more_ids, json_seen = asyncio.run(
            json_agents(lambda: [print(file=p.stdin, flush=True) for p in processes])
        )
        texts = [texts for p in processes for texts in json.loads(p.stdout.readline())]
    seen = [[json.loads(text) for text in each] for each in texts] + json_seen
    for episode, task, calls, values in zip(ids + more_ids, tasks, scripts, seen, strict=True):
        alone = clinic.start(task)
        assert values == [alone.call(call["name"], call["arguments"]).value for call in calls]
        assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == 1


def _reads_of(pack, task):
    pets = pack.start(task).call("list_pets", {"owner_id": task.user}).value
    return [
        {"name": "list_invoices", "arguments": {"owner_id": task.user}},
        {"name": "list_appointments", "arguments": {"pet_id": pets[0]["id"]}},
    ]


@pytest.mark.skipif(not shutil.which("npm"), reason="The conformance suite needs Node.")
@pytest.mark.parametrize(
    "scenario", ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]
)
def test_mcp_conformance(server, clinic, scenario, tmp_path):
    folder = ROOT / ".venv-conformance"
    program = folder / "node_modules/.bin/conformance"
    if not program.exists():
        quiet = ["--no-audit", "--no-fund", "--no-update-notifier"]
        package = "@modelcontextprotocol/conformance@0.1.13"  # 0.1.16 fails on Node 20
        subprocess.run(["npm", "install", "--prefix", folder, *quiet, package], check=True)
    url = f"{server.url}/episodes/{server.start(clinic.tasks[0])}/mcp"
    command = [program, "server", "--url", url, "--scenario", scenario]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and ", 0 failed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("real_ids", [False, True])
def test_schemathesis_finds_no_server_error(server, clinic, tmp_path, real_ids):
    program = _environment("schemathesis", "schemathesis>=4") / "schemathesis"
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    command = [program, "run", f"{server.url}/openapi.json", "--url", server.url]
    command += ["--checks", checks, "--max-examples", "100", "--seed", "1"]
    command += ["-H", f"Authorization: Bearer {TOKEN}", "--request-timeout", "60"]
    episode = server.start(clinic.tasks[0])
    if real_ids:  # made-up ids stop at a 404
        settings = f'[parameters]\n"path.id" = "{episode}"\n"path.name" = "clinic"\n'
        (tmp_path / "schemathesis.toml").write_text(settings)
        command += ["--exclude-operation-id", "close", "--exclude-operation-id", "grade"]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert bool(server.steps(episode)) == real_ids
    assert 'status="5' not in server.trainer.get("/metrics").text


def test_twenty_kills_under_load_lose_no_acknowledged_call(clinic_dir, clinic, tmp_path):
    task, chance = clinic.tasks[0], random.Random(0)
    arguments = [clinic_dir, "--journal", tmp_path / "journal.sqlite", "--max-calls", 100_000]
    servers = [Server(*arguments)]
    acknowledged = {}

    def kill_and_restart():
        servers[-1].kill()
        servers.append(Server(*arguments, "--workers", chance.randint(1, 3), port=servers[0].port))

    async def agent(client, finished):
        episode = await client.start(task)
        phones = acknowledged[episode.id] = []
        while not finished.is_set():
            phone = f"555-{len(phones):06}"
            assert (await episode.call(**set_phone(task, phone))).value["phone"] == phone
            phones.append(phone)

    def count():
        return sum(map(len, acknowledged.values()))

    async def run():
        finished = asyncio.Event()
        client = AsyncClient(servers[0].url, TOKEN, timeout=300)
        async with client, asyncio.TaskGroup() as group:
            for _ in range(32):
                group.create_task(agent(client, finished))
            for _ in range(20):
                goal = count() + chance.randint(100, 400)
                while count() < goal:
                    await asyncio.sleep(0.01)
                await asyncio.to_thread(kill_and_restart)
            finished.set()

    try:
        asyncio.run(run())
        for episode, phones in acknowledged.items():
            assert [step["arguments"]["phone"] for step in servers[-1].steps(episode)] == phones
        print(f"{count():,} acknowledged calls, none lost and none made twice")
    finally:
        servers[-1].stop()
