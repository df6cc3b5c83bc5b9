"""Whether a task's pass rate is in a band, from as few of its rollouts as will do.

The verdict that counts is the one that all the samples would give. A prior over pass rates is
fitted to every task's results so far, and a task stops once that verdict is near enough certain.
"""

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from envgen.rollout.rates import Count, counts
from envgen.rollout.record import Job, Score

Side = Literal["below", "within", "above"]

CONFIDENCE = 0.92  # of each verdict
OVERALL = 0.975  # the share of verdicts that are expected to hold
FIRST = 4  # samples before any verdict; fewer would say too little about the prior
_GRID = [math.sin(math.pi / 2 * step / 24) ** 2 for step in range(25)]  # even under Jeffreys' prior
_IMAGINED = 6  # tasks' worth of that prior, so that a small pack is not trusted too far
_FITS = 200


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    samples: int

    def side(self, passed: int, scored: int) -> Side:
        rate = passed / scored
        return "below" if rate < self.low else "above" if rate > self.high else "within"

    def certainties(self, tasks: Mapping[str, Count]) -> dict[str, float]:
        """For each task, the chance that all its samples would leave it on its present side."""
        seen = Counter(tasks.values())
        prior = _fit(seen)
        found = {count: self._certainty(count, prior) for count in seen}
        return {task: found[count] for task, count in tasks.items()}

    def _certainty(self, count: Count, prior: Sequence[float]) -> float:
        side, left = self.side(*count), max(self.samples - count.scored, 0)
        return sum(
            weight * math.comb(left, more) * rate**more * (1 - rate) ** (left - more)
            for rate, weight in zip(_GRID, _posterior(prior, _likelihood(count)), strict=True)
            for more in range(left + 1)
            if self.side(count.passed + more, count.scored + left) == side
        )


def _likelihood(count: Count) -> list[float]:
    return [rate**count.passed * (1 - rate) ** (count.scored - count.passed) for rate in _GRID]


def _posterior(prior: Sequence[float], likelihood: Sequence[float]) -> list[float]:
    joint = [a * b for a, b in zip(prior, likelihood, strict=True)]
    total = sum(joint)
    return [value / total for value in joint]


def _fit(seen: Counter[Count]) -> list[float]:
    """Weights on the grid, by expectation-maximisation. Early stopping does not bias it."""
    prior = [1.0] * len(_GRID)
    likelihoods = [(_likelihood(count), tasks) for count, tasks in sorted(seen.items())]
    for _ in range(_FITS):
        fitted = [_IMAGINED / len(_GRID)] * len(_GRID)
        for likelihood, tasks in likelihoods:
            for at, weight in enumerate(_posterior(prior, likelihood)):
                fitted[at] += tasks * weight
        prior = fitted
    return prior


async def measure(
    band: Band,
    tasks: Sequence[str],
    stored: Sequence[Score],
    fill: Callable[[Sequence[Job]], Awaitable[list[Score]]] | None,
) -> dict[str, tuple[Side, Count]]:
    """Adds rollouts, a round at a time, to the tasks in doubt. One with no reward is left out."""
    wanted = set(tasks)
    scores = [s for s in stored if s.task in wanted and s.reward is not None]
    tried = {Job(score.task, score.sample) for score in scores}
    while True:
        results = counts(scores)
        certainties = band.certainties(results)
        sure = sum(certainties.values()) >= OVERALL * len(certainties)
        enough = CONFIDENCE if sure else max(CONFIDENCE, min(certainties.values()) + 0.005)
        jobs = []
        for task in tasks:
            scored = results.get(task, Count()).scored
            if scored < min(FIRST, band.samples) or certainties[task] < enough:
                fresh = (Job(task, n) for n in range(band.samples) if Job(task, n) not in tried)
                jobs += list(fresh)[: max(FIRST - scored, 1)]
        if not jobs or fill is None:
            return {t: (band.side(*results[t]), results[t]) for t in tasks if t in results}
        tried.update(jobs)
        scores += await fill(jobs)
