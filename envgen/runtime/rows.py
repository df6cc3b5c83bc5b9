"""What blueprint code does with rows and records: create, read, query, change and delete."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from envgen.runtime.guards import weigh
from envgen.runtime.run import Query, Run, current
from envgen.runtime.state import BaseState
from envgen.runtime.stops import Crash, Refused
from envgen.runtime.values import Record, Row, Table, Values


def equip(table: Table, tables: dict[str, Table], default: Callable[[Any], Any]) -> object:
    """Gives a table's rows their attributes, and returns what its name means in a blueprint."""
    cls = table.cls
    for position, field in enumerate(table.fields):
        if issubclass(cls, Record):
            setattr(cls, f"${field.name}", property(lambda self, at=position: self.values[at]))  # type: ignore[misc]
        else:
            setattr(cls, f"${field.name}", property(_getter(position), _setter(table, position)))
    for back in table.shape.backs.values():
        other = tables[back.entity]
        setattr(cls, f"${back.name}", property(_back(other, other.position[back.via])))
    maker = Maker(table, default)
    if issubclass(cls, Row):
        setattr(cls, "$id", property(attrgetter("id")))
        setattr(maker, "$where", maker.where)
        setattr(maker, "$all", lambda: maker.where())
    return maker


def _getter(position: int) -> Callable[[Row], Any]:
    def get(row: Row) -> Any:
        run = current()
        if run.watch > 0:
            run.reads.append((row, position))
        if row not in run.changed:
            return row.base[position]
        return (run.changed[row] or run.gone.get(row, row.base))[position]

    return get


def _setter(table: Table, position: int) -> Callable[[Row, Any], None]:
    def put(row: Row, value: Any) -> None:
        run = current()
        values = list(_for_change(run, row))
        values[position] = _stored(table, position, value)
        run.state.put(row, tuple(values))

    return put


def _stored(table: Table, position: int, value: Any) -> Any:
    try:
        return table.codecs[position].store(value)
    except ValueError as error:
        raise Crash(f"{table.name}.{table.fields[position].name} {error}") from None


def _for_change(run: Run[BaseState], row: Row) -> Values:
    if not run.writable:
        raise Crash("only a tool or the world may change a row")
    values = run.state.values(row)
    if values is None:
        raise Crash(f"it changed {row.id}, which has been deleted")
    run.before.setdefault(row, values)
    run.spend(1 + len(values) // 8)
    return values


def _back(table: Table, position: int) -> Callable[[Row], list[Row]]:
    def get(row: Row) -> list[Row]:
        run = current()
        rows = run.state.select(table, position, row)
        run.steps -= 1 + (len(rows) + len(run.changed)) // 4
        if run.steps < 0:
            run.refill()
        return _noted(run, table, ((position, row),), rows) if run.watch > 0 else rows

    return get


def _noted(
    run: Run[BaseState], table: Table, terms: tuple[tuple[int, Any], ...], rows: list[Row]
) -> list[Row]:
    if run.hidden:
        rows = [row for row in rows if row not in run.hidden]
    run.reads.append(tuple.__new__(Query, (table, terms, tuple(rows))))
    return rows[::-1] if run.flip == "lists" else rows


def delete(row: Any) -> None:
    if not isinstance(row, Row):
        raise Crash("delete takes a row")
    run = current()
    run.gone[row] = _for_change(run, row)
    for table, position in row.table.referrers:
        run.spend(len(run.changed) // 4)
        if any(other is not row for other in run.state.select(table, position, row)):
            raise Refused(
                f"{row.table.name} {row.id} cannot be deleted while any {table.name} refers to it."
            )
    run.state.put(row, None)


class Maker:
    """The name of an entity or a record type."""

    def __init__(self, table: Table, default: Callable[[Any], Any]) -> None:
        self.table = table
        self.default = default

    def __call__(self, /, *listed: Any, **given: Any) -> Any:
        table, run = self.table, current()
        entity = table.shape.pattern is not None
        if len(listed) > (0 if entity else len(table.fields)):
            raise Crash(f"{table.name}(...) takes keywords")
        given.update(zip(table.position, listed, strict=False))
        id = given.pop("id", None) if entity else None
        run.spend(4 + len(table.fields) + len(run.state.born) // 8)
        values = []
        for position, field in enumerate(table.fields):
            if field.name in given:
                values.append(_stored(table, position, given.pop(field.name)))
            elif field.default is not None:
                values.append(self.default(field))
            else:
                raise Crash(f"{table.name}(...) lacks {field.name}")
        if given:
            raise Crash(f'{table.name} has no field "{next(iter(given))}"')
        return self.row(run, id, tuple(values)) if entity else self.record(tuple(values))

    def record(self, values: Values) -> Any:
        record = self.table.cls(values)
        if "valid" in self.table.methods and not self.table.methods["valid"](record):
            raise Crash(f"{record} breaks its invariant")
        return record

    def row(self, run: Run[BaseState], id: Any, values: Values) -> Row:
        table, state = self.table, run.state
        if not run.writable:
            raise Crash("only a tool or the world may create a row")
        if id is None:
            id = state.next_id(table)
        elif state.stream == "new":
            raise Crash("only the world may give a row its id")
        elif type(id) is not str or not 0 < len(id) <= 200 or state.ever(table, id):
            raise Crash(f"the id of a {table.name} must be short text that no other has")
        row = state.create(table, id, values)
        run.before[row] = None
        return row

    def where(self, /, **equal: Any) -> list[Row]:
        table, run = self.table, current()
        state, id = run.state, equal.pop("id", ...)
        try:
            terms = tuple((table.position[name], weigh(value)) for name, value in equal.items())
        except KeyError as error:
            raise Crash(f'{table.name} has no field "{error.args[0]}"') from None
        plain = [term for term in terms if not table.codecs[term[0]].compound]
        first = None
        if id is not ...:
            rows = [row] if (row := state.find(table, weigh(id))) else []
        elif plain:
            first = plain[0]
            if len(plain) > 1:
                first = min(plain, key=lambda t: state.world.count(table, *t))
            rows = state.select(table, *first)
        else:
            rows = state.select(table)
        run.spend(1 + (len(rows) + len(run.changed)) // 4)
        changed = run.changed
        for term in terms:
            if term is not first:
                position, value = term
                run.spend(len(rows) // 2)
                rows = [r for r in rows if (changed.get(r) or r.base)[position] == value]
        return _noted(run, table, terms, rows) if run.watch > 0 else rows
