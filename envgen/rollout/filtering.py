"""`envgen filter`: which tasks to keep, and why each of the others goes."""

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError, UsageError
from envgen.llm.client import Client
from envgen.llm.settings import Settings
from envgen.pack.pack import Pack
from envgen.pack.writing import check_target
from envgen.plural import counted
from envgen.progress import bar
from envgen.rollout.agents import Function
from envgen.rollout.band import FIRST, Band, Side, measure
from envgen.rollout.evaluation import budgeted, check_run, latest_run
from envgen.rollout.hints import LEVELS
from envgen.rollout.judges import Judges, suspicion
from envgen.rollout.player import each, local_player
from envgen.rollout.rates import Count
from envgen.rollout.record import Setup
from envgen.rollout.runner import Runner, shortfall
from envgen.rollout.store import Store
from envgen.rollout.subset import write_subset
from envgen.rollout.topology import Topology
from envgen.tasks.mix.recipe import Filter


class _Sieve:
    """Each stage takes tasks out of `kept`. With no `runner`, only stored rollouts are used."""

    def __init__(
        self, pack: Pack, store: Store, setup: Setup, plan: Filter, runner: Runner | None
    ) -> None:
        self.store, self.setup, self.plan, self.runner = store, setup, plan, runner
        self.pack = pack
        self.band = Band(*plan.band, plan.samples)
        self.kept = {task.id: 0 for task in pack.tasks}  # each with the level of its hint
        self.dropped: dict[str, dict[str, Any]] = {}
        self.results: dict[str, tuple[Side, Count]] = {}
        self.suspects: dict[str, dict[str, Any]] = {}
        self.unjudged = 0

    def drop(self, task: str, reason: str, detail: str) -> None:
        del self.kept[task]
        count = self.results[task][1] if task in self.results else Count()
        self.dropped[task] = {"task": task, "reason": reason, "detail": detail, **count._asdict()}

    async def vote(self, judges: Judges) -> None:
        async def one(task: str) -> None:
            majority = await judges.clarity(self.pack.task(task), self.plan.judges)
            self.unjudged += majority is None
            if majority and not majority.sound:
                self.drop(task, "unclear", majority.reason)

        await _judging(list(self.kept), one, judges)

    async def rates(self, tasks: Sequence[str], hint: int = 0) -> dict[str, tuple[Side, Count]]:
        setup = replace(self.setup, hint=hint)
        fill = partial(self.runner.fill, setup) if self.runner else None
        run = self.store.run(setup)
        results = await measure(self.band, tasks, self.store.scores(run), fill)
        # Further samples make up for a failure. Where too few have, the verdict is the server's.
        enough = min(FIRST, self.band.samples)
        short = {task for task in tasks if task not in results or results[task][1].scored < enough}
        scores = [
            score
            for score in self.store.scores(run)
            if score.reward is not None or score.task in short
        ]
        if self.runner and (why := shortfall(scores)):
            raise EnvgenError(f"{why} To filter by the rollouts as they stand, use --run {run}.")
        return results

    async def examine(self, judges: Judges | None) -> None:
        run, found = self.store.run(self.setup), {}
        for task, (_, count) in self.results.items():
            mostly_fails = 2 * count.passed < count.scored
            if mostly_fails and (suspect := suspicion(self.store.rollouts(run, task))):
                found[task] = suspect
                self.suspects[task] = {"task": task, **suspect._asdict(), "verdict": "unexamined"}

        async def one(task: str) -> None:
            if judges and (opinion := await judges.examine(self.pack.task(task), found[task])):
                verdict = "sound" if opinion.sound else "faulty"
                self.suspects[task] |= {"verdict": verdict, "opinion": opinion.reason}
                if not opinion.sound:
                    self.drop(task, "faulty", opinion.reason)

        if judges:
            await _judging(list(found), one, judges)

    async def hint(self) -> None:
        """Gives a task that is never solved the weakest hint that lifts it into the band."""
        stuck = [
            task
            for task, (side, count) in self.results.items()
            if side == "below"
            and not count.passed
            # A hint would lead to the expected outcome even where that is the wrong one.
            and (task not in self.suspects or self.suspects[task]["verdict"] == "sound")
        ]
        for level in LEVELS:
            results = await self.rates(stuck, level) if stuck else {}
            self.kept |= {task: level for task, (side, _) in results.items() if side == "within"}
            stuck = [task for task, (side, _) in results.items() if side == "below"]

    def apply_band(self) -> None:
        for task in [task for task, hint in self.kept.items() if not hint]:
            if task not in self.results:
                self.drop(task, "unscored", "None of its rollouts has a reward.")
            elif (side := self.results[task][0]) != "within":
                passed, scored = self.results[task][1]
                band = f"the band of {self.band.low:g} to {self.band.high:g}"
                detail = f"{passed} of {counted(scored, 'rollout')} passed, {side} {band}."
                self.drop(task, "too_hard" if side == "below" else "too_easy", detail)

    def keep_top(self) -> None:
        worth = {}
        runs = {setup: id for id, setup in self.store.runs().items()}
        for task, hint in self.kept.items():
            rollouts = self.store.rollouts(runs[replace(self.setup, hint=hint)], task)
            worth[task] = Topology(rollouts).teaching()
        ranked = sorted(worth, key=lambda task: -worth[task])
        for task in ranked[math.ceil(round(self.plan.top * len(ranked), 6)) :]:
            detail = f"Its rollouts score {worth[task]:.2f}, outside the top {self.plan.top:.0%}."
            self.drop(task, "topology", detail)

    def report(self) -> dict[str, Any]:
        return {
            **self.plan.model_dump(mode="json"),
            "setup": self.setup.to_json(),
            "tasks": len(self.pack.tasks),
            "kept": len(self.kept),
            "dropped": dict(sorted(Counter(d["reason"] for d in self.dropped.values()).items())),
            "hinted": dict(sorted(Counter(str(n) for n in self.kept.values() if n).items())),
            "rollouts": sum(count.scored for _, count in self.results.values()),
            "unjudged": self.unjudged,
            "suspects": list(self.suspects.values()),
        }


