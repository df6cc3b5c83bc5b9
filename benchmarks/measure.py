"""Timing functions and processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
RETAIL_DATA = ROOT.parent / "shared" / "tau2-retail"
NO_RETAIL = f"Skipped: tau2-bench's retail data is not in {RETAIL_DATA}."


class Cost(NamedTuple):
    """Seconds, and the peak memory of the largest process, which starts from its parent's."""

    wall: float
    cpu: float
    mib: float


def python(*arguments: object) -> Cost:
    """What a fresh interpreter and its children cost."""
    command, began = [sys.executable, *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    mib = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, mib)


def generate(source: str, folder: Path, tasks: int, *options: object) -> Cost:
    """Makes a pack of a built-in, or of retail."""
    command: list[object] = ["-m", "envgen", "generate", source, "-o"]
    if source == "retail":
        command = [ROOT / "recipes/tau2_retail/build.py", RETAIL_DATA / "db.json"]
    cost = python(*command, folder, "--tasks", tasks, *options)
    with (folder / "tasks.jsonl").open("rb") as lines:
        if (made := sum(1 for _ in lines)) != tasks:
            raise RuntimeError(f"{source} gave {made:,} tasks of {tasks:,}.")
    return cost


def side_by_side(works: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The median CPU seconds of each. They take turns, so that load hits all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, found in zip(works, times, strict=True):
            began = time.process_time()
            work()
            found.append(time.process_time() - began)
    return [statistics.median(found) for found in times]


def against(met: bool, target: str) -> str:
    return f"(target {target}: {'met' if met else 'MISSED'})"
