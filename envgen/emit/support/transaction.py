"""One call's view of the database.

Rows are read as they are needed, and changes stay in memory until the call is over. SQLite checks
a unique column at each statement, and a tool may pass through states that would fail that check.
"""

import sys
from collections.abc import Callable
from datetime import date, datetime
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select, text, true

from envgen.emit.support.entity import ROWID, may_hold
from envgen.emit.support.loading import Models
from envgen.runtime.run import current
from envgen.runtime.shapes import Field
from envgen.runtime.state import BaseState, BaseWorld, keys_of
from envgen.runtime.stops import Crash
from envgen.runtime.values import Row, Table, is_storable
from envgen.runtime.wire import exact

SECONDS = 20  # of processor time for one call, since queries cost more than their steps say
_COMPARABLE = {
    "str": str, "Note": str, "Literal": str, "int": int, "bool": bool, "date": date,
    "datetime": datetime,
}  # fmt: skip


class _Rows(NamedTuple):
    """What the runtime asks of a table's dict of rows."""

    get: Callable[[Any], Row | None]
    values: Callable[[], list[Row]]


class _Index(NamedTuple):
    """What the runtime asks of an index."""

    get: Callable[[Any, Any], dict[Row, None]]


class Stored(BaseWorld):
    """The rows of the database. One that is only referred to is read when it is first used."""

    patience = SECONDS
    program: Models

    def __init__(self, program: Models, seed: int, steps: int, connection: Connection) -> None:
        super().__init__(program, seed)
        self.steps, self.steps_per_row = steps, 0
        self.connection = connection
        self.size = sys.maxsize  # new rows come after every rowid
        self.sql = {table: program.classes[table].__table__ for table in self.rows}
        self._known: dict[tuple[Table, str], Row] = {}
        self._read: set[Row] = set()
        self._found: dict[tuple[Table, int | None, Any], dict[Row, None]] = {}
        rows: Any = {t: _Rows(partial(self.find, t), partial(self._all, t)) for t in self.rows}
        self.rows = rows

    def find(self, table: Table, id: Any) -> Row | None:
        if type(id) is not str or not is_storable(id):
            return None
        if (row := self._refer(table, id)) not in self._read:
            self._query(table, self.sql[table].c.id == id)
        return row if row in self._read else None

    def index(self, table: Table, position: int) -> Any:
        return _Index(lambda key, _: self._search(table, position, key))

    def count(self, table: Table, position: int, key: Any) -> int:
        hash(key)  # a list is not a value to look up
        query = select(func.count()).select_from(self.sql[table])
        return self.connection.scalar(query.where(self._condition(table, position, key))) or 0

    def _all(self, table: Table) -> list[Row]:
        return list(self._search(table, None, None))

    def _search(self, table: Table, position: int | None, key: Any) -> dict[Row, None]:
        if (table, position, key) not in self._found:
            if position is None:
                rows = self._query(table, true())
            else:
                rows = self._query(table, self._condition(table, position, key))
                rows = [row for row in rows if key in keys_of(table, position, row.base[position])]
            self._found[table, position, key] = dict.fromkeys(rows)
        return self._found[table, position, key]

    def _condition(self, table: Table, position: int, key: Any) -> Any:
        """What every row meets whose field is or holds `key` in Python, and perhaps others."""
        field = table.fields[position]
        column = self.program.columns[field]
        if isinstance(key, Row):
            return may_hold(column, field, key.id)
        if (type(key) is str and not is_storable(key)) or (type(key) is int and abs(key) >= 2**63):
            return true()
        comparable = key is None or type(key) is _COMPARABLE.get(field.type.bare.kind)
        return column == key if comparable else true()

    def _query(self, table: Table, condition: Any) -> list[Row]:
        sql, rows = self.sql[table], []
        query = select(ROWID, sql.c.id, *map(self.program.columns.get, table.fields))
        for seq, id, *cells in self.connection.execute(query.where(condition).order_by(ROWID)):
            if (row := self._refer(table, id)) not in self._read:
                row.seq, row.base = seq, tuple(map(self._load, table.fields, cells))
                self._read.add(row)
            rows.append(row)
        return rows

    def _load(self, field: Field, cell: Any) -> Any:
        options = field.type.bare.values
        if options and cell not in options:  # a number in a column of text
            cell = next((v for v in options if type(v) is not str and str(int(v)) == cell), cell)
        return self.program.codec(field).load(cell, self._refer)

    def _refer(self, table: Table, id: str) -> Row:
        if (table, id) not in self._known:
            row = self._known[table, id] = object.__new__(_lazy(table))
            row.id, row.shown = id, None
        return self._known[table, id]


@cache
def _lazy(table: Table) -> type[Row]:
    """The class of a table's rows, which from now on read their values when those are missing."""

    def missing(row: Row, name: str) -> Any:
        if name in ("base", "seq") and current().state.world.find(table, row.id) is None:
            raise Crash(f"the database refers to {table.name} {row.id}, which it does not have")
        return object.__getattribute__(row, name)

    table.cls.__getattr__ = missing
    cls: type[Row] = table.cls
    return cls


class Transaction(BaseState):
    """The changes of one call."""

    world: Stored

    def __init__(self, world: Stored) -> None:
        super().__init__(world)
        waited = world.connection.exec_driver_sql("SELECT sum(hours) FROM _waits").scalar()
        self.hours = self._waited = waited or 0

    def next_id(self, table: Table) -> str:
        if table not in self.cursors:
            start = self._sql("SELECT next FROM _cursors WHERE entity = :entity", table)
            self.cursors = self.cursors | {table: start or 0}
        return super().next_id(table)

    def used(self, table: Table, id: str) -> bool:
        deleted = "SELECT 1 FROM _deleted WHERE entity = :entity AND id = :value"
        return super().used(table, id) or bool(self._sql(deleted, table, id))

    def write(self) -> None:
        """Makes the changes in the database. References are checked when it commits."""
        world, execute = self.world, self.world.connection.execute
        kept = []
        for row, values in self.changed.items():
            sql, new = world.sql[row.table], (row.table, row.id) in self.born
            if values is None:
                if not new:
                    self._sql("INSERT INTO _deleted VALUES (:entity, :value)", row.table, row.id)
                    execute(sql.delete().where(sql.c.id == row.id))
                continue
            cells = {  # by identity, since 1.0 and 1.00 are equal, yet differ
                world.program.columns[field]: _cell(field, value)
                for field, value, old in zip(row.table.fields, values, row.base, strict=True)
                if new or value is not old
            }
            if new:
                kept.append(sql.insert().values({sql.c.id: row.id} | cells))
            elif cells:
                update = sql.update().where(sql.c.id == row.id)
                # An old unique value is set aside first, for another row may be taking it.
                if aside := {column: func.randomblob(16) for column in cells if column.unique}:
                    execute(update.values(aside))
                kept.append(update.values(cells))
        for statement in kept:
            execute(statement)
        for table, number in self.cursors.items():
            self._sql("REPLACE INTO _cursors VALUES (:entity, :value)", table, number)
        if self.hours != self._waited:
            execute(text("INSERT INTO _waits VALUES (:n)"), {"n": self.hours - self._waited})

    def _sql(self, statement: str, table: Table, value: Any = None) -> Any:
        found = self.world.connection.execute(
            text(statement), {"entity": table.name, "value": value}
        )
        return found.scalar() if found.returns_rows else None


def _cell(field: Field, value: Any) -> Any:
    return exact(value) if field.type.bare.kind in ("entity", "record", "list", "dict") else value
