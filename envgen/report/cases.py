"""The tasks and rollouts that the page holds: failures first, then an even sample."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from envgen.errors import EnvgenError
from envgen.grading.grade import verdicts
from envgen.grading.playing import play
from envgen.grading.task import Task
from envgen.pack.pack import Pack
from envgen.progress import bar
from envgen.report import articles, outcome
from envgen.report.requests import requests
from envgen.report.texts import Texts
from envgen.report.transcript import Transcript, solution
from envgen.rollout.judges import suspicion
from envgen.rollout.loop import replay
from envgen.rollout.rates import Count, counts
from envgen.rollout.record import Rollout, Score, Setup, digest
from envgen.rollout.results import declined_rules
from envgen.rollout.store import Store
from envgen.tasks.requests.grounds import with_grounds

MAX_TASKS = 2_000
MAX_ROLLOUTS = 3_000
MAX_TEXTS = 20_000_000
_FEW = 500  # in a file with no more tasks than this, every solution has its results
_MISSHAPEN = (KeyError, TypeError, AttributeError, ValueError)


class Run(NamedTuple):
    id: int
    setup: Setup
    scores: list[Score]


class Cases:
    """The limits are the file's, so each of several `packs` gets its part of them."""

    def __init__(
        self, pack: Pack, store: Store, run: Run | None, earlier: Run | None, packs: int
    ) -> None:
        self.pack, self.store, self.run, self.earlier = pack, store, run, earlier
        self.counts, self.before = (counts(one.scores if one else ()) for one in (run, earlier))
        self.played = Counter(score.task for score in (run.scores if run else ()))
        self.failing = [id for id in self.counts if self._failures(id)]
        self.failing.sort(key=self._badness)
        self.texts = Texts(MAX_TEXTS // packs)
        self._tasks, self._rollouts = MAX_TASKS // packs, MAX_ROLLOUTS // packs
        self._few = len(pack.tasks) * packs <= _FEW

    def _badness(self, id: str) -> tuple[float, int]:
        passed, scored = self.counts[id]
        return passed / scored, -scored

    def gather(self) -> list[dict[str, Any]]:
        tasks = self._chosen()
        failures = [self._failures(task.id) for task in tasks]
        first = _shared(failures, self._rollouts)
        others = [self.played[task.id] - n for task, n in zip(tasks, failures, strict=True)]
        second = _shared(others, self._rollouts - sum(first))
        cases = [self._task(task, n > 0) for task, n in zip(tasks, failures, strict=True)]
        with bar("Replaying", sum(first) + sum(second), "rollout") as advance:
            # Every failure has its transcript before any pass may use up the room for text.
            for shares in (first, second):
                for task, case, share in zip(tasks, cases, shares, strict=True):
                    if share:
                        self._add_rollouts(task, case, share)
                        advance(share)
        for task, case in zip(tasks, cases, strict=True):
            if case["change"]:
                self._add_earlier(task, case)
        return cases

    def _failures(self, id: str) -> int:
        passed, scored = self.counts.get(id, Count())
        return scored - passed

    def _change(self, id: str) -> float | None:
        """In the task's pass rate, if both runs have one."""
        if id not in self.counts or id not in self.before:
            return None
        new, old = self.counts[id], self.before[id]
        return new.passed / new.scored - old.passed / old.scored

    def _chosen(self) -> list[Task]:
        unscored = (id for id in self.played if id not in self.counts)
        changed = filter(self._change, self.counts)
        ids = list(dict.fromkeys(chain(self.failing, changed, unscored, self.played)))[
            : self._tasks
        ]
        tasks, size = [self.pack.task(id) for id in ids], len(self.pack.tasks)
        taken, room = set(ids), self._tasks - len(ids)
        if not room:
            return tasks
        # Enough are drawn to fill the room even if every task that is taken is among them.
        drawn = (self.pack.tasks[at] for at in _spread(size, self._tasks))
        others = [task for task in drawn if task.id not in taken]
        return tasks + [others[at] for at in _spread(len(others), room)]

    def _task(self, task: Task, failing: bool) -> dict[str, Any]:
        environment = self.pack._environment
        try:
            task = with_grounds(environment, task)
            results = failing or self._few
            grounded = any("grounds" in share for share in task.expected["requests"])
            episode = play(self.pack.start(task), task.solution if results or grounded else [])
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
                "solution": list(solution(task, episode.trace if results else None, self.texts)),
                "parts": list(requests(task, episode.trace, self.texts)),
                "articles": articles.deciding(environment.handbook, task),
                "solved": episode.grade().reward == 1 if failing else None,
                "expected": outcome.expected(task, start),
                "setup": outcome.changed(task.setup, environment.untouched),
                "judgements": [j._asdict() for j in self.store.judgements(task.id)],
                **self.counts.get(task.id, Count())._asdict(),
                "played": self.played[task.id],
                "before": self.before.get(task.id),
                "change": self._change(task.id),
                "rollouts": [],
            }
        except _MISSHAPEN as error:
            raise EnvgenError(
                f"Task {task.id} is damaged ({error!r}). Run `envgen verify {self.pack.path}`."
            ) from None

    @contextmanager
    def _reading(self, run: Run, task: Task) -> Iterator[list[Rollout]]:
        try:
            yield self.store.rollouts(run.id, task.id)
        except _MISSHAPEN as error:
            raise EnvgenError(
                f"{self.store.path} is damaged: a rollout of task {task.id} cannot be read "
                f"({error!r}). Restore it, or move it away to start afresh."
            ) from None

    def _add_rollouts(self, task: Task, case: dict[str, Any], share: int) -> None:
        assert self.run is not None
        with self._reading(self.run, task) as rollouts:
            suspect = suspicion(rollouts)
            case["agreeing"] = suspect.agreeing if suspect else 0
            unseen = _telling(rollouts)[len(case["rollouts"]) :]
            case["rollouts"] += [self._rollout(self.run.setup, one) for one in unseen[:share]]

    def _add_earlier(self, task: Task, case: dict[str, Any]) -> None:
        """One that shows the change: a pass if the task has got worse, and otherwise a failure."""
        assert self.earlier is not None
        with self._reading(self.earlier, task) as rollouts:
            one = _telling(rollouts)[-1 if case["change"] < 0 else 0]
            case["earlier"] = self._rollout(self.earlier.setup, one)

    def _rollout(self, setup: Setup, rollout: Rollout) -> dict[str, Any]:
        # The stored changes are in canonical form, and the stored grade has no answers or steps.
        case = replay(self.pack, setup, rollout).case()
        found = verdicts(case) if rollout.reward is not None else {}
        chat = None if self.texts.full else Transcript(rollout, case.trace, self.texts)
        handbook = self.pack._environment.handbook
        return {
            "sample": rollout.sample,
            "stop": rollout.stop,
            "error": rollout.error,
            "reward": rollout.reward,
            "regraded": rollout.reward not in (None, float(not any(found.values()))),
            "progress": rollout.progress,
            "reasons": [str(reason) for reason in rollout.reasons],
            "faults": [
                {"criterion": name, "reason": fault.reason, "step": chat and chat.step_of(fault)}
                for name, faults in found.items()
                for fault in faults
            ],
            "outcome": outcome.compared(case),
            "found": articles.found(handbook, case.trace) if setup.options.handbook else None,
            "chat": chat and chat.entries,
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
