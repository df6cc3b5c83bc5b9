"""What must hold of a state: references, unique fields and invariants."""

from collections.abc import Callable, Iterable, Mapping

from envgen.runtime.caching import owned_cache
from envgen.runtime.run import Run, S
from envgen.runtime.state import BaseState
from envgen.runtime.stops import Crash, Refused
from envgen.runtime.values import Row, Table, Values, rows_in
from envgen.runtime.wire import shown

_HOPS = 3


def check_changes(
    state: S,
    before: Mapping[Row, Values | None],
    affected: Callable[[S, Table], list[Row]] | None = None,
) -> None:
    """Checks the rows that a call changed, and the invariants of rows around them.

    `affected` widens that to every row of a table whose invariant could depend on the change.
    """
    dependent: dict[Table, None] = {}
    deletions = None in state.changed.values()
    for row, old in before.items():
        if (values := state.values(row)) is not None:
            if row.table.unique:
                _check_unique(state, row, values, old)
            if deletions:
                _check_links(state, row, values)
        if row.table.dependants:
            dependent |= dict.fromkeys(row.table.dependants)
    rows: Iterable[Row] = before
    if dependent and affected:
        rows = [*before, *(row for table in dependent for row in affected(state, table))]
    elif dependent:
        near = [r for r in _referred(state, before, tuple(dependent)) if r.table in dependent]
        for row in before:
            for table, position in row.table.referrers:
                near += state.select(table, position, row) if table in dependent else ()
        rows = dict.fromkeys([*before, *near])
    _check_invariants(state, rows)


def check_world(state: BaseState) -> None:
    for table in state.world.program.entities.values():
        rows = state.select(table)
        for row in rows:
            values = state.values(row) or ()
            _check_unique(state, row, values, None)
            _check_links(state, row, values)
        _check_invariants(state, rows)


def _check_unique(state: BaseState, row: Row, values: Values, old: Values | None) -> None:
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


def _check_links(state: BaseState, row: Row, values: Values) -> None:
    for position in row.table.links:
        for other in rows_in(values[position]):
            if state.values(other) is None:
                raise Crash(f"{row.id} refers to {other.id}, which has been deleted")


@owned_cache(1024)
def _links_towards(*targets: Table) -> dict[Table, list[int]]:
    """The fields through which references can lead to a row of these tables."""
    links: dict[Table, set[int]] = {}
    reached = list(targets)
    for table in reached:
        for holder, position in table.referrers:
            links.setdefault(holder, set()).add(position)
            reached += [holder] * (holder not in reached)
    return {table: sorted(positions) for table, positions in links.items()}


def _referred(
    state: BaseState, before: Mapping[Row, Values | None], targets: tuple[Table, ...]
) -> Iterable[Row]:
    found: dict[Row, None] = {}
    links, level = _links_towards(*targets), []
    for row, old in before.items():
        if row.table in links:
            level += [(row, old), (row, state.values(row))]
    for _ in range(_HOPS):
        holders, level = level, []
        for row, values in holders:
            for position in links.get(row.table, ()) if values else ():
                for other in rows_in(values and values[position]):
                    if other not in found:
                        found[other] = None
                        level.append((other, state.values(other)))
    return found


def _check_invariants(state: BaseState, rows: Iterable[Row]) -> None:
    for row in rows:
        valid = row.table.methods.get("valid")
        if valid and (values := state.values(row)) is not None and not Run(state).do(valid, row):
            fields = zip(row.table.fields, values, strict=True)
            listed = ", ".join(f"{field.name}={shown(value)!r:.40}" for field, value in fields)
            crash = Crash(f"{row.table.name} {row.id} breaks its invariant, with {listed}")
            crash.line = row.table.shape.methods["valid"].lineno
            raise crash
