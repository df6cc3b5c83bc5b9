"""The values that a task's solution passes through, to hold an episode's against."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from envgen.engine.calls import call
from envgen.engine.state import State
from envgen.grading.canonical import Names, canonical
from envgen.grading.changes import diff
from envgen.grading.task import Change, Task
from envgen.runtime.wire import exact

RowKey = tuple[str, str]
_EXISTS = ""  # in place of a field: whether the row is there
_MAX_SUMS = 4096


@dataclass
class _Cell:
    """The values that the solution gives one field, each with the request that gives it."""

    first: Any
    steps: list[tuple[int, Any]] = field(default_factory=list)


def _cells(change: Change) -> Iterator[tuple[str, Any]]:
    if change["op"] != "update":
        yield _EXISTS, change["op"] == "create"
    yield from change["fields"].items()


class Reference:
    """The solution's writes, replayed one by one."""

    def __init__(self, task: Task, start: State) -> None:
        self.start, self.program = start, start.world.program
        self.cells: dict[RowKey, dict[str, _Cell]] = {}
        state, user = start.fork(), start.find(self.program.user, task.user)
        own: set[RowKey] = set()
        for request, share in enumerate(task.expected["requests"]):
            for step in (task.solution[position] for position in share["writes"]):
                before = state.fork()
                call(state, user, step["name"], step["arguments"])
                for change in diff(before, state):
                    row = change["entity"], change["id"]
                    if step["name"] not in self.program.waits:
                        own.add(row)
                    cells = self.cells.setdefault(row, {})
                    for name, value in _cells(change):
                        cell = cells.setdefault(name, _Cell(self.original(row, name)))
                        cell.steps.append((request, value))
        # A row that only a happening writes is no part of the outcome.
        self.cells = {row: cells for row, cells in self.cells.items() if row in own}

    def deletes_new(self, entity: str) -> bool:
        """Whether the solution makes a row of an entity, and deletes it again."""
        rows = [cells for row, cells in self.cells.items() if row[0] == entity and _EXISTS in cells]
        return any(len(cells[_EXISTS].steps) > 1 for cells in rows)

    def original(self, row: RowKey, name: str) -> Any:
        table = self.program.entities[row[0]]
        found = self.start.find(table, row[1])
        if name == _EXISTS or found is None:
            return found is not None if name == _EXISTS else None
        return exact(self.start.get(found, [f.wire for f in table.fields].index(name)))

    def fits(
        self, row: RowKey, name: str, value: Any, names: Names, request: int | None = None
    ) -> bool:
        """Whether the solution, or some of its calls, could leave this value.

        Given a `request`, all of that one's calls must be among them.
        """
        cell = self.cells.get(row, {}).get(name)
        if cell is None:
            return False
        last = max((at for at, step in enumerate(cell.steps) if step[0] == request), default=0)
        options = [option for _, option in cell.steps[last:]]
        if name == _EXISTS:
            return value in options
        column = next(f for f in self.program.entities[row[0]].fields if f.wire == name)
        if (
            column.type.kind in ("int", "Decimal", "Money")
            and cell.first is not None
            and value is not None
        ):
            options += self.sums(cell, request)
        same = {row: row[1] for row in self.cells if not self.original(row, _EXISTS)}
        given = canonical(self.program, column, value, names)
        return any(canonical(self.program, column, option, same) == given for option in options)

    @staticmethod
    def sums(cell: _Cell, request: int | None) -> list[Decimal]:
        """A balance or a count is moved by each call, whichever others were made."""
        previous = Decimal(cell.first)
        sums = {previous}
        for owner, value in cell.steps:
            moved = {total + Decimal(value) - previous for total in sums}
            sums = moved if owner == request or len(sums) > _MAX_SUMS else sums | moved
            previous = Decimal(value)
        return list(sums)

    def match(self, changes: list[Change]) -> Names | None:
        """The solution's id for each new row; None if any change is not one of the solution's."""
        names: dict[RowKey, str] = {}
        free = [row for row in self.cells if not self.original(row, _EXISTS)]
        waiting = [change for change in changes if change["op"] == "create"]
        for change in waiting:  # until it is matched, a new row equals none of the solution's
            names[change["entity"], change["id"]] = f"unmatched {change['id']}"
        while waiting:
            # The best fit goes first, since rows that refer to each other cannot fit in full yet.
            pairs = [
                (change, row) for change in waiting for row in free if row[0] == change["entity"]
            ]
            if not pairs or len(waiting) > len(free):
                return None
            change, row = min(
                pairs, key=lambda p: sum(not self.fits(p[1], n, v, names) for n, v in _cells(p[0]))
            )
            names[change["entity"], change["id"]] = row[1]
            waiting.remove(change)
            free.remove(row)
        for change in changes:
            row = change["entity"], names.get((change["entity"], change["id"]), change["id"])
            if not all(self.fits(row, name, value, names) for name, value in _cells(change)):
                return None
        return names

    def done(self, request: int, changes: list[Change], names: Names) -> bool:
        actual = {
            (c["entity"], names.get((c["entity"], c["id"]), c["id"])): dict(_cells(c))
            for c in changes
        }
        return all(
            self.fits(row, name, actual.get(row, {}).get(name, cell.first), names, request)
            for row, cells in self.cells.items()
            for name, cell in cells.items()
            if any(owner == request for owner, _ in cell.steps)
            and (name == _EXISTS or actual.get(row, {}).get(_EXISTS, True))
        )
