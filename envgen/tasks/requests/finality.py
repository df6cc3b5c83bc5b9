"""Which values end a row's life: those that are declared, or else those that no tool takes back."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from envgen.engine.calls import perform
from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.runtime.run import Run
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row, Table
from envgen.tasks.requests.handling import HandlingStep, draw, handle

_DRAWS = 24  # of each request that may write the field
_KEPT = 6


class Finality:
    def __init__(self, untouched: State, users: list[Row]) -> None:
        self.state, self.users = untouched, users
        self.program = untouched.world.program
        self.writes = cache(self._writes)
        self.lasts = cache(self._lasts)

    def closes(self, row: Row, position: int, old: Any, new: Any) -> bool:
        field = row.table.fields[position]
        kind = field.type.bare.kind
        if field.final is not None:
            return new in field.final
        if row.table in self.program.accounts or new is None:  # every request concerns its user
            return False
        if kind in ("date", "datetime") and old is None:
            return self.lasts(row.table, position, new)
        return kind in ("Literal", "bool") and self.lasts(row.table, position, new)

    def _lasts(self, table: Table, position: int, value: Any) -> bool:
        """Makes the calls that were seen to change the field again, on a row with this value."""
        for step, row in self.writes(table, position):
            values, state = step.before.values(row) or (), step.before.fork()
            state.put(row, (*values[:position], value, *values[position + 1 :]))
            run = Run(state, step.outcome.run.user)
            perform(run, step.tool, step.arguments, show=False)
            if not run.broken and state.values(row) and state.get(row, position) != value:
                return False
        return True

    def _writes(self, table: Table, position: int) -> list[tuple[HandlingStep, Row]]:
        found: list[tuple[HandlingStep, Row]] = []
        cell = table.name, table.fields[position].name
        for name, script in self.program.scripts.items():
            if (
                cell
                in self.program.analysis.of(script.request.handling, script.request.node).writes
            ):
                own = [
                    (step, row)
                    for step in self._steps(name)
                    for row, (old, new) in step.edits.items()
                    if row.table is table and old and new and old[position] != new[position]
                ]
                found += own[:_KEPT]
        return found

    def _steps(self, name: str) -> Iterator[HandlingStep]:
        random, script = Random(f"final/{name}"), self.program.scripts[name]
        for _ in range(_DRAWS):
            with suppress(Stop):
                drawn = draw(script, self.state, random.choice(self.users), Dice(random), False)
                yield from (step for step in handle(drawn, self.state).steps if not step.refused)
