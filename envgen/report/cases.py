"""The tasks and rollouts that the page holds: failures first, then an even sample."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.pack.pack import Pack
from envgen.progress import bar
from envgen.report import outcome
from envgen.report.transcript import Texts, solution, transcript
from envgen.rollout.judges import suspicion
from envgen.rollout.loop import replay
from envgen.rollout.rates import Count, counts
from envgen.rollout.record import Rollout, Score, digest
from envgen.rollout.results import declined_rules
from envgen.rollout.store import Store

MAX_TASKS = 2_000
MAX_ROLLOUTS = 3_000
_MISSHAPEN = (KeyError, TypeError, AttributeError, ValueError)


class Cases:
    def __init__(self, pack: Pack, store: Store, run: int | None, scores: Sequence[Score]) -> None:
        self.pack, self.store, self.run = pack, store, run
        self.setup = store.runs()[run] if run is not None else None
        self.counts = counts(scores)
        self.played = Counter(score.task for score in scores)
        self.failing = [id for id in self.counts if self._failures(id)]
        self.failing.sort(key=self._badness)
        self.texts = Texts()
        self._writers = set(pack._environment.program.writers)

    def _badness(self, id: str) -> tuple[float, int]:
        passed, scored = self.counts[id]
        return passed / scored, -scored

    def gather(self) -> list[dict[str, Any]]:
        tasks = self._chosen()
        failures = [self._failures(task.id) for task in tasks]
        first = _shared(failures, MAX_ROLLOUTS)
        others = [self.played[task.id] - n for task, n in zip(tasks, failures, strict=True)]
        second = _shared(others, MAX_ROLLOUTS - sum(first))
        cases = [self._task(task, n > 0) for task, n in zip(tasks, failures, strict=True)]
        with bar("Replaying", sum(first) + sum(second), "rollout") as advance:
            # Every failure has its transcript before any pass may use up the room for text.
            for shares in (first, second):
                for task, case, share in zip(tasks, cases, shares, strict=True):
                    if share:
                        self._add_rollouts(task, case, share)
                        advance(share)
        return cases

    def _failures(self, id: str) -> int:
        passed, scored = self.counts.get(id, Count())
        return scored - passed

    def _chosen(self) -> list[Task]:
        unscored = (id for id in self.played if id not in self.counts)
        ids = list(dict.fromkeys(chain(self.failing, unscored, self.played)))[:MAX_TASKS]
        tasks, size = [self.pack.task(id) for id in ids], len(self.pack.tasks)
        taken, room = set(ids), MAX_TASKS - len(ids)
        if not room:
            return tasks
        # Enough are drawn to fill the room even if every task that is taken is among them.
        drawn = (self.pack.tasks[at] for at in _spread(size, MAX_TASKS))
        others = [task for task in drawn if task.id not in taken]
        return tasks + [others[at] for at in _spread(len(others), room)]

    def _task(self, task: Task, failing: bool) -> dict[str, Any]:
        environment = self.pack._environment
        try:
            episode = self.pack.start(task)
            start = environment.start_state(task.setup)
            return {
                "id": task.id,
                "user": task.user,
                "split": task.split,
                "prompt": task.prompt,
                "gist": _gist(task),
                "original": task.original_prompt,
                "requests": task.requests,
                "tags": task.tags,
                "rules": sorted(declined_rules(task)),
                "difficulty": float(task.difficulty.get("score", 0)),
                "solution": list(solution(task, episode, self.texts, played=failing)),
                "solved": episode.grade().reward == 1 if failing else None,
                "expected": outcome.expected(task, start),
                "setup": outcome.changed(task.setup, environment.untouched),
                "judgements": [j._asdict() for j in self.store.judgements(task.id)],
                **self.counts.get(task.id, Count())._asdict(),
                "played": self.played[task.id],
                "rollouts": [],
            }
        except _MISSHAPEN as error:
            raise EnvgenError(
                f"Task {task.id} is damaged ({error!r}). Run `envgen verify {self.pack.path}`."
            ) from None

    def _add_rollouts(self, task: Task, case: dict[str, Any], share: int) -> None:
        assert self.run is not None
        rollouts = self.store.rollouts(self.run, task.id)
        try:
            suspect = suspicion(rollouts)
            case["agreeing"] = suspect.agreeing if suspect else 0
            unseen = _telling(rollouts)[len(case["rollouts"]) :]
            case["rollouts"] += [self._rollout(task, rollout) for rollout in unseen[:share]]
        except _MISSHAPEN as error:
            raise EnvgenError(
                f"{self.store.path} is damaged: a rollout of task {task.id} cannot be read "
                f"({error!r}). Restore it, or move it away to start afresh."
            ) from None

    def _rollout(self, task: Task, rollout: Rollout) -> dict[str, Any]:
        assert self.setup is not None
        # The stored changes are in canonical form, and the stored grade has no answers.
        episode = replay(self.pack, self.setup, rollout)
        full = self.texts.full
        return {
            "sample": rollout.sample,
            "stop": rollout.stop,
            "error": rollout.error,
            "reward": rollout.reward,
            "regraded": rollout.reward not in (None, episode.grade().reward),
            "progress": rollout.progress,
            "reasons": [str(reason) for reason in rollout.reasons],
            "outcome": outcome.compared(episode.case()),
            "chat": None if full else transcript(rollout.messages, task, self._writers, self.texts),
        }


def _gist(task: Task) -> str:
    """The start of the first request, past the greeting."""
    start = task.prompt.lower().find(task.turns[0]["text"][:30].lower()) if task.turns else 0
    gist = task.prompt[max(start, 0) :][:160]
    return gist[:1].upper() + gist[1:]


def _shared(wants: list[int], room: int) -> list[int]:
    """Shares out `room` as evenly as the wants allow. The earlier ones get what is left over."""
    shares = [0] * len(wants)
    while room and (short := [at for at, want in enumerate(wants) if shares[at] < want][:room]):
        for at in short:
            shares[at] += 1
        room -= len(short)
    return shares


def _spread(size: int, count: int) -> list[int]:
    count = min(size, count)
    return [step * size // count for step in range(count)]


def _telling(rollouts: list[Rollout]) -> list[Rollout]:
    """Failures, with one of each outcome before any repeat; then the unscored; then passes."""
    seen: Counter[str] = Counter()
    ranks = []
    for rollout in rollouts:
        kind = 1 if rollout.reward is None else 2 if rollout.reward == 1 else 0
        seen[key := digest([rollout.changes, rollout.reasons, kind])] += 1
        ranks.append((kind, seen[key], rollout.sample))
    return [rollouts[at] for at in sorted(range(len(ranks)), key=ranks.__getitem__)]
