"""A retail episode (start, reference calls, grade), against the two designs that peers use.

The episodes are tau2-bench's own: the reference actions of those of its tasks that change data.
"""

import gc
import hashlib
import importlib
import json
import marshal
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import envgen
from benchmarks.measure import NO_RETAIL, RETAIL_DATA, against, generate, side_by_side
from benchmarks.pydantic_shop import Shop
from envgen.grading.changes import diff
from envgen.grading.task import Expected, Share, Task
from envgen.pack.pack import Pack

ROUNDS = 3
Play = Callable[[Task], object]  # gives the grade, or the hash that would be compared


def published(pack: Pack, db: dict[str, Any]) -> list[Task]:
    """Each call keeps its `ok`, which says whether it succeeds on the benchmark's own tools."""
    tasks = []
    for case in map(json.loads, (RETAIL_DATA / "cases.jsonl").read_bytes().splitlines()):
        if case["variant"] != "published" or not case["changes"]:
            continue
        episode, calls = pack.start(), case["calls"]
        for call in calls:
            episode.call(call["name"], call["arguments"])
        table, id, *_ = next(iter(case["changes"])).split("/")
        expected = Expected(
            changes=diff(episode.trace.start, episode.trace.state),
            answers={},
            declined=[],
            ends=episode.trace.ended,
            requests=[Share(writes=list(range(len(calls))), answer=None, declined=[])],
        )
        user = db[table][id]["user_id"]
        tasks.append(Task(case["task"], user, "test", "", ["published"], calls, expected))
    return tasks


def _replay(task: Task, call: Callable[[str, Any], bool]) -> None:
    steps: Any = task.solution
    for step in steps:
        if call(step["name"], step["arguments"]) != step["ok"]:
            raise RuntimeError(f"Task {task.id} went otherwise than on the benchmark: {step}")


def with_envgen(pack: Pack, task: Task) -> float:
    episode = pack.start(task)
    _replay(task, lambda name, arguments: episode.call(name, arguments).ok)
    return episode.grade().reward


def with_pydantic(db: dict[str, Any], digest: Callable[[Shop], str], task: Task) -> str:
    shop = Shop.model_validate(db)
    _replay(task, shop.call)
    return digest(shop)


class SqliteCopy:
    """The second baseline: the emitted service, called in this process, on a copy of its file."""

    def __init__(self, folder: Path) -> None:
        sys.path.insert(0, str(folder / "service"))
        names = vars(importlib.import_module("server"))
        self.service = next(v for v in names.values() if type(v).__name__ == "Service")
        self.refused = importlib.import_module("support.runtime.stops").Refused
        self.seeded, self.copy = folder / "seeded.sqlite", folder / "copy.sqlite"
        self.service.open(self.seeded)
        self.service.close()

    def call(self, name: str, arguments: Any) -> bool:
        with suppress(self.refused):
            self.service.call(name, arguments)
            return True
        return False

    def __call__(self, task: Task) -> str:
        shutil.copyfile(self.seeded, self.copy)
        self.service.open(self.copy, task.user)
        _replay(task, self.call)
        self.service.close()
        with closing(sqlite3.connect(self.copy)) as db:
            tables = [m.__tablename__ for m in self.service.models if hasattr(m, "__table__")]
            rows = [db.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables]
        return hashlib.sha256(marshal.dumps(rows, 2)).hexdigest()


def _all_of(play: Play, tasks: list[Task], times: int = 1) -> list[object]:
    return [play(task) for task in tasks * times]


def main() -> None:
    if not RETAIL_DATA.is_dir():
        print(NO_RETAIL)
        return
    db = json.loads((RETAIL_DATA / "db.json").read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "retail")
        generate("retail", folder, 1)
        pack = envgen.load(folder)
        tasks = published(pack, db)
        ours, copied = partial(with_envgen, pack), SqliteCopy(folder)
        if set(_all_of(ours, tasks)) != {1}:
            raise RuntimeError("A reference solution does not score 1.")
        _all_of(copied, tasks)
        gc.collect()
        gc.disable()  # it would burden the baselines most
        try:
            mine, *others = side_by_side(
                [
                    partial(_all_of, ours, tasks, 10),
                    partial(_all_of, partial(with_pydantic, db, Shop.sorted_hash), tasks),
                    partial(_all_of, partial(with_pydantic, db, Shop.quick_hash), tasks),
                    partial(_all_of, copied, tasks),
                ],
                ROUNDS,
            )
        finally:
            gc.enable()
    mine, each = mine / 10, 1000 / len(tasks)
    calls = sum(len(task.solution) for task in tasks) / len(tasks)
    print(f"CPU for a retail episode, over {len(tasks)} tasks of {calls:.1f} calls:")
    print(f"  {'envgen':23} {mine * each:7.3f} ms")
    targets = {"pydantic, sorted hash": 200, "pydantic, quickest hash": 200, "SQLite copy": 10}
    for (name, target), cost in zip(targets.items(), others, strict=True):
        verdict = against(cost / mine >= target, str(target))
        print(f"  {name:23} {cost * each:7.3f} ms; {cost / mine:.0f} times as much {verdict}")
