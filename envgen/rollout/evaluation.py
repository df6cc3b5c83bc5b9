"""`envgen rollout`: a fixed number of samples of each task, and regrading."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from envgen.errors import UsageError
from envgen.llm.client import Client
from envgen.llm.settings import DEFAULT_BUDGET, Settings
from envgen.pack.pack import Pack
from envgen.progress import bar
from envgen.rollout.agents import Function
from envgen.rollout.curriculum import climb
from envgen.rollout.loop import replay
from envgen.rollout.player import local_player
from envgen.rollout.record import Setup
from envgen.rollout.results import Results, chosen, labels
from envgen.rollout.runner import Runner, jobs_for
from envgen.rollout.store import Store
from envgen.rollout.summary import summarize
from envgen.tasks.mix.recipe import Curriculum

TOKENS_A_ROLLOUT = 300_000
_LISTED = 1000


def budgeted(models: Settings, rollouts: int) -> Settings:
    return replace(models, budget=models.budget or max(DEFAULT_BUDGET, rollouts * TOKENS_A_ROLLOUT))


async def evaluate(
    packs: Sequence[Pack],
    setup: Setup,
    models: Settings,
    function: Function | None,
    samples: int,
    limit: int | None,
    curriculum: Curriculum | None = None,
    ray: str | None = None,
    split: str | None = None,
) -> dict[str, Any]:
    """The summary of the first `samples` rollouts of each pack's first `limit` tasks."""
    wanted = chosen(packs, split, limit)
    models = budgeted(models, sum(map(len, wanted)) * samples * (2 if curriculum else 1))
    results, played, spent, more = Results(len(packs) > 1), 0, 0, dict[str, Any]()
    async with Client(models) as client:
        for label, pack, tasks in zip(labels(packs), packs, wanted, strict=True):
            if ray is None:
                seat = local_player(pack, client, function)
            else:
                from envgen.rollout.cluster import cluster_player

                left = replace(models, budget=max((models.budget or 0) - spent, 1))
                seat = cluster_player(pack, left, setup.agent if function else None, ray)
            with Store(pack.path, write=True) as store:
                async with seat as player:
                    runner = Runner(store, player)
                    if curriculum:
                        scores, more = await climb(runner, setup, tasks, samples, curriculum)
                    else:
                        scores = await runner.fill(setup, jobs_for(tasks, samples))
            results.add(label, pack, scores)
            played, spent = played + runner.played, spent + runner.tokens
    return {**setup.to_json(), **summarize(results), "played": played, **more}


def latest_run(pack: Pack, store: Store, agent: str | None = None) -> int:
    """The run that last had a rollout scored, among those of `agent` if one is named."""
    run = store.latest(agent)
    if run is None:
        whose = f" of {agent}" if agent else ""
        raise UsageError(
            f"{pack.path} has no scored rollouts{whose}. Make some with "
            f"`envgen rollout {pack.path} --model NAME`."
        )
    return run


def check_run(pack: Pack, store: Store, run: int) -> None:
    """Raises unless there is a run with the number that `--run` gave."""
    if run not in store.runs():
        raise _no_run(pack, store, str(run))


def named_runs(packs: Sequence[Pack], given: str | None) -> list[Setup]:
    """The first pack's run of that number; or an agent's scored runs, or all, the latest first."""
    recent: dict[Setup, None] = {}
    for pack in packs:
        with Store(pack.path) as store:
            runs = store.runs()
            recent |= {runs[id]: None for id in store.recent()}
    with Store(packs[0].path) as store:
        found = [setup for id, setup in store.runs().items() if str(id) == given]
        found = found or [setup for setup in recent if given in (None, setup.agent)]
        if given is not None and not found:
            raise _no_run(
                packs[0], store, given if given.isdigit() else f'of "{given}" with a score'
            )
    return found


def _no_run(pack: Pack, store: Store, which: str) -> UsageError:
    known = ", ".join(f"{id} ({setup.agent})" for id, setup in store.runs().items())
    way_out = f"Its runs are {known}." if known else "Make one with `envgen rollout`."
    return UsageError(f"{pack.path} has no run {which}. {way_out}")


def regrade(pack: Pack, agent: str | None) -> dict[str, Any]:
    """Replays every scored rollout, and sums up the latest run by its new grades.

    Nothing is written.
    """
    differences: list[dict[str, Any]] = []
    replayed = 0
    with Store(pack.path) as store, bar("Regrading", None, "rollout") as advance:
        latest, runs = latest_run(pack, store, agent), store.runs()
        scores = {(s.task, s.sample): s for s in store.scores(latest)}
        for run, setup in runs.items():
            for task in _tasks_of(store, run) if agent in (None, setup.agent) else ():
                for rollout in store.rollouts(run, task):
                    if rollout.reward is None:
                        continue
                    grade, key = replay(pack, setup, rollout).grade(), (task, rollout.sample)
                    if (grade.reward, grade.progress) != (rollout.reward, rollout.progress):
                        where = {"run": run, "task": task, "sample": rollout.sample}
                        differences.append(where | {"stored": rollout.reward, **asdict(grade)})
                    if run == latest:
                        scores[key] = scores[key]._replace(
                            reward=grade.reward, progress=grade.progress
                        )
                    replayed += 1
                    advance(1)
    return {
        **runs[latest].to_json(),
        **summarize(Results().add(pack.name, pack, scores.values())),
        "regraded": replayed,
        "changed": len(differences),
        "differences": differences[:_LISTED],
    }


def _tasks_of(store: Store, run: int) -> Sequence[str]:
    return list(dict.fromkeys(score.task for score in store.scores(run)))
