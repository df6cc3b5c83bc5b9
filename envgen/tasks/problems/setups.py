"""Running a request's `setup=`, which plants the rows of one task's problem."""

from random import Random

from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.runtime.integrity import check_changes
from envgen.runtime.run import Run
from envgen.runtime.stops import Discarded, Refused
from envgen.runtime.syntax import parameters
from envgen.runtime.values import Row

_STEPS = 20_000  # for each unit of size


def set_up(state: State, user: Row, request: str, size: int, random: Random) -> State:
    """`state` with the request's rows, if it plants any. Raises `Discarded` or `Crash`."""
    program = state.world.program
    name = program.blueprint.requests[request].setup
    if not name:
        return state
    state = state.fork()
    # Planted rows get other ids in each task, and none that the agent's new rows would.
    state.cursors = dict.fromkeys(program.entities.values(), random.randrange(10**6, 10**12))
    run = Run(state, user)
    run.writable, run.dice = True, Dice(random, keep=False)
    run.reserve += _STEPS * size
    owner = _taken_as(state, user, name)
    try:
        run.do(program.functions[name], owner, size)
        check_changes(state, run.before)
    except Refused as refusal:  # such as a unique value that the world has too
        raise Discarded(f"its setup failed: {refusal}") from None
    state.cursors = {}
    return state


def _taken_as(state: State, user: Row, setup: str) -> Row:
    """In a fused blueprint, the person's row in the service that the setup came from."""
    (first, _), _ = parameters(state.world.program.blueprint.functions[setup])
    wanted = getattr(first.annotation, "id", "")
    return next((row for row in state.accounts(user) if row.table.name == wanted), user)
