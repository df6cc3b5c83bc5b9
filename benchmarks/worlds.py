"""What an episode costs as its world grows, and what a live episode and an open pack hold."""

import gc
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import envgen
from benchmarks.measure import against, generate, side_by_side
from envgen.blueprint.parse import parse, read_source
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.episode.environment import Environment
from envgen.episode.episode import Episode
from envgen.grading.changes import diff
from envgen.grading.task import Expected, Share, Task
from envgen.pack.pack import Pack

SCALE, TASKS, LIVE = 100, 200, 5000
WRITE = "update_phone"


def _write(episode: Episode, user: str) -> Episode:
    result = episode.call(WRITE, {"owner_id": user, "phone": "555-0100"})
    if not result.ok:
        raise RuntimeError(result.error)
    return episode


def _one_write_tasks(environment: Environment) -> list[Task]:
    """The same work in a world of any size, for users from all over it."""
    users, tasks = environment.untouched.users(), []
    for user in islice(cycle(users[:: max(len(users) // TASKS, 1)]), TASKS):
        episode = _write(Episode(environment, None), user.id)
        share = Share(writes=[0], answer=None, declined=[])
        changes = diff(episode.trace.start, episode.trace.state)
        expected = Expected(changes=changes, answers={}, declined=[], ends=None, requests=[share])
        tasks.append(Task(user.id, user.id, "test", "", [WRITE], [], expected))
    return tasks


def _start_write_grade(environment: Environment, tasks: list[Task]) -> None:
    for task in tasks:
        if _write(Episode(environment, task), task.user).grade().reward != 1:
            raise RuntimeError(f"The episode of {task.user} does not score 1.")


def growth() -> None:
    program = Program(parse(*read_source(str(Path(__file__).parents[1] / "tests/data/clinic.py"))))
    both = [Environment(seed_world(program, 0, scale)) for scale in (1, SCALE)]
    works = [partial(_start_write_grade, e, _one_write_tasks(e)) for e in both]
    small, large = side_by_side(works, 51)
    print("CPU to start an episode, write once and grade:")
    for environment, cost in zip(both, (small, large), strict=True):
        print(f"  {environment.world.size:9,} rows {cost / TASKS * 1e6:6.1f} µs")
    print(f"  {large / small:.2f} times as much {against(large / small <= 1.5, '1.5')}")


def _held(make: Callable[[], object]) -> int:
    """The bytes that Python has allocated, and not freed, for what `make` gives."""
    gc.collect()
    tracemalloc.start()
    kept = make()
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del kept
    return size


def _solved(pack: Pack, task: Task, writes: int | None = None) -> Episode:
    episode = pack.start(task)
    for step in task.solution:
        episode.call(step["name"], step["arguments"])
        if writes and episode.trace.state.changed != episode.trace.start.changed:
            break
    return episode


def _warm(folder: Path) -> Pack:
    """A pack whose indexes and caches play has filled."""
    pack = envgen.load(folder)
    for task in pack.tasks:
        if _solved(pack, task).grade().reward != 1:
            raise RuntimeError(f"The solution of {task.id} does not score 1.")
    return pack


def memory(folder: Path) -> None:
    pack = _warm(folder)
    tasks = list(pack.tasks)
    (cost,) = side_by_side([lambda: [_solved(pack, task).grade() for task in tasks]], 9)
    calls = sum(len(task.solution) for task in tasks) / len(tasks)
    print(f"CPU for a generated clinic episode of {calls:.1f} calls: {cost / TASKS * 1000:.2f} ms")
    writing = [task for task in tasks if task.expected["changes"]]
    live = list(islice(cycle(writing), LIVE))
    first = _held(lambda: [_solved(pack, task, 1) for task in live]) / LIVE / 1024
    last = _held(lambda: [_solved(pack, task) for task in live]) / LIVE / 1024
    print(f"A live episode after one write: {first:.1f} KiB {against(first < 10, '10')}")
    print(f"  after its whole solution: {last:.1f} KiB")
    began = time.process_time()
    envgen.load(folder)
    opening, size = time.process_time() - began, _held(partial(_warm, folder)) / 2**20
    rows = pack._environment.world.size
    print(f"A further open pack of {rows:,} rows: {size:.1f} MiB in use; {opening:.2f} s to open")


def main() -> None:
    growth()
    with tempfile.TemporaryDirectory() as scratch:
        generate("clinic", Path(scratch, "clinic"), TASKS)
        memory(Path(scratch, "clinic"))
