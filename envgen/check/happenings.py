"""Whether each happening is waited for, and leaves a sound world however often it comes."""

from collections.abc import Iterator

from envgen.blueprint.model import Blueprint
from envgen.blueprint.problems import Problem
from envgen.engine.calls import call
from envgen.engine.state import State, World
from envgen.runtime.integrity import check_world
from envgen.runtime.stops import Stop
from envgen.tasks.requests.stats import RequestStats

_TIMES = 2


def never_waiting(blueprint: Blueprint, stats: RequestStats) -> Iterator[Problem]:
    """A request may yield tasks, and yet only those in which it is declined before its wait."""
    for name in stats.usable:
        found = stats.requests[name]
        causes = [why for why, _ in found.discards.most_common() if "waits" in why]
        if causes and not any("wait" in task.tags for task in found.examples):
            message = f"No task of {name} waits, since {causes[0]}. Change its handling."
            yield blueprint.problem(blueprint.requests[name].node, message, "warning")


def happening_problems(world: World) -> Iterator[Problem]:
    program, blueprint = world.program, world.program.blueprint
    for tool in (tool for tool in program.tools.values() if tool.news):
        if not any(tool.node.name in program.analysis.total(r).names for r in blueprint.requests):
            message = f"No request waits for {tool.name}. Call it in a handling, or remove it."
            yield blueprint.problem(tool.node, message, "warning")
        state = State(world)
        try:
            # The clock bears on rows that nothing has written, so all of them are checked.
            for _ in range(_TIMES if tool.hours else 0):
                if not call(state, None, tool.name, {}).stop:  # a crash is the fuzzer's to report
                    check_world(state)
        except Stop as stop:
            yield blueprint.problem(
                tool.node,
                f"{state.hours} hours on, {str(stop).rstrip('.')} (line {stop.line}). Make "
                f"{tool.name} bring every such row up to date.",
            )
