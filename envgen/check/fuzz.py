"""Procedural testing: no sequence of calls may crash a tool or break an invariant."""

import json
import time
from contextlib import suppress
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, Verbosity, given, settings

from envgen.blueprint.problems import Problem
from envgen.check.call_sequences import CallSequence, SequencePlayer, sequences
from envgen.check.invariant_index import InvariantIndex
from envgen.engine.calls import Outcome, call
from envgen.engine.state import State, World
from envgen.grading.task import Call
from envgen.runtime.integrity import check_changes
from envgen.runtime.state import STEPS, STEPS_PER_ROW
from envgen.runtime.stops import Crash, Refused, Skipped
from envgen.runtime.values import Row

EXAMPLES = 200
# Work is counted in whole budgets of one call, so that the result is the same on every machine.
# The clock only backs that up, against invariants that are slow over a whole table.
_BUDGETS = 16
_SECONDS = 30
_SHRINKS = 4  # how many sequences that reach one fault are cut down, to keep the shortest


class _Fault(NamedTuple):
    crash: Crash
    user: Row | None
    calls: list[Call]


def find_faults(world: World, examples: int = EXAMPLES) -> list[Problem]:
    """One error for each fault that random call sequences reach, with the shortest that does."""
    search = _Search(world)

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        backend="hypothesis",
    )
    @given(sequences(world))
    def explore(sequence: CallSequence) -> None:
        search.play(sequence)  # a fault is noted and not raised, so that one run finds them all

    explore()
    return sorted(search.problem(fault) for fault in search.faults.values())


class _Search:
    def __init__(self, world: World) -> None:
        self.world = world
        self.invariants = InvariantIndex(world)
        self.blueprint, self.tools = world.program.blueprint, world.program.tools
        self.faults: dict[tuple[int, str], _Fault] = {}
        self.shrunk: dict[tuple[int, str], int] = {}
        self.runaways: set[str] = set()
        self.budget = STEPS + STEPS_PER_ROW * world.size
        self.left = _BUDGETS * self.budget
        self.deadline = time.thread_time() + _SECONDS

    @property
    def spent(self) -> bool:
        return self.left <= 0 or time.thread_time() > self.deadline

    def play(self, sequence: CallSequence) -> None:
        if self.spent:
            return
        tools = [tool for tool in sequence.tools if tool.name not in self.runaways]
        player = SequencePlayer(self.world, CallSequence(sequence.seed, tools))
        writes: list[Call] = []
        for made, outcome in player.calls():
            if crash := self.crash_in(made, outcome):
                self.note(_Fault(crash, player.user, [*writes, made]))
                if outcome.stop is None or made["name"] in self.runaways:
                    return
            elif outcome.stop is None and (outcome.run.before or self.tools[made["name"]].hours):
                writes.append(made)
            if self.spent:
                return

    def crash_in(self, made: Call, outcome: Outcome) -> Crash | None:
        run, stop = outcome.run, outcome.stop
        self.left -= self.budget - run.reserve
        if run.reserve < 0:
            self.runaways.add(made["name"])
        if stop is None and run.before:
            try:
                with suppress(Refused):
                    check_changes(run.state, run.before, self.invariants.affected)
            except Crash as crash:
                stop = crash
        if not isinstance(stop, Crash) or isinstance(stop, Skipped):
            return None
        stop.line = stop.line or self.tools[made["name"]].node.lineno
        return stop

    def key(self, fault: _Fault) -> tuple[int, str]:
        """Tools that break one invariant are each at fault; a line that crashes is one fault."""
        return fault.crash.line, fault.calls[-1]["name"] if _is_invariant(fault.crash) else ""

    def note(self, fault: _Fault) -> None:
        key = self.key(fault)
        best = self.faults.get(key)
        if best is None or (len(best.calls) > 1 and self.shrunk[key] < _SHRINKS):
            self.shrunk[key] = self.shrunk.get(key, 0) + 1
            fault = self.shrink(fault)
        if best is None or len(fault.calls) < len(best.calls):
            self.faults[key] = fault

    def shrink(self, fault: _Fault) -> _Fault:
        """Drops calls until every one that is left is needed."""
        at = 0
        while at < len(fault.calls) - 1 and not self.spent:
            shorter = self.replay(fault.user, fault.calls[:at] + fault.calls[at + 1 :])
            if shorter and self.key(shorter) == self.key(fault):
                fault, at = shorter, 0
            else:
                at += 1
        return fault

    def replay(self, user: Row | None, calls: list[Call]) -> _Fault | None:
        state = State(self.world)
        for count, made in enumerate(calls, 1):
            if crash := self.crash_in(made, call(state, user, made["name"], made["arguments"])):
                return _Fault(crash, user, calls[:count])
        return None

    def problem(self, fault: _Fault) -> Problem:
        crash, tool = fault.crash, self.tools[fault.calls[-1]["name"]]
        cause = str(crash).rstrip(".")
        user = f", for {fault.user.table.name} {fault.user.id}" if fault.user else ""
        shortest = f"Shortest sequence{user}: {'; '.join(map(_written, fault.calls))}."
        if _is_invariant(crash):
            return self.blueprint.problem(
                tool.node,
                f"After {tool.name}, {cause} (line {crash.line}). {shortest} Refuse such a call "
                "with require(...), or make the tool keep the invariant.",
            )
        return self.blueprint.problem(
            crash.line,
            f"{tool.name} crashes: {cause}. {shortest} Mend this line, or refuse such a call "
            "first with require(...).",
        )


def _is_invariant(crash: Crash) -> bool:
    return "breaks its invariant" in str(crash)


def _written(made: Call) -> str:
    texts = {name: json.dumps(v, ensure_ascii=False) for name, v in made["arguments"].items()}
    pairs = (
        f"{name}={text[:120]}{'...' if len(text) > 120 else ''}" for name, text in texts.items()
    )
    return f"{made['name']}({', '.join(pairs)})"
