"""The other ways with a problem: those that are as right as the solution's, and the slips."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from envgen.engine.calls import perform
from envgen.engine.forks import Way
from envgen.engine.state import State
from envgen.grading.task import Call, Route
from envgen.runtime.run import Run
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Row
from envgen.tasks.requests.handling import Draw, Handling, HandlingStep, courses, follow

MAX_RIGHT = 40
FIRST_CANDIDATE = "the first candidate, unweighed"
FIRST_FAULT = "only the first fault mended"
ACCUSED = "a row that only looked wrong changed"
ORDER_TOLD = "the forbidden order that was told"
DUTIES_SKIPPED = "every duty skipped"
_DECOYS = 3


@dataclass
class Routes:
    others: list[Handling] = field(default_factory=list)
    slips: list[Route] = field(default_factory=list)
    avoided: set[str] = field(default_factory=set)  # the rules that a wrong order would break

    def has(self, kind: str) -> bool:
        return any(slip["kind"] == kind for slip in self.slips)


def route_of(handling: Handling) -> Route:
    route = Route(calls=_calls(handling.steps))
    for answer in handling.answers.values():
        route["answer"] = answer
    return route


def find_routes(drawn: Draw, state: State, handling: Handling) -> Routes:
    """Raises `Discarded` if the right ways cannot all be paid."""
    if not (handling.forks or handling.kinds):
        return Routes()
    return _Explorer(drawn, state, handling).explore()


def _calls(steps: Sequence[HandlingStep]) -> list[Call]:
    """The writes and the wait, with any write that a rule or the service stops."""
    return [
        s.call
        for s in steps
        if s.edits or s.tool.ends or s.tool.news or s.refused or s.outcome.stop
    ]


def _gist(route: Route) -> object:
    return sorted(map(repr, route["calls"])), repr(route.get("answer"))


class _Explorer:
    def __init__(self, drawn: Draw, state: State, handling: Handling) -> None:
        self.drawn, self.handling, self.found = drawn, handling, Routes()
        self.follow = partial(follow, drawn, state, None, "", True, None)
        self.taken = [fork.taken for fork in handling.forks]
        self.blocked: list[Handling] = []

    def explore(self) -> Routes:
        handling, found = self.handling, self.found
        if handling.declined and any(fork.kind != "investigation" for fork in handling.forks):
            self.check_refusal()
            return found
        if any(fork.right > 1 for fork in handling.forks):
            self.find_others()
        if not handling.kinds:
            return found
        right = [_gist(_made(one)) for one in (handling, *found.others)]
        for kind, route in (*self.choices(), *self.investigations(), *self.duties()):
            if route and _gist(route) not in right and not found.has(kind):
                found.slips.append(route | {"kind": kind})
        for number, stopped in enumerate(self.blocked[:2]):
            told = not number and not any(fork.taken for fork in stopped.forks)
            found.slips.append(self.blindly(stopped, ORDER_TOLD if told else "a forbidden order"))
        return found

    def check_refusal(self) -> None:
        """An agent would rightly take any other candidate that the policy allows."""
        forks, declined = self.handling.forks, self.handling.declined
        if len(forks) == 1 and len(forks[0].fit) <= MAX_RIGHT and not self.handling.changed:
            others = (self.follow([way]) for way in range(1, len(forks[0].fit)))
            if all(other.declined == declined and not other.changed for other in others):
                return
        raise Discarded("the policy forbids the best candidate; put the rule's condition in when=")

    def find_others(self) -> None:
        seen = [_made(self.handling)]
        for other in courses(self.follow):
            if other.blocked:
                self.blocked.append(other)
                self.found.avoided.update(r for s in other.steps for r in s.outcome.run.broken)
            elif _form(other) != _form(self.handling):
                raise Discarded("of its right ways, only some are refused, objected to or idle")
            elif (route := _made(other)) not in seen:
                seen.append(route)
                self.found.others.append(other)
            if len(seen) > MAX_RIGHT:
                raise Discarded(f"it has more than {MAX_RIGHT} right outcomes")

    def slip(self, at: int, way: Way) -> Route | None:
        with suppress(Stop):
            return route_of(self.follow([*self.taken[:at], way]))
        return None

    def choices(self) -> Iterator[tuple[str, Route | None]]:
        for at, fork in enumerate(self.handling.forks):
            if fork.kind == "choice":
                if fork.right < len(fork.fit):
                    yield "a second-best choice", self.slip(at, fork.right)
                if fork.others:
                    yield "a choice that does not qualify", self.slip(at, "unfit")
                yield FIRST_CANDIDATE, self.slip(at, "first")

    def investigations(self) -> Iterator[tuple[str, Route | None]]:
        for at, fork in enumerate(self.handling.forks):
            if fork.kind == "investigation":
                if fork.fit:
                    yield "one planted fault missed", self.slip(at, "missed")
                if len(fork.fit) > 1:
                    yield FIRST_FAULT, self.slip(at, "first")
                for number, row in enumerate(fork.others[:_DECOYS]):
                    yield ACCUSED, self.slip(at, ("accused", number))
                    yield ACCUSED, self.mistaken(fork.fit, row)

    def mistaken(self, faults: Sequence[Any], sound: Any) -> Route | None:
        """A fault's own mending, made to a sound row too, since working it out would spare it."""
        handling = self.handling
        for step in handling.steps if isinstance(sound, Row) and not handling.ends else ():
            swapped = {k: sound for k, value in step.arguments.items() if value in faults}
            if step.edits and swapped and not step.refused:
                arguments = step.arguments | swapped
                run = Run(handling.state.fork(), self.drawn.user)
                outcome = perform(run, step.tool, arguments, show=False)
                extra = HandlingStep(step.tool, arguments, handling.state, [], outcome)
                route = _made(handling)
                route["calls"].append(extra.call)
                return route if extra.edits else None
        return None

    def duties(self) -> Iterator[tuple[str, Route | None]]:
        route, steps = _made(self.handling), [s for s in self.handling.steps if not s.refused]
        owed = [step for step in steps if step.duty and step.edits]
        if owed:
            yield DUTIES_SKIPPED, route | {"calls": _calls([s for s in steps if not s.duty])}
        if len(owed) > 1:
            rest = [step for step in steps if step is not owed[-1]]
            yield "one duty skipped", route | {"calls": _calls(rest)}

    def blindly(self, stopped: Handling, kind: str) -> Route:
        """An order up to the call that stops it, and then the solution's calls with other tools."""
        route, calls = _made(self.handling), _calls(stopped.steps)
        used = {call["name"] for call in calls}
        calls += [call for call in route["calls"] if call["name"] not in used]
        route["calls"], route["kind"] = calls, kind
        return route


def _made(handling: Handling) -> Route:
    """What a right agent does, which is not to make the calls that are refused."""
    route = route_of(handling)
    route["calls"] = _calls([step for step in handling.steps if not step.refused])
    return route


def _form(handling: Handling) -> object:
    return handling.declined, handling.changed, handling.idle, handling.ends, len(handling.objected)
