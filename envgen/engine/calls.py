"""Tool calls, as transactions."""

from collections.abc import Collection
from functools import partial
from typing import Any

from envgen.blueprint.model import Tool
from envgen.engine.state import State
from envgen.runtime.guards import weigh
from envgen.runtime.integrity import check_changes
from envgen.runtime.language import wait
from envgen.runtime.run import UNTRACED, Run
from envgen.runtime.stops import Crash, Stop, failure, no_such_tool
from envgen.runtime.values import Row
from envgen.runtime.wire import result


class Outcome:
    """What a call did. `value` is what the tool returned, and `json` what an agent sees of it.

    `run` has the rules that it broke, its reads and, if it succeeded, the rows that it wrote.
    """

    __slots__ = ("json", "run", "stop", "value")

    def __init__(self, run: Run[State], stop: Stop | None = None) -> None:
        self.run = run
        self.stop = stop
        self.value: Any = None
        self.json: Any = None

    @property
    def error(self) -> str | None:
        if self.stop is None:
            return None
        if isinstance(self.stop, Crash):
            return failure(self.stop)
        return str(self.stop)

    @property
    def violations(self) -> list[str]:
        enforced = self.run.state.world.program.enforced
        return [rule for rule in self.run.broken if rule not in enforced]


def call(
    state: State,
    user: Row | None,
    name: Any,
    arguments: Any,
    watch: int = UNTRACED,
    among: Collection[str] = (),
) -> Outcome:
    """An agent's call of any tool, or of one `among` some, with JSON arguments. It never raises."""
    program, run = state.world.program, Run(state, user, watch)
    try:
        if not isinstance(name, str) or name not in (among or program.tools):
            raise no_such_tool(name, among or program.tools)
        if name not in program.readers:
            from envgen.runtime.arguments import Reader

            program.readers[name] = Reader(name, program.tools[name].parameters.values(), program)
        given = program.readers[name](arguments, state)
    except Stop as stop:
        stop.__context__ = None  # its frames lead back to the caller's, which keep the outcome
        return Outcome(run, stop.with_traceback(None))
    return perform(run, program.tools[name], given)


def perform(run: Run[State], tool: Tool, arguments: dict[str, Any], show: bool = True) -> Outcome:
    """Runs a tool on `run.state`, which is left as it was unless the call succeeds.

    Without `show`, the outcome has no `json`.
    """
    state, outcome = run.state, Outcome(run)
    born, cursors, hours, kept = state.born, state.cursors, state.hours, None
    program = state.world.program
    if tool.name in program.writers:
        run.writable, kept = True, state.changed.copy()
    try:
        function = program.functions[tool.node.name]
        if tool.news:
            function = partial(wait, function, tool.hours)
        run.do(_execute, outcome, function, arguments, show)
        if run.before and not (run.probing and run.broken):
            rows = run.before
            if tool.news and run.probing:  # the audit's own call checks other users' rows too
                rows = {r: old for r, old in rows.items() if state.owner(r) in (run.user, None)}
            check_changes(state, rows)
    except Stop as stop:
        stop.line = stop.line or tool.node.lineno
        outcome.stop, outcome.value, outcome.json = stop.with_traceback(None), None, None
        if kept is not None:
            state.changed.clear()
            state.changed.update(kept)
            state.born, state.cursors, state.hours = born, cursors, hours
            run.before = {}
    return outcome


def _execute(outcome: Outcome, function: Any, arguments: dict[str, Any], show: bool) -> None:
    outcome.value = weigh(function(**arguments))
    if show:
        outcome.json = result(outcome.value, outcome.run)
