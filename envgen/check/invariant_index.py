"""Whose invariants a state's changes could break, anywhere in the world."""

from collections.abc import Iterator
from typing import Any

from envgen.engine.state import State, World
from envgen.runtime.run import Query, Read, Run
from envgen.runtime.state import by_creation
from envgen.runtime.values import Row, Table, rows_in


class InvariantIndex:
    """Every invariant holds in the world, and so in any state that changes nothing that it read."""

    def __init__(self, world: World) -> None:
        self.untouched = State(world)
        self.readers: dict[Table, dict[Any, list[Row]]] = {}

    def affected(self, state: State, table: Table) -> list[Row]:
        """In order of creation, the rows of a table whose invariants must be checked again."""
        if table not in self.readers:
            self.readers[table] = self._index(table)
        readers = self.readers[table]
        rows = {row for row in state.changed if row.table is table}
        for key in _changed(state):
            rows.update(readers.get(key, ()))
        return sorted(rows, key=by_creation)

    def _index(self, table: Table) -> dict[Any, list[Row]]:
        readers: dict[Any, list[Row]] = {}
        for row in self.untouched.select(table):
            run = Run(self.untouched, watch=1)
            run.do(table.methods["valid"], row)
            for key in set(map(_key, run.reads)):
                readers.setdefault(key, []).append(row)
        return readers


def _key(read: Read) -> Any:
    """A row; the rows that refer to one through a field; or, for any other query, its table."""
    if not isinstance(read, Query):
        return read[0]
    links = ((read.table, at, value) for at, value in read.terms if isinstance(value, Row))
    return next(links, read.table)


def _changed(state: State) -> Iterator[Any]:
    """The keys of all the reads that may go otherwise than in the world."""
    for row, values in state.changed.items():
        yield from (row, row.table)
        for at in row.table.links:
            for other in rows_in([row.base[at], values and values[at]]):
                yield row.table, at, other
