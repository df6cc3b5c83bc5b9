"""What `envgen report` costs for 100,000 tasks, beside opening the pack.

The tasks are 200 generated ones, repeated under fresh ids. Each then gets a stored rollout, copied
from its original's, of which every second has made the look-ups and nothing else.
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import envgen
from benchmarks.measure import generate, python
from benchmarks.startup import TASKS, _inflate, _show
from envgen.agents import rollout

ORIGINALS = 200


def _play(folder: Path) -> None:
    pack = envgen.load(folder)
    plans = {}
    for number, task in enumerate(pack.tasks[:ORIGINALS]):
        reads = pack.start(task).read_only
        plans[task.prompt] = [call for call in task.solution if number % 2 or reads(call["name"])]

    def act(messages: list[Any], tools: list[Any]) -> Any:
        calls = [{"function": call} for call in plans[messages[1]["content"]]]
        return "Done." if len(messages) > 2 else {"tool_calls": calls}

    rollout(pack, act, name="half", limit=ORIGINALS)
    with closing(sqlite3.connect(folder / "runs.sqlite")) as db, db:
        rows = db.execute("SELECT * FROM rollouts ORDER BY task").fetchall()
        db.executemany(
            f"INSERT INTO rollouts VALUES ({', '.join('?' * len(rows[0]))})",
            ((1, f"{n:020x}", *rows[n % ORIGINALS][2:]) for n in range(ORIGINALS, TASKS)),
        )


def _report(label: str, folder: Path) -> None:
    cost = python("-m", "envgen", "report", folder)
    _show(label, cost, f"writes {(folder / 'report.html').stat().st_size / 2**20:.1f} MiB")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "clinic")
        generate("clinic", folder, ORIGINALS)
        _inflate(folder)
        load = "import sys, envgen; envgen.load(sys.argv[1])"
        _show(f"open {TASKS:,} tasks", python("-c", load, folder))
        _report("report on them", folder)
        _play(folder)
        _report("with a rollout of each", folder)
