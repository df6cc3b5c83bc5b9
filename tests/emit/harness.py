"""Emits a service, loads it into this process, and compares it with the engine."""

import importlib
import json
import sys
from pathlib import Path

from hypothesis import HealthCheck, given, settings

from envgen.blueprint.parse import parse
from envgen.check.call_sequences import SequencePlayer, sequences
from envgen.emit.service import emit_service
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.engine.state import State
from envgen.pack.database import read_world, write_world
from envgen.runtime.wire import exact

ROOT = Path(__file__).parents[2]


def emit(source, folder):
    world = seed_world(Program(parse(source, "blueprint.py")), 0, 1)
    write_world(world, folder / "world.sqlite")
    emit_service(world, folder)
    return world


def load(folder):
    """The `server` module. Every service has the same module names, so none stays imported."""
    sys.path.insert(0, str(folder / "service"))
    try:
        return importlib.import_module("server")
    finally:
        sys.path.pop(0)
        for name in list(sys.modules):
            if name.split(".")[0] in ("server", "models", "support"):
                del sys.modules[name]


def service_of(module):
    return next(v for v in vars(module).values() if type(v).__name__ == "Service")


def attempt(service, name, arguments=None):
    """The result as JSON text and the error, one of which is None."""
    try:
        return json.dumps(service.call(name, arguments)), None
    except Exception as error:
        if type(error).__name__ != "Refused":
            raise
        return None, str(error)


def rows_of(state):
    tables = state.world.program.entities.values()
    rows = [row for table in tables for row in state.select(table)]
    return [json.dumps([row.id, exact(state.values(row))]) for row in rows]


def assert_equivalent(world, folder, examples):
    """Random sequences give the same results and errors, and leave the same rows in order."""
    service, program, path = service_of(load(folder)), world.program, folder / "compared.sqlite"
    accepted = set()

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],
    )
    @given(sequences(world))
    def compare(plan):
        prober = SequencePlayer(world, plan._replace(tools=[t for t in plan.tools if not t.ends]))
        if plan.seed % 4 == 1:
            prober.user = None
        service.open(path, prober.user and prober.user.id, reset=True)
        for made, outcome in prober.calls():
            expected = (None if outcome.stop else json.dumps(outcome.json)), outcome.error
            found = attempt(service, made["name"], made["arguments"])
            assert found == expected, f"{made}\nservice: {found}\nengine: {expected}"
            if outcome.stop is None:
                accepted.add(made["name"])
        service.close()
        assert rows_of(State(read_world(program, world.seed, path))) == rows_of(prober.state)

    compare()
    return accepted
