"""pass@k and pass^k, with intervals that allow for rollouts of one task being alike."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypedDict

from envgen.rollout.record import Score

_Z = 1.96


class Count(NamedTuple):
    passed: int = 0
    scored: int = 0


class Rate(TypedDict):
    rate: float
    low: float
    high: float
    tasks: int


def counts(scores: Iterable[Score]) -> dict[str, Count]:
    """By task. A rollout with no reward counts for nothing."""
    found: dict[str, Count] = {}
    for score in scores:
        if score.reward is not None:
            passed, scored = found.get(score.task, Count())
            found[score.task] = Count(passed + (score.reward == 1), scored + 1)
    return found


def pass_any(tasks: Iterable[Count], k: int = 1) -> Rate:
    """pass@k: the chance that at least one of k tries passes. Some task must have k."""
    enough = [count for count in tasks if count.scored >= k]
    return _rate([1 - math.comb(n - c, k) / math.comb(n, k) for c, n in enough], enough, k)


def pass_all(tasks: Iterable[Count], k: int) -> Rate:
    """pass^k: the chance that all of k tries pass."""
    enough = [count for count in tasks if count.scored >= k]
    return _rate([math.comb(c, k) / math.comb(n, k) for c, n in enough], enough, k)


def _rate(values: Sequence[float], tasks: Sequence[Count], k: int) -> Rate:
    """The mean, with Wilson's 95% interval for as many trials as its variance is worth."""
    mean = math.fsum(values) / len(values)
    n = float(len(values))
    spread = math.fsum((value - mean) ** 2 for value in values)
    if spread > 1e-12:
        worth = mean * (1 - mean) * n * (n - 1) / spread
        n = min(max(n, worth), sum(count.scored for count in tasks) / k)
    centre = mean + _Z**2 / (2 * n)
    reach = _Z * math.sqrt(mean * (1 - mean) / n + (_Z / (2 * n)) ** 2)
    low, high = (round(abs(centre + way * reach) / (1 + _Z**2 / n), 6) for way in (-1, 1))
    return Rate(rate=round(mean, 6), low=low, high=high, tasks=len(values))