async def _judging(
    tasks: Sequence[str], work: Callable[[str], Awaitable[None]], judges: Judges
) -> None:
    async def one(task: str) -> None:
        await work(task)
        advance(1)

    with bar("Judging", len(tasks)) as advance:
        await each(tasks, one, judges.client.settings.concurrency)


async def filter_pack(
    pack: Pack,
    out: Path,
    plan: Filter,
    setup: Setup | None,
    models: Settings,
    function: Function | None = None,
    force: bool = False,
    run: int | None = None,
) -> dict[str, Any]:
    """Writes the new pack. With no `setup`, `run` or else the latest run is used as it stands."""
    source, target = pack.path.resolve(), out.resolve()
    if source.is_relative_to(target) or target.is_relative_to(source):
        raise UsageError(f"{out} overlaps the pack {pack.path}. Give -o a folder of its own.")
    check_target(out, force)
    pack._check(pack._manifest["files"])
    if plan.hints and (setup is None or setup.user != "none"):
        raise UsageError("Hints go into a task's prompt, so they need an agent and --user none.")
    if plan.judges:
        models.endpoint("judge")
    models = budgeted(models, len(pack.tasks) * plan.samples)
    with Store(pack.path, write=setup is not None) as store:
        async with Client(models) as client, local_player(pack, client, function) as player:
            runner = Runner(store, player) if setup else None
            used = setup or _stored_setup(pack, store, run)
            run = store.run(used)
            sieve = _Sieve(pack, store, used, plan, runner)
            judges = Judges(pack, client, store) if plan.judges else None
            if judges:  # first, since a vote costs less than one rollout
                await sieve.vote(judges)
            sieve.results = await sieve.rates(list(sieve.kept))
            await sieve.examine(judges)
            if plan.hints:
                await sieve.hint()
        sieve.apply_band()
        if plan.top < 1:
            sieve.keep_top()
        report = sieve.report()
        if not sieve.kept:
            raise EnvgenError(
                f"No task is left ({_tallied(report['dropped'])}), so no pack was written. This "
                f"was run {run}, of {used.agent}. Widen --band, choose another --run, or name an "
                f"agent with --model or --agent; the rollouts are kept in {store.path}."
            )
        write_subset(pack, store, out, sieve.kept, sieve.dropped, report, force)
    return {"pack": str(out), "run": run, **report, "played": runner.played if runner else 0}


def _stored_setup(pack: Pack, store: Store, run: int | None) -> Setup:
    if run is None:
        run = latest_run(pack, store)
    check_run(pack, store, run)
    if (setup := store.runs()[run]).hint:
        raise UsageError(f"Run {run} was played with hints. Give --run one that was not.")
    return setup


def _tallied(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())


def lines(report: dict[str, Any]) -> list[str]:
    verdicts = Counter(suspect["verdict"] for suspect in report["suspects"])
    hinted = {f"at level {level}": count for level, count in report["hinted"].items()}
    parts = {
        "agent": "{agent}, with user {user} and noise {noise:g}".format_map(report["setup"])
        + f" (run {report['run']})",
        "dropped": report["dropped"] and f"{_tallied(report['dropped'])}; see dropped.jsonl",
        "rollouts": f"{report['rollouts']:,} used, of {report['tasks'] * report['samples']:,} "
        f"allowed; {report['played']:,} played now",
        "hinted": _tallied(hinted),
        "suspects": verdicts and f"{_tallied(verdicts)}; see quality.json",
        "judges": "none voted"
        if not report["judges"]
        else report["unjudged"] and f"no majority on {counted(report['unjudged'], 'task')}",
    }
    head = f"Kept {report['kept']:,} of {counted(report['tasks'], 'task')} in {report['pack']}"
    return [head, *(f"  {name:<10} {text}" for name, text in parts.items() if text)]
