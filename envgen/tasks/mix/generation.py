"""Generating tasks in rounds. Each round's plan follows from the tasks kept so far."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from envgen.errors import EnvgenError, UsageError, suggest
from envgen.parallel.pool import Map, Workers, pool
from envgen.plural import counted
from envgen.progress import bar
from envgen.tasks.context import Context
from envgen.tasks.mix.composer import TOO_LONG, Candidate, Composer
from envgen.tasks.mix.growth import RoundPlan
from envgen.tasks.mix.quota import CROWDED, Quota
from envgen.tasks.mix.recipe import Recipe
from envgen.tasks.mix.shortcuts import undeserved
from envgen.tasks.mix.toolkits import Toolkits, toolkit
from envgen.tasks.requests.stats import RequestStats

MAX_MISGRADED = 0.25  # fewer are dropped, with a warning
_CHUNK = 8
_FIRST_ROUND, _FULL_ROUND = 48, 512
_ROUNDS = 64  # at most this many full ones, so that a large order can fill a cluster
_TRIAL = 24  # candidates of each request, where the recipe limits calls or tools
_STALL = 300  # candidates over which the yield is judged


class Generation:
    def __init__(self, context: Context, stats: RequestStats, recipe: Recipe, wanted: int) -> None:
        program = context.program
        for kind, given, known in (
            ("request", recipe.requests, program.scripts),
            ("rule", recipe.rules, program.rules),
        ):
            for name in given.keys() - known.keys():
                raise UsageError(
                    f'The recipe names the {kind} "{name}", which {program.service.name} lacks. '
                    f"{suggest(name, known)}"
                )
        self.composer = Composer(context, stats, recipe)
        self.quota = Quota(recipe, stats, wanted, all(context.splits(recipe.test).values()))
        self.candidates = 0
        self.too_long: list[str] = []  # requests
        self.discards: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self.played: Counter[str] = Counter()
        self.misgraded: Counter[str] = Counter()

    def lines(self, workers: Workers = 1) -> Iterator[str]:
        """The lines of `tasks.jsonl`. They do not depend on the number of workers."""
        quota, tally = self.quota, self.quota.tally
        if not quota.requests:
            raise EnvgenError(
                "No request yields a task. Run `envgen check` on the blueprint to see why."
            )
        mark, composer = (0, 0), self.composer
        recipe = composer.recipe
        work = partial(_compose, composer.stats, recipe)
        with (
            pool(work, composer.context, workers, small=quota.wanted <= 50) as run,
            bar("Generating", quota.wanted) as advance,
        ):
            toolkits = self._try_requests(run) if recipe.calls or recipe.tools else None
            while tally.tasks < quota.wanted:
                size = min(
                    max(self.candidates, _FIRST_ROUND),
                    max(_FULL_ROUND, quota.wanted // _ROUNDS),
                    # Room is left for any requests that chance does not bring.
                    max((quota.wanted - tally.tasks) // (2 if quota.missing else 1), 2 * _CHUNK),
                )
                plan = replace(quota.plan(), toolkits=toolkits)
                numbers = range(self.candidates, self.candidates + size)
                chunks = [(plan, numbers[at : at + _CHUNK]) for at in range(0, size, _CHUNK)]
                crowded = self.dropped[CROWDED]
                for candidate in chain.from_iterable(run(chunks)):
                    if self._keeps(candidate):
                        advance(len(candidate.family))
                        yield from (task.line for task in candidate.family)
                    if tally.tasks == quota.wanted:
                        break
                self._check_audit()
                if self.dropped[CROWDED] - crowded > size / 3:
                    quota.slack *= 1.1
                if self.candidates - mark[0] >= _STALL:
                    rate = (tally.tasks - mark[1]) / (self.candidates - mark[0])
                    mark = self.candidates, tally.tasks
                    if rate < 0.01 and not quota.capped:
                        break
                    quota.capped &= rate >= 0.15
        if not tally.tasks:
            raise EnvgenError(f"No task could be made. Mostly {self.main_cause()}.")

    def _try_requests(self, run: Map[tuple[RoundPlan, range], list[Candidate]]) -> Toolkits | None:
        """Tries each alone, to leave out those that never fit in `calls` and see their look-ups."""
        quota, stats, recipe = self.quota, self.composer.stats, self.composer.recipe
        single = replace(quota.plan(), lengths={1: 1}, admitted={}, impostor=0)
        names, kits = list(quota.requests), {}

        def trial(name: str) -> tuple[RoundPlan, range]:
            plan = replace(single, problem=float(name in stats.only_problems), missing=[name])
            return replace(plan, requests={name: 1}, problems={name: 1}), range(-_TRIAL, 0)

        for name, candidates in zip(names, run(map(trial, names)), strict=True):
            seen = [tool for found in candidates for task in found.family for tool in task.tools]
            if not seen and any(found.discards[TOO_LONG] for found in candidates):
                self.too_long.append(name)
                quota.leave_out(name)
                continue
            examples = stats.requests[name].examples  # for one that rarely applies
            seen = seen or [call["name"] for task in examples for call in task.solution]
            kits[name] = toolkit(self.composer.context, name, seen)
        if not kits:
            raise EnvgenError(
                f"No request was seen to fit in {counted(recipe.calls or 0, 'call')}. Raise "
                "--depth, or the recipe's `calls`."
            )
        return kits if recipe.tools else None

    def main_cause(self) -> str:
        return (self.dropped or self.misgraded or self.discards).most_common(1)[0][0]

    def _keeps(self, candidate: Candidate) -> bool:
        self.candidates += 1
        self.discards.update(candidate.discards)
        self.played.update(candidate.played)
        self.quota.offered.update(["", *candidate.tags])
        if candidate.unwanted:
            self.dropped[f"the cap on {candidate.unwanted} tasks was reached"] += 1
        self.misgraded.update(candidate.misgraded)
        paid = [name for task in candidate.family for name in undeserved(task.shortcuts, task.tags)]
        self.misgraded.update(f"the agent {name} scores 1" for name in paid[:1])
        if paid or not candidate.family:
            return False
        if refusal := self.quota.refusal(candidate):
            self.dropped[refusal] += len(candidate.family)
            return False
        for task in candidate.family:
            self.quota.tally.add(task)
        return True

    def _check_audit(self) -> None:
        bad = self.misgraded.total()
        if bad > max(MAX_MISGRADED * self.candidates, 5):
            causes = "\n".join(
                f"  {count} times, {fault}" for fault, count in self.misgraded.most_common(5)
            )
            raise EnvgenError(
                f"The audit found {bad} of {self.candidates} tasks misgraded, which is a fault of "
                f"the blueprint or of the grader. No pack was written.\n{causes}\n"
                "An argument that leaves no trace in the data must be a Note, or be removed."
            )


def _compose(
    stats: RequestStats, recipe: Recipe, context: Context, chunk: tuple[RoundPlan, range]
) -> list[Candidate]:
    composer = Composer(context, stats, recipe)
    return [composer.compose(chunk[0], number) for number in chunk[1]]
