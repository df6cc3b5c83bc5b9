"""Telling what an agent did from what happened while it waited."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.changes import diff
from envgen.grading.task import Call, Change, Task, Wait
from envgen.grading.trace import Served, Trace
from envgen.runtime.caching import owned_cache

Make = Callable[[Any, Sequence[Call]], object]


@owned_cache()
def happenings_of(program: Program, request: str) -> tuple[Tool, ...]:
    """Those that a kind of request may wait for."""
    if not (program.waits and request in program.blueprint.requests):
        return ()
    used = program.analysis.total(request).names
    return tuple(t for t in program.tools.values() if t.news and t.node.name in used)


def moves_clock(program: Program, request: str) -> bool:
    """Whether a kind of request may. Nothing follows one, whatever comes of it."""
    return any(tool.hours for tool in happenings_of(program, request))


def wait_of(task: Task) -> tuple[int, Wait] | None:
    """The request that waits. A task has at most one."""
    shares = enumerate(task.expected["requests"])
    return next(((index, share["wait"]) for index, share in shares if "wait" in share), None)


def awaited(task: Task | None) -> str | None:
    """The name of the happening that a task waits for."""
    found = task and wait_of(task)
    return task.solution[found[1]["at"]]["name"] if task and found else None


def marks(calls: Iterable[Served]) -> Counter[str]:
    """To how many rows the agent's calls made each kind of change, by whichever tools."""
    found = set[tuple[str, str]]()
    for served in calls:
        if served.written and served.tool not in served.before.world.program.waits:
            for change in diff(served.before, served.after):
                entity, id = change["entity"], change["id"]
                if change["op"] == "update":
                    found.update((f"{entity}.{name}", id) for name in change["fields"])
                else:
                    found.add((("+" if change["op"] == "create" else "-") + entity, id))
    return Counter(mark for mark, _ in found)


def without_happenings(state: State, calls: Sequence[Served], wanted: str | None) -> State:
    """The state that `calls` led to, less what is not the agent's doing.

    The `wanted` happening still shows in rows that the agent wrote too, so that undoing it is seen.
    A needless one leaves nothing but what later writes made of it, such as a date.
    """
    program = state.world.program
    waits = [served for served in calls if served.tool in program.waits]
    if not waits:
        return state
    own = {row for served in calls if served.tool not in program.waits for row in served.written}
    state = state.fork()
    for served in reversed(waits):
        again = program.tools[served.tool].hours and served.before.hours
        for row in served.written:
            old, new, last = (each.values(row) for each in (served.before, served.after, state))
            if row in own and served.tool == wanted and not again:
                continue
            if last is new:
                state.put(row, old)
            elif old and new and last:
                cells = zip(old, new, last, strict=True)
                state.put(row, tuple(a if c is b else c for a, b, c in cells))
    return state


def agents_changes(task: Task | None, trace: Trace) -> list[Change]:
    calls = [served for _, served in trace.served()] if trace.state.world.program.waits else []
    return diff(trace.start, without_happenings(trace.state, calls, awaited(task)))


def between_turns(program: Program, make: Make, words: Callable[[Any], str]) -> Make:
    """`make`, except that where the solution waits, the agent tells the user that it must."""

    def tell_or_make(episode: Any, calls: Sequence[Call]) -> None:
        for waits, run in groupby(calls, lambda call: call["name"] in program.waits):
            if waits:
                episode.reply(words(episode))
            else:
                make(episode, list(run))

    return tell_or_make if program.waits else make
