"""Curation by the shape of a task's rollouts, after TopoCurate. The weights are envgen's own.

Rollouts are merged into a graph on equal call and result. A node's value is the pass rate of the
rollouts that go through it.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from envgen.episode.options import Options
from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.llm.reply import Message
from envgen.pack.pack import Pack
from envgen.rollout.record import COMPLETE, Rollout, digest
from envgen.rollout.store import Store

RECOVERY, BREVITY, RARITY = 0.4, 0.4, 0.2
PER_TASK = 2
_START = "start"


class Topology:
    def __init__(self, rollouts: Sequence[Rollout]) -> None:
        self._paths = [(r, _path(r)) for r in rollouts if r.reward is not None]
        self._passes = [(r, path) for r, path in self._paths if r.reward == 1]
        self._visits = Counter(node for _, path in self._paths for node in set(path))
        self._wins = Counter(node for _, path in self._passes for node in set(path))

    def _value(self, node: str) -> float:
        return self._wins[node] / self._visits[node]

    def best(self) -> list[Rollout]:
        """The passes, one for each path, starting with those that would teach most."""
        whole = {path: r for r, path in reversed(self._passes) if r.stop in COMPLETE}
        shortest = min(map(len, whole), default=0)

        def worth(path: tuple[str, ...]) -> float:
            rarity = sum(1 - self._wins[node] / len(self._passes) for node in path) / len(path)
            recovery = self._recovery(path)
            return RECOVERY * recovery + BREVITY * shortest / len(path) + RARITY * rarity

        return [whole[path] for path in sorted(whole, key=lambda path: (-worth(path), path))]

    def _recovery(self, path: Sequence[str]) -> float:
        """How far below its start a pass fell, as a share. It came back, or it would not pass."""
        return 1 - min(map(self._value, path)) / self._value(_START)

    def teaching(self) -> float:
        """From 0 to 1: high with many branches into failure, and many different ways to pass."""
        fatal = {
            next(edge for edge in pairwise(path) if not self._wins[edge[1]])
            for _, path in self._paths
            if self._passes and not self._wins[path[-1]]
        }
        ways = {path for _, path in self._passes}
        return 2 * math.sqrt(len(fatal) * len(ways)) / max(len(self._paths), 1)


def _path(rollout: Rollout) -> tuple[str, ...]:
    """Words are left out, since no two rollouts share them. Stopping is a step of its own."""
    calls = [digest(step) for step in rollout.steps if "name" in step]
    return (_START, *calls, f"stop after {sorted(set(calls))}")


class Transcript(NamedTuple):
    task: Task
    messages: list[Message]  # in OpenAI's chat format
    model: str
    options: Options


def curated(
    pack: Pack, wanted: Callable[[Options], bool] = lambda options: True
) -> Iterator[Transcript]:
    """The best passes on each task, for SFT, from the runs with no hint and `wanted` options."""
    found = False
    with Store(pack.path) as store:
        runs = {id: s for id, s in store.runs().items() if not s.hint and wanted(s.options)}
        for task in pack.tasks:
            played = [
                (rollout, setup)
                for id, setup in runs.items()
                for rollout in store.rollouts(id, task.id)
            ]
            for best in Topology([rollout for rollout, _ in played]).best()[:PER_TASK]:
                found, setup = True, next(s for r, s in played if r is best)
                options = replace(setup.options, seed=best.seed)
                yield Transcript(task, best.messages, setup.agent, options)
    if not found:
        raise EnvgenError(
            f"{pack.path} has no rollout that passed with no hint and under any options given "
            f"here. Run `envgen rollout {pack.path}` first."
        )
