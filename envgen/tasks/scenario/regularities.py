"""What holds in every row of a world though no invariant says so. A setup must keep it."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from functools import cache, partial
from itertools import combinations
from typing import Any, NamedTuple

from envgen.engine.state import State
from envgen.runtime.values import Row, Table
from envgen.tasks.scenario.field_stats import NUMBERS, TIMES, FieldStats

_ROWS = 120  # of a table, on which a relation must hold
_EVIDENCE = 5  # rows, before a relation is believed
_TIMES = 40
_CHILDREN = 20
_KINDS = 12  # a field with more values than this does not sort rows into kinds


class Column(NamedTuple):
    """A value that goes with each row: its own, one of a row that it leads to, or a sum."""

    via: int  # the field that the way begins with; -1 for a sum
    family: str  # what it can be compared with
    read: Callable[[State, Row], Any]
    holds: bool = False  # it is a list of such values


class Relation(NamedTuple):
    first: Column
    second: Column
    test: Callable[[Any, Any], Any]
    seen: set[Any]  # all that the test gives in the world


class Regularities:
    def __init__(self, field_stats: FieldStats) -> None:
        self.stats, self.state = field_stats, field_stats.state
        self.relations = cache(self._relations)
        self.opening = cache(self._opening)
        self.ranges = cache(self._ranges)

    def hold(self, before: State, after: State, row: Row) -> bool:
        """Whether a changed row still fits its kind, and the rows around it."""
        old, new = before.values(row) or (), after.values(row) or ()
        if not all(self.usual(row.table, at, new) for at in range(len(new)) if old[at] != new[at]):
            return False
        near = [row, *(v for v in (*old, *new) if isinstance(v, Row))]
        near += [c for t, at in row.table.referrers for c in after.select(t, at, row)[:_CHILDREN]]
        for each in dict.fromkeys(near):
            for first, second, test, seen in self.relations(each.table):
                one, other = first.read(after, each), second.read(after, each)
                if one is not None and other is not None and test(one, other) not in seen:
                    return False
        return True

    def usual(self, table: Table, position: int, values: tuple[Any, ...]) -> bool:
        """A quantity stays among those of rows of its kind, and a time on their days and hours."""
        value, ranges = values[position], self.ranges(table, position)
        for (at, kind), (low, high) in ranges.items():
            if values[at] == kind and not low <= value <= high:
                return False
        return not isinstance(value, date) or self.open_at(table, position, value)

    def open_at(self, table: Table, position: int, moment: date) -> bool:
        days, hours = self.opening(table, position)
        return not days or (moment.weekday() in days and getattr(moment, "hour", 0) in hours)

    def _opening(self, table: Table, position: int) -> tuple[set[int], set[int]]:
        """The weekdays and hours of a field; none if it has too few values to tell."""
        seen = self.stats.values(table, position)
        seen = seen if len(seen) > _TIMES else []
        return {moment.weekday() for moment in seen}, {getattr(m, "hour", 0) for m in seen}

    def _ranges(self, table: Table, position: int) -> dict[tuple[int, Any], tuple[Any, Any]]:
        family = table.fields[position].type.bare.kind
        sorting = ("Literal", "bool", *(("str", "entity") if family in NUMBERS else ()))
        found: dict[tuple[int, Any], list[Any]] = {}
        for at, field in enumerate(table.fields if family in NUMBERS + TIMES else ()):
            if field.type.bare.kind in sorting and len(self.stats.values(table, at)) <= _KINDS:
                for row in self.stats.sample(table):
                    if row.base[position] is not None:
                        found.setdefault((at, row.base[at]), []).append(row.base[position])
        return {kind: (min(values), max(values)) for kind, values in found.items()}

    def _relations(self, table: Table) -> list[Relation]:
        rows = self.stats.sample(table)[:_ROWS]
        columns = [*_columns(self.stats.program.entities, table), *_sums(table)]
        values = {c: [c.read(self.state, row) for row in rows] for c in columns}
        found = []
        for first, second in combinations(sorted(columns, key=lambda column: column.holds), 2):
            if first.family != second.family or first.via == second.via or first.holds:
                continue
            both = zip(values[first], values[second], strict=True)
            pairs = [pair for pair in both if pair[0] is not None and pair[1] is not None]
            ordered = first.family in ("number", "time") and min(first.via, second.via) >= 0
            test = _among if second.holds else _sign if ordered else _equal
            seen = {test(*pair) for pair in pairs}
            varied = len({pair[0] for pair in pairs}) > 1
            regular = not {-1, 1} <= seen if test is _sign else seen == {True} and varied
            if regular and len(pairs) >= _EVIDENCE:
                found.append(Relation(first, second, test, seen))
        return found


def _columns(tables: dict[str, Table], table: Table, way: tuple[int, ...] = ()) -> Iterator[Column]:
    for at, field in enumerate(table.fields):
        type = field.type.bare
        item = type.item.bare if type.kind == "list" else type
        family = "number" if item.kind in NUMBERS else "time" if item.kind in TIMES else ""
        family = family or ("text" if item.kind in ("str", "Literal") else "")
        if family := family or (item.name if item.kind == "entity" else ""):
            path = (*way, at)
            yield Column(path[0], family, partial(_along, path), type.kind == "list")
        if type.kind == "entity" and len(way) < 2:
            yield from _columns(tables, tables[type.name], (*way, at))


def _sums(table: Table) -> Iterator[Column]:
    for other, link in table.referrers:
        numbers = [at for at, f in enumerate(other.fields) if f.type.kind in NUMBERS]
        for at in (None, *numbers):
            yield Column(-1, "number", partial(_sum, other, link, at))


def _along(path: tuple[int, ...], state: State, row: Row) -> Any:
    value: Any = row
    for at in path:
        if value is None:
            return None
        value = (state.changed.get(value) or value.base)[at]
    return value


def _sum(table: Table, link: int, at: int | None, state: State, row: Row) -> Any:
    rows = state.select(table, link, row)
    return len(rows) if at is None else sum(state.get(other, at) for other in rows)


def _sign(first: Any, second: Any) -> int:
    if type(first) is not type(second) and isinstance(first, date):
        first, second = (datetime.combine(moment, time()) for moment in (first, second))
    return int(first > second) - int(first < second)


def _equal(first: Any, second: Any) -> bool:
    return bool(first == second)


def _among(item: Any, items: Any) -> bool:
    return item in items
