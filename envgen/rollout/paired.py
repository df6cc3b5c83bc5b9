"""The statistics of two runs on the same tasks. A task's change is that of its pass rate."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean
from typing import TypeVar

G = TypeVar("G")
_RISK = 0.05


def _threshold(tests: int) -> float:
    """The z that chance passes, in any of so many tests, with at most the risk."""
    return NormalDist().inv_cdf(1 - _RISK / 2 / tests)


def interval(changes: Sequence[float]) -> tuple[float, float]:
    """A 95% interval for the mean change. With one sample of each task it is Bonett and Price's.

    A gain and a loss are added, so that a few tasks that happen to agree give no certainty.
    """
    padded = [*changes, -1, 1]
    centre = fmean(padded)
    reach = _threshold(1) * math.sqrt(math.fsum((x - centre) ** 2 for x in padded)) / len(padded)
    mean = fmean(changes)
    return max(min(centre - reach, mean), -1), min(max(centre + reach, mean), 1)


def moved(groups: Mapping[G, Sequence[float]]) -> set[G]:
    """The groups whose change is beyond chance, allowing for how many are looked at.

    The test is McNemar's, for rates. A group with too few changes ever to pass it does not count
    against the others, as in Tarone's form of Bonferroni's correction.
    """
    best = sorted((math.sqrt(sum(map(bool, c))) for c in groups.values()), reverse=True)
    tests = next((n for n in range(1, len(best)) if best[n] < _threshold(n)), len(best))
    return {
        group
        for group, changes in groups.items()
        if any(changes) and abs(math.fsum(changes)) >= _threshold(tests) * math.hypot(*changes)
    }


def explaining(changes: Mapping[str, float], groups: Mapping[G, Sequence[str]]) -> list[G]:
    """The groups that the change comes from, the clearest first.

    A task is in many groups, so one weak request drags down all that come with it. The group that
    differs most from the other tasks is named, its tasks are set aside, and the rest is looked at
    again. Where every task moved alike, none is named.
    """
    left, found = dict(changes), list[G]()
    while True:
        inside = {g: [left[t] for t in tasks if t in left] for g, tasks in groups.items()}
        candidates = moved(inside)
        if not candidates:
            return found
        mean = fmean(left.values())
        variance = math.fsum((x - mean) ** 2 for x in left.values()) / max(len(left) - 1, 1)
        apart = {}
        for group, some in inside.items():
            if group in candidates and len(some) < len(left) and variance > 1e-12:
                error = math.sqrt(variance * (1 / len(some) - 1 / len(left)))
                apart[group] = math.copysign(1, fmean(some)) * (fmean(some) - mean) / error
        if not apart or max(apart.values()) < _threshold(len(apart)):
            return found
        found.append(max(apart, key=apart.__getitem__))
        for task in groups[found[-1]]:
            left.pop(task, None)
