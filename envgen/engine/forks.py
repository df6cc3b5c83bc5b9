"""`best`, `faulty` and `in_any_order`: the places at which a handling could go several ways.

A handling is run once for each way that is of interest. Its `Course` says which to take, and
notes what there was to take.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from envgen.runtime.guards import listed, weigh
from envgen.runtime.run import current, spend
from envgen.runtime.stops import Crash, Discarded
from envgen.runtime.wire import exact

MAX_NEEDS = 5
Kind = Literal["choice", "investigation", "plan"]
Test = Callable[[Any], Any]
Way = int | Literal["first", "unfit", "missed"] | tuple[Literal["accused"], int]
"""A number counts through the candidates from the best, or through the needs that are left."""


class Fork(NamedTuple):
    """The ways numbered below `right` are right."""

    kind: Kind
    taken: Way
    right: int
    fit: Sequence[Any]  # the candidates that qualify, the faulty rows, or the needs that are left
    others: Sequence[Any] = ()  # the rest; sound rows come in order of how wrong they look


@dataclass
class Course:
    """Past the end of `ways`, it takes way 0."""

    ways: Sequence[Way] = ()
    forks: list[Fork] = field(default_factory=list)
    planning: bool = False  # one of a plan's needs is in hand

    def take(self, kind: Kind, right: int, fit: Sequence[Any], others: Sequence[Any] = ()) -> Way:
        at = len(self.forks)
        way = self.ways[at] if at < len(self.ways) else 0
        self.forks.append(Fork(kind, way, right, fit, others))
        return way


def _course(name: str) -> Course:
    course: Course | None = current().course
    if course is None:
        raise Crash(f"{name} belongs in a request, after say")
    return course


def best(
    xs: Any, /, *, when: Test | None = None, least: Test | None = None, most: Test | None = None
) -> Any:
    course, candidates, measure = _course("best"), listed(xs), least or most
    qualifies = [when is None or bool(when(x)) for x in candidates]
    fit = [x for x, holds in zip(candidates, qualifies, strict=True) if holds]
    unfit = [x for x, holds in zip(candidates, qualifies, strict=True) if not holds]
    if not fit:
        raise Discarded("no candidate qualified")
    spend(20 * len(fit))
    fit.sort(key=lambda x: repr(exact(weigh(x))))  # so that no list's order shows in the solution
    ranked = [(weigh(measure(x)) if measure else 0, x) for x in fit]
    ranked.sort(key=lambda pair: pair[0], reverse=most is not None)
    fit, right = [x for _, x in ranked], sum(value == ranked[0][0] for value, _ in ranked)
    way = course.take("choice", right, fit, unfit)
    if way == "first":
        return candidates[0]
    if way == "unfit":  # the one that tempts most
        return (max if most else min)(unfit, key=measure) if measure else unfit[0]
    assert isinstance(way, int)
    return fit[way]


def faulty(rows: Any, /, *, when: Test) -> list[Any]:
    course, run, suspects = _course("faulty"), current(), listed(rows)
    wrong, sound = [], []
    for at, row in enumerate(suspects):
        before = len(run.reads)
        if when(row):
            wrong.append(at)
        else:  # a row looks the more wrong, the more must be read to clear it
            sound.append((before - len(run.reads), at))
    cleared = [at for _, at in sorted(sound)]
    way = course.take(
        "investigation", 1, [suspects[at] for at in wrong], [suspects[at] for at in cleared]
    )
    if way == "first":
        wrong = wrong[:1]
    elif way == "missed":
        wrong = wrong[:-1]
    elif isinstance(way, tuple):
        wrong = sorted([*wrong, cleared[way[1]]])
    return [suspects[at] for at in wrong]


def in_any_order(*needs: Callable[[], Any]) -> None:
    course, left = _course("in_any_order"), list(needs)
    if course.planning or not 0 < len(left) <= MAX_NEEDS:
        raise Crash(f"in_any_order takes 1 to {MAX_NEEDS} needs, and none of them is a plan itself")
    course.planning = True
    while left:
        way = course.take("plan", len(left), tuple(left))
        assert isinstance(way, int)
        left.pop(way)()
    course.planning = False
