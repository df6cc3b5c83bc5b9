"""Whether a mock takes what its API takes, and gives what it gives."""

from collections.abc import Iterator
from typing import Any

from envgen.check.call_sequences import CallSequence, SequencePlayer
from envgen.design.api import Api
from envgen.design.arguments import differences
from envgen.design.finding import Finding
from envgen.design.responses import departures
from envgen.engine.calls import call
from envgen.engine.schemas import tool_schema
from envgen.engine.state import State, World
from envgen.tasks.requests.stats import RequestStats

_SEQUENCES = 4


def against_api(world: World, stats: RequestStats, api: Api) -> Iterator[Finding]:
    program, shapes = world.program, {tool.name: tool.result for tool in api.tools if tool.result}
    strayed: dict[str, dict[str, None]] = {name: {} for name in shapes}
    for name, result in _results(world, stats) if shapes else ():
        if name in shapes:
            strayed[name] |= dict.fromkeys(departures(shapes[name], result))
    for wanted in api.tools:
        if wanted.name not in program.tools:
            how = f', with @tool(name="{wanted.name}")' if wanted.name != wanted.function else ""
            message = f"This tool is in the API, and must be defined{how}."
            yield Finding("error", wanted.function, message)
            continue
        mock = tool_schema(program.tools[wanted.name], program)["function"]["parameters"]
        if found := list(differences(wanted.schema, mock)):
            message = f"Its arguments differ from the API: {'; '.join(found)}."
            yield Finding("error", wanted.function, message)
        if found := list(strayed.get(wanted.name, ()))[:8]:
            message = f"Its results differ from the API: {'; '.join(found)}."
            yield Finding("shallow", wanted.function, message)


def _results(world: World, stats: RequestStats) -> Iterator[tuple[str, Any]]:
    """What tools give in the solutions of tasks, and then to random calls."""
    program = world.program
    for task in (task for found in stats.requests.values() for task in found.examples):
        state = State(world)
        user = state.find(program.user, task.user)
        for step in task.solution:
            if (outcome := call(state, user, step["name"], step["arguments"])).stop is None:
                yield step["name"], outcome.json
    tools = [tool for tool in program.tools.values() if tool.node not in program.blueprint.refused]
    for seed in range(_SEQUENCES):
        for made, outcome in SequencePlayer(world, CallSequence(seed, tools)).calls():
            if outcome.stop is None:
                yield made["name"], outcome.json
