"""`serve --record`: a harness's episodes as a run."""

import asyncio
import json

from mcp import Client

import envgen
from envgen.tasks.audit.reference_agent import follow
from tests.host.serving import serving
from tests.rollout.agents import copied, rows


async def over_mcp(url, actions):
    async with Client(url) as client:
        for action in actions:
            said = {"name": "message_user", "arguments": {"message": action.get("text")}}
            await client.call_tool(**(action if "name" in action else said))


def test_graded_episodes_become_a_run_that_other_commands_use(cli, clinic, clinic_dir, tmp_path):
    folder, tasks = copied(clinic_dir, tmp_path), clinic.tasks[:2]
    with serving(folder, "--record", "mine", "--workers", 2) as server:
        for task, seed, right in [(tasks[0], 1, True), (tasks[0], 2, False), (tasks[1], 3, True)]:
            options = {"spoken": True, "noise": 0.5, "seed": seed}
            follow(local := clinic.start(task, **options), task)
            actions = [action for _, action in local.trace.actions()][: -1 if right else 1]
            episode = server.start(task, **options)
            asyncio.run(over_mcp(f"{server.url}/episodes/{episode}/mcp", actions))
            for _ in range(2):
                assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == right
        server.start(tasks[1], spoken=True)  # never graded, so never stored

        stored = rows(folder, "SELECT run, task, sample, seed, reward FROM rollouts ORDER BY seed")
        ids = [task.id for task in tasks]
        assert stored == [(1, ids[0], 0, 1, 1), (1, ids[0], 1, 2, 0), (1, ids[1], 0, 3, 1)]
        assert rows(folder, "SELECT seed FROM rollouts WHERE stop = 'unanswered'") == [(2,)]
        [(messages,)] = rows(folder, "SELECT messages FROM rollouts WHERE seed = 3")
        assert json.loads(messages)[:2] == local.messages
        again = json.loads(cli("rollout", folder, "--regrade", "--json").stdout)
        assert (again["agent"], again["regraded"], again["changed"]) == ("mine", 3, 0)
        assert cli("filter", folder, "-o", tmp_path / "kept", "--samples", 2).exit_code == 0
        assert [task.id for task in envgen.load(tmp_path / "kept").tasks] == ids[:1]
        assert json.loads(cli("report", folder, "--json").stdout)["rollouts"] == 3

        episode, runs = server.start(tasks[1]), folder / "runs.sqlite"
        kept = runs.read_bytes()
        runs.write_text("This is not a database, whatever its name.")
        refused = server.trainer.post(f"/episodes/{episode}/grade")
        assert refused.status_code == 503 and "runs.sqlite is damaged" in refused.text
        runs.write_bytes(kept)
        assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == 0
        assert rows(folder, "SELECT stop FROM rollouts WHERE run = 2") == [("finished",)]
