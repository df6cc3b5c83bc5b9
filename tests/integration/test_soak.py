"""A server under steady use while its workers are killed. ENVGEN_SOAK_MINUTES is the length.

Under three minutes, the journal's write-ahead log has not reached its steady size.

Every answer is held to a local episode's. One worker is never killed, so that a leak would show.
"""

import asyncio
import itertools
import json
import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

import httpx2
import pytest
from mcp.shared.exceptions import MCPError

from envgen.client import AsyncClient
from envgen.tasks.audit.reference_agent import follow
from tests.host.serving import TOKEN, serving
from tests.integration.host_agents import TLS, connect

SECONDS = 60 * float(os.environ.get("ENVGEN_SOAK_MINUTES", "3"))
AGENTS, PAUSE, KILL_EVERY, IDLE = 8, 0.5, 45, 20
WAYS = [{}, {"dialogue": True, "noise": 0.5}, {"spoken": True}, {"spoken": True, "search": True}]


def answered(episode, action):
    if "text" in action:
        return {"text": episode.reply(action["text"])}
    result = episode.call(action["name"], action["arguments"])
    return {"ok": result.ok, "value": result.value, "error": result.error}


class Soak:
    def __init__(self, server, packs, client, web):
        self.server, self.packs, self.client, self.web = server, packs, client, web
        self.counts, self.end = Counter(), time.monotonic() + SECONDS

    async def agent(self, number):
        draw = random.Random(number)
        while time.monotonic() < self.end:
            pack = draw.choice(self.packs)
            task, options = (
                draw.choice(pack.tasks),
                draw.choice(WAYS) | {"seed": draw.randrange(99)},
            )
            follow(model := pack.start(task, **options), task)
            local = pack.start(task, **options)
            script = [(action, answered(local, action)) for _, action in model.trace.actions()]
            episode = await self.client.start(task, **options)
            if options.get("dialogue") or number % 4:
                await self.over_json(episode, script, draw)
            else:
                if "spoken" not in options:  # only a listener can be reached through MCP
                    script = [step for step in script if "name" in step[0]]
                await self.over_mcp(episode, script)
            steps = (await episode.trace())["steps"]
            assert [step["result"] for step in steps] == [result for _, result in script]
            assert await episode.state_hash() == local.state_hash()
            assert (await episode.grade()).reward == 1
            self.counts["spoken episodes" if "spoken" in options else "other episodes"] += 1
            if draw.random() < 0.9:  # the rest are left to expire
                await episode.close()

    async def over_json(self, episode, script, draw):
        for number, (action, result) in enumerate(script):
            await asyncio.sleep(PAUSE * 2 * draw.random())
            assert await self.post(episode, action, number) == result
            self.counts["JSON replies" if "text" in action else "JSON calls"] += 1
            if draw.random() < 0.2:
                earlier = draw.randint(0, number)
                assert await self.post(episode, script[earlier][0], earlier) == script[earlier][1]
                self.counts["retries"] += 1

    async def post(self, episode, action, number):
        url = (
            f"{self.server.url}/episodes/{episode.id}/{'replies' if 'text' in action else 'calls'}"
        )
        for _ in range(100):
            try:
                response = await self.web.post(
                    url, json=action, headers={"Idempotency-Key": str(number)}
                )
                if response.status_code != 503:
                    return response.json()
            except httpx2.TransportError:
                pass
            self.counts["requests cut off"] += 1
            await asyncio.sleep(0.1)
        raise AssertionError("The server did not come back.")

    async def over_mcp(self, episode, script):
        """The official client sends no key, so after a failure the trace says where to go on."""
        done = 0
        for _ in range(10):
            try:
                async with connect(episode.mcp_url) as session:
                    for action, result in script[done:]:
                        await asyncio.sleep(PAUSE)
                        await self.call_tool(session, action, result)
                        done += 1
                return
            except* (MCPError, httpx2.HTTPError):
                self.counts["requests cut off"] += 1
            held = len((await episode.trace())["steps"])
            assert held in (done, done + 1)
            done = held
        raise AssertionError("The server did not come back.")

    async def call_tool(self, session, action, result):
        if "text" in action:
            got = await session.call_tool("message_user", {"message": action["text"]})
            assert got.structured_content["user"] == result["text"]
        else:
            got = await session.call_tool(action["name"], action["arguments"])
            text = got.content[0].text
            assert text == result["error"] if got.is_error else json.loads(text) == result["value"]
        self.counts["MCP replies" if "text" in action else "MCP calls"] += 1

    async def watch(self, folder):
        """Kills a worker now and then. Samples the survivor's memory and the journal, in MiB."""
        survivor, samples = self.server.workers()[0], []
        for second in itertools.count(1):
            await asyncio.sleep(1)
            if time.monotonic() > self.end:
                return samples
            if second % KILL_EVERY == 0:
                [victim] = set(self.server.workers()) - {survivor}
                os.kill(victim, signal.SIGKILL)
                self.counts["kills"] += 1
            pages = int(Path(f"/proc/{survivor}/statm").read_text().split()[1])
            journal = sum(path.stat().st_size for path in folder.iterdir())
            samples.append((pages * os.sysconf("SC_PAGE_SIZE") / 2**20, journal / 2**20))


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="It reads memory from /proc.")
def test_nothing_is_lost_and_nothing_grows(clinic, library, tmp_path):
    async def main(server):
        async with (
            AsyncClient(server.url, TOKEN) as client,
            httpx2.AsyncClient(timeout=60, trust_env=False, verify=TLS) as web,
        ):
            soak = Soak(server, [clinic, library], client, web)
            samples, *_ = await asyncio.gather(
                soak.watch(tmp_path), *map(soak.agent, range(AGENTS))
            )
            return soak.counts, samples

    flags = ["--workers", 2, "--journal", tmp_path / "journal", "--max-idle", IDLE]
    with serving(clinic.path, library.path, *flags) as server:
        counts, samples = asyncio.run(main(server))
        assert server.agent.get("/health").status_code == 200
    third = len(samples) // 3
    memory, journal = (
        [round(max(series[at * third : (at + 1) * third]), 1) for at in range(3)]
        for series in zip(*samples, strict=True)
    )
    print(f"{SECONDS / 60:g} minutes: {dict(counts)}")
    print(f"The most MiB in each third: memory {memory}, journal {journal}")
    assert all(counts[kind] for kind in ("kills", "retries", "MCP replies", "JSON replies"))
    assert memory[2] < memory[1] + 2 and journal[2] < journal[1] + 1
