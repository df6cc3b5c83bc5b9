"""Which requests that need the user's device make fair tasks."""

from collections.abc import Sequence

from envgen.runtime.stops import Discarded
from envgen.tasks.requests.handling import Handling


def troubleshoots(handling: Handling) -> bool:
    return any(step.tool.user for step in (*handling.steps, *handling.futile))


def check_troubleshooting(earlier: Sequence[Handling], handling: Handling, impostor: bool) -> None:
    """Raises `Discarded`. An agent may try things in any order, so it must end in a repair."""
    if not troubleshoots(handling):
        return
    writers = handling.state.world.program.writers
    if impostor or handling.declined or handling.ends or handling.answers or not handling.changed:
        raise Discarded("it uses the user's tools, and does not simply end in a repair")
    if not any(step.tool.user and step.tool.name not in writers for step in handling.steps):
        raise Discarded("it never checks the user's device")
    # The repair of one fault may well be found while working on another.
    if any(map(troubleshoots, earlier)):
        raise Discarded("it needs the user's device, as does an earlier request")
