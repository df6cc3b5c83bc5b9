"""What `envgen serve` costs at the size of a training run. Needs Linux's /proc."""

import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import envgen
from benchmarks.host import CLINIC, LIVE, Server, calling, running
from benchmarks.measure import against, generate
from envgen.grading.trace import Action
from envgen.pack.manifest import ESSENTIAL, MANIFEST
from envgen.pack.pack import Pack
from envgen.tasks.audit.reference_agent import follow

PACKS, TASKS = 1_000, 300
EARLIER_CALLS, ROUNDS = 200, 9
STEPS = 6  # the first calls and replies of each conversation


def peak_mib(server: Server) -> float:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def stepping(episode: str, action: Action) -> tuple[str, dict[str, Any], str]:
    line, body, key = calling(episode, action)
    return line.replace("/calls", "/replies") if "text" in action else line, body, key


def retries(pack: Pack) -> None:
    def cost(requests: list[tuple[str, dict[str, object], str]]) -> float:
        before = server.cpu()
        server.ask(list(requests), 1)
        return (server.cpu() - before) / len(requests) * 1000

    rounds = []
    with running("-m", "envgen", "serve", pack.path) as server:
        for task in pack.tasks[:ROUNDS]:
            [episode] = server.start([task])
            arguments = (
                {"owner_id": task.user, "phone": f"555-{n:04}"} for n in range(EARLIER_CALLS)
            )
            calls = [calling(episode, {"name": "update_phone", "arguments": a}) for a in arguments]
            rounds.append((cost(calls), cost(calls)))
    call, retry = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"A retry after {EARLIER_CALLS} calls: {retry:.3f} ms, and a call {call:.3f} ms; "
        f"{retry / call:.2f} times {against(retry <= 2 * call, 'at most 2')}"
    )


def spoken_episodes(pack: Pack) -> None:
    tasks, scripts = list(pack.tasks), []
    for task in tasks:
        follow(episode := pack.start(task, spoken=True), task)
        scripts.append([action for _, action in episode.trace.actions()][:STEPS])
    live = steps = 0
    with running("-m", "envgen", "serve", pack.path) as server:
        empty = server.mib()
        while live < LIVE:
            episodes = server.start(tasks[: LIVE - live], spoken=True)
            live += len(episodes)
            for turn in range(STEPS):
                turns = zip(episodes, scripts, strict=False)
                requests = [stepping(id_, script[turn]) for id_, script in turns if script[turn:]]
                steps += len(server.ask(list(requests), checked=False))
        full = peak_mib(server)
    print(
        f"{live:,} live spoken episodes, {steps / live:.1f} steps in: {full:.0f} MiB, or "
        f"{(full - empty) * 1024 / live:.1f} KiB each {against(full <= 1024, '1 GiB')}"
    )


def library(packs: list[Pack], shelf: Path) -> None:
    """Each copy has files of its own, and is opened and played as if it were another domain."""
    for number in range(PACKS):
        (folder := shelf / f"pack{number}").mkdir(parents=True)
        for name in (MANIFEST, *ESSENTIAL):
            shutil.copyfile(packs[number % len(packs)].path / name, folder / name)
    began = time.perf_counter()
    with running("-m", "envgen", "serve", shelf) as server:
        server.ask([("GET /health",)])
        wall, cpu = time.perf_counter() - began, server.cpu()
        print(
            f"Starting on {PACKS:,} packs of {TASKS} tasks: {wall:.1f} s, of which {cpu:.1f} s "
            f"CPU {against(wall <= 5, 'about 5 s')}"
        )
        for number in range(PACKS):
            task = packs[number % len(packs)].tasks[number % TASKS]
            [episode] = server.start([task], pack=f"pack{number}")
            server.ask([calling(episode, call) for call in task.solution], 1, checked=False)
            ending = [(f"POST /episodes/{episode}/grade",), (f"DELETE /episodes/{episode}",)]
            if json.loads(server.ask(list(ending), 1)[0])["reward"] != 1:
                raise RuntimeError(f"Task {task.id} of pack{number} did not pass.")
        most, each = peak_mib(server), (server.cpu() - cpu) / PACKS
    print(
        f"Serving them in turn: {each:.2f} s CPU a pack, and at most {most:.0f} MiB "
        f"{against(most <= 2048, '2 GiB')}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        packs = []
        for name, source in {"clinic": str(CLINIC), "shop": "shop"}.items():
            generate(source, Path(scratch, name), TASKS)
            packs.append(envgen.load(Path(scratch, name)))
        retries(packs[0])
        spoken_episodes(packs[0])
        library(packs, Path(scratch, "shelf"))


if __name__ == "__main__":
    main()
