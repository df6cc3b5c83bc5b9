"""What must hold of a state: references, unique fields and invariants."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from envgen.engine.run import Crash, Refused, Run
from envgen.engine.state import State
from envgen.engine.values import Row, Table, Values, rows_in
from envgen.engine.wire import shown

_HOPS = 3


def check_changes(
    state: State, before: Mapping[Row, Values | None], thorough: bool = False
) -> None:
    """Checks the rows that a call changed, and the invariants of rows around them.

    With `thorough`, every row whose invariant could depend on the change is checked.
    """
    for row, old in before.items():
        if (values := state.values(row)) is not None:
            _check_row(state, row, values, old)
    dependent = list(dict.fromkeys(table for row in before for table in row.table.dependants))
    rows: Iterable[Row] = before
    if dependent and thorough:
        rows = [*before, *(row for table in dependent for row in state.select(table))]
    elif dependent:
        near = [row for row in _referred(state, before, dependent) if row.table in dependent]
        for row in before:
            for table, position in row.table.referrers:
                near += state.select(table, position, row) if table in dependent else ()
        rows = dict.fromkeys([*before, *near])
    _check_invariants(state, rows)


def check_world(state: State) -> None:
    for table in state.world.program.entities.values():
        rows = state.select(table)
        for row in rows:
            _check_row(state, row, state.values(row) or (), None)
        _check_invariants(state, rows)


def _check_row(state: State, row: Row, values: Values, old: Values | None) -> None:
    table = row.table
    for position in table.unique:
        value = values[position]
        if (
            value is not None
            and (old is None or old[position] != value)
            and len(state.select(table, position, value)) > 1
        ):
            raise Refused(
                f"Another {table.name} already has the {table.fields[position].wire} "
                f'"{shown(value)}".'
            )
    for position in table.links:
        if old is None or old[position] is not values[position]:
            for other in rows_in(values[position]):
                if state.values(other) is None:
                    raise Crash(f"{row.id} refers to {other.id}, which has been deleted")


@lru_cache(maxsize=1024)
def _links_towards(targets: tuple[Table, ...]) -> dict[Table, list[int]]:
    """The fields through which references can lead to a row of these tables."""
    links: dict[Table, set[int]] = {}
    reached = list(targets)
    for table in reached:
        for holder, position in table.referrers:
            links.setdefault(holder, set()).add(position)
            reached += [holder] * (holder not in reached)
    return {table: sorted(positions) for table, positions in links.items()}


def _referred(state: State, before: Mapping[Row, Values | None], targets: list[Table]) -> list[Row]:
    found: dict[Row, None] = {}
    links = _links_towards(tuple(targets))
    level = [(row, values) for row, old in before.items() for values in (old, state.values(row))]
    for _ in range(_HOPS):
        held = [
            o
            for row, values in level
            if values
            for p in links.get(row.table, ())
            for o in rows_in(values[p])
        ]
        if not held:
            break
        level = [(row, state.values(row)) for row in dict.fromkeys(held) if row not in found]
        found |= dict.fromkeys(held)
    return list(found)


def _check_invariants(state: State, rows: Iterable[Row]) -> None:
    for row in rows:
        valid = row.table.methods.get("valid")
        if valid and (values := state.values(row)) is not None and not Run(state).do(valid, row):
            fields = zip(row.table.fields, values, strict=True)
            listed = ", ".join(f"{field.name}={shown(value)!r:.40}" for field, value in fields)
            crash = Crash(f"{row.table.name} {row.id} breaks its invariant, with {listed}")
            crash.line = row.table.shape.methods["valid"].lineno
            raise crash
