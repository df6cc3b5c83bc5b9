"""Stored rows, and the changes that a state lays over them."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from envgen.runtime.caching import Caches
from envgen.runtime.ids import candidate_id
from envgen.runtime.stops import Crash
from envgen.runtime.values import Catalog, Row, Table, Values, rows_in

STEPS = 1_000_000  # for one call, besides STEPS_PER_ROW for each row of the world
STEPS_PER_ROW = 100
Index = dict[Any, dict[Row, None]]
by_creation = attrgetter("seq")
_ID_TRIES = 20_000
_NONE: dict[Row, None] = {}


def keys_of(table: Table, position: int, value: Any) -> Iterable[Any]:
    """What an index files a value under: itself or, for a collection or record, its rows."""
    return rows_in(value) if table.codecs[position].compound else (value,)


class BaseWorld:
    """The stored rows, in memory. An emitted service reads them from its database instead."""

    # Steps bound the work. The clock only backs them up, against such things as colliding hashes.
    patience = 5  # seconds for a few thousand steps

    def __init__(self, program: Catalog, seed: int) -> None:
        self.program = program
        self.seed = seed
        self.rows: dict[Table, dict[str, Row]] = {table: {} for table in program.entities.values()}
        self.size = 0
        self.steps, self.steps_per_row = STEPS, STEPS_PER_ROW
        self.indexes: dict[tuple[Table, int], Index] = {}
        self.caches: Caches = {}

    def add(self, table: Table, id: str, values: Values) -> Row:
        row: Row = table.cls(id, self.size, values)
        self.rows[table][id] = row
        self.size += 1
        return row

    def index(self, table: Table, position: int) -> Index:
        index = self.indexes.get((table, position))
        if index is None:
            index = {}
            for row in self.rows[table].values():
                for key in keys_of(table, position, row.base[position]):
                    index.setdefault(key, {})[row] = None
            self.indexes[table, position] = index
        return index

    def count(self, table: Table, position: int, key: Any) -> int:
        """About how many rows a search for `key` gives."""
        return len(self.index(table, position).get(key, ()))


class BaseState:
    """A world, and the rows that differ from it: `changed` holds their values, or None if gone."""

    __slots__ = ("born", "changed", "cursors", "hours", "world")
    stream = "new"

    def __init__(self, world: BaseWorld) -> None:
        self.world = world
        self.changed: dict[Row, Values | None] = {}
        # These two are replaced and never changed, so that forks and rollbacks can share them.
        self.born: dict[tuple[Table, str], Row] = {}
        self.cursors: dict[Table, int] = {}
        self.hours = 0  # how long has been waited

    @property
    def now(self) -> datetime:
        began: datetime = self.world.program.now
        return began + timedelta(hours=self.hours) if self.hours else began

    def values(self, row: Row) -> Values | None:
        """The row's values, or None if this state does not have it."""
        if row in self.changed:
            return self.changed[row]
        return row.base if row.seq < self.world.size else None

    def get(self, row: Row, position: int) -> Any:
        """A field's value; for a row that is gone, its first."""
        return (self.changed.get(row) or row.base)[position]

    def ever(self, table: Table, id: str) -> Row | None:
        """The row that has or had this id."""
        return self.world.rows[table].get(id) or self.born.get((table, id))

    def used(self, table: Table, id: str) -> bool:
        return self.ever(table, id) is not None

    def find(self, table: Table, id: str) -> Row | None:
        row = self.world.rows[table].get(id) or self.born.get((table, id))
        return row if row is not None and self.changed.get(row, row) is not None else None

    def select(self, table: Table, position: int | None = None, key: Any = None) -> list[Row]:
        """In order of creation, all rows, or those whose field at `position` is or holds `key`."""
        world = self.world
        if position is None:
            base, rows = None, [*world.rows[table].values()]
        else:
            index = world.indexes.get((table, position)) or world.index(table, position)
            base = index.get(key, _NONE)
            rows = [*base]
        added = False
        for row, values in self.changed.items():
            if row.table is table:
                kept = values and row.seq < world.size
                if kept and (position is None or values[position] is row.base[position]):  # type: ignore[index]
                    continue
                was = row.seq < world.size if base is None else row in base
                now = values is not None and (
                    position is None or key in keys_of(table, position, values[position])
                )
                if now and not was:
                    rows.append(row)
                    added = True
                elif was and not now:
                    rows.remove(row)
        if added:
            rows.sort(key=by_creation)
        return rows

    def accounts(self, user: Row) -> Values:
        """A user's rows in all the services of a fused blueprint; elsewhere, just that row."""
        program = self.world.program
        if program.people is not None:
            position = program.accounts.index(user.table)
            for person in self.world.index(program.people, position).get(user, ()):
                return person.base
        return (user,)

    def put(self, row: Row, values: Values | None) -> None:
        self.changed[row] = values

    def create(self, table: Table, id: str, values: Values) -> Row:
        row: Row = table.cls(id, self.world.size + len(self.born), values)
        self.born = self.born | {(table, id): row}
        self.changed[row] = values
        return row

    def next_id(self, table: Table) -> str:
        start, stream = self.cursors.get(table, 0), f"{self.stream}/{self.world.seed}"
        for number in range(start, start + _ID_TRIES):
            id = candidate_id(table.shape.pattern or "", stream, table.name, number)
            if not self.used(table, id):
                self.cursors = self.cursors | {table: number + 1}
                return id
        raise Crash(f'{table.name} has run out of ids. Add a # to "{table.shape.pattern}"')
