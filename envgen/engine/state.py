"""The shared world, and copy-on-write states over it."""

from __future__ import annotations

from envgen.engine.program import Program
from envgen.runtime.state import BaseState, BaseWorld, by_creation
from envgen.runtime.values import Row, Table


class World(BaseWorld):
    """The seeded rows. Nothing changes them once seeding is over."""

    program: Program


class State(BaseState):
    """The rows as one episode has them."""

    __slots__ = ()
    world: World

    def fork(self) -> State:
        other = object.__new__(State)
        other.world, other.changed = self.world, self.changed.copy()
        other.born, other.cursors, other.hours = self.born, self.cursors, self.hours
        return other

    def owner(self, row: Row) -> Row | None:
        """The user whom a row belongs to; None if it is shared."""
        program = self.world.program
        for step in row.table.shape.owner:
            row = self.get(row, row.table.position[step])
            if row is None:
                return None
        if row.table is program.user:
            return row
        if row.table not in program.accounts:
            return None
        return next((other for other in self.accounts(row) if other.table is program.user), row)

    def users(self) -> list[Row]:
        """Those who can make requests: in a fused blueprint, the people known to every service."""
        program = self.world.program
        rows = self.select(program.user)
        return [row for row in rows if len(self.accounts(row)) == len(program.accounts)]


def own_rows(state: State, user: Row, table: Table) -> list[Row]:
    """A user's rows of one entity."""
    steps, at = [], table
    for name in table.shape.owner:
        steps.append((at, at.position[name]))
        at = state.world.program.entities[at.shape.fields[name].type.bare.name]
    rows = [row for row in state.accounts(user) if row.table is at]
    for at, position in reversed(steps):
        rows = [child for row in rows for child in state.select(at, position, row)]
    return sorted(rows, key=by_creation)
