"""Noise that rises as the agent learns to cope with it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from envgen.rollout.rates import counts, pass_any
from envgen.rollout.record import Score, Setup
from envgen.rollout.runner import Runner, jobs_for
from envgen.tasks.mix.recipe import Curriculum


async def climb(
    runner: Runner, setup: Setup, tasks: Sequence[str], samples: int, plan: Curriculum
) -> tuple[list[Score], dict[str, Any]]:
    """Plays each window of tasks both clean and noisy, so that half the rollouts have noise."""
    scores, stages, at = [], [], 0
    for start in range(0, len(tasks), plan.window):
        jobs = jobs_for(tasks[start : start + plan.window], samples)
        ways = [replace(setup.options, noise=level) for level in (0.0, plan.levels[at])]
        sides = [await runner.fill(replace(setup, options=way), jobs) for way in ways]
        scores += [*sides[0], *sides[1]]
        results = [counts(side) for side in sides]
        if both := sorted(results[0].keys() & results[1].keys()):
            clean, noisy = (pass_any(side[task] for task in both)["rate"] for side in results)
            stages.append(
                {"noise": plan.levels[at], "tasks": len(both), "clean": clean, "noisy": noisy}
            )
            # An agent that fails everything has no gap either.
            if noisy and round(clean - noisy, 6) <= plan.gap:
                at = min(at + 1, len(plan.levels) - 1)
    return scores, {"noise": plan.levels[at], "curriculum": stages}
