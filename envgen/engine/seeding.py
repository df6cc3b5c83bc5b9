"""Filling a world from its blueprint."""

from hashlib import sha256
from random import Random
from typing import Any

from envgen.blueprint.problems import BlueprintError
from envgen.engine.draws import Dice
from envgen.engine.program import Program
from envgen.engine.state import State, World
from envgen.runtime.integrity import check_world
from envgen.runtime.run import Run
from envgen.runtime.state import by_creation, keys_of
from envgen.runtime.stops import Skipped, Stop
from envgen.runtime.values import Row, Table, Values

STEPS_PER_SCALE = 3_000_000


class _Seeding(State):
    """Writes straight into the world, and keeps its indexes in step."""

    __slots__ = ()
    stream = "world"

    def select(self, table: Table, position: int | None = None, key: Any = None) -> list[Row]:
        return sorted(super().select(table, position, key), key=by_creation)

    def values(self, row: Row) -> Values | None:
        return row.base if self.world.rows[row.table].get(row.id) is row else None

    def create(self, table: Table, id: str, values: Values) -> Row:
        row = self.world.add(table, id, values)
        self.refile(row, None, values)
        return row

    def put(self, row: Row, values: Values | None) -> None:
        self.refile(row, row.base, values)
        if values is None:
            del self.world.rows[row.table][row.id]
        else:
            row.base = values

    def refile(self, row: Row, old: Values | None, new: Values | None) -> None:
        for (table, position), index in self.world.indexes.items():
            if table is row.table:
                for key in keys_of(table, position, old[position]) if old else ():
                    index[key].pop(row, None)
                for key in keys_of(table, position, new[position]) if new else ():
                    index.setdefault(key, {})[row] = None


def seed_world(program: Program, seed: int, scale: int) -> World:
    """Runs `@world`. Raises `BlueprintError` if it fails or leaves an invariant broken."""
    if edition := program.service.edition.number:
        # Its world is its own, or its test users would be another edition's to train on.
        seed = int.from_bytes(sha256(f"{seed}/{edition}".encode()).digest()[:6])
    blueprint, world = program.blueprint, World(program, seed)
    if blueprint.world is None:
        message = (
            "There is no world. Add `@world def populate(scale: int)` to fill the database, or "
            "give its rows with --data."
        )
        raise BlueprintError([*blueprint.problems, blueprint.problem(1, message)])
    state = _Seeding(world)
    run = Run(state)
    run.writable, run.reserve = True, STEPS_PER_SCALE * scale * len(program.accounts)
    run.dice = Dice(Random(f"world/{seed}"), keep=False)
    try:
        run.do(program.functions[blueprint.world.name], scale)
        world.indexes.clear()
        check_world(state)
    except Skipped:
        raise BlueprintError(blueprint.problems) from None
    except Stop as stop:
        message = (
            f"The world could not be filled: {str(stop).rstrip('.')}. Mend this line, or first "
            "create what it needs."
        )
        problem = blueprint.problem(stop.line or blueprint.world, message)
        known = any(other.line == problem.line for other in blueprint.problems)
        raise BlueprintError(blueprint.problems + [problem] * (not known)) from None
    return world
