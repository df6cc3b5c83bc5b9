"""One call's view of the database.

Changes stay in the session until the call is over. SQLite checks a unique column at each
statement, and a tool may pass through states that would fail that check.
"""

from __future__ import annotations

import time
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import func, select, text, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import flag_modified

from support.entity import ROWID, may_hold
from support.kinds import Slot, is_plain, shown
from support.run import Crash, Refused, current, spend
from support.values import rows_in
from support.ids import candidate_id

if TYPE_CHECKING:
    from support.service import Service

SECONDS = 20  # of processor time for one call, since queries cost more than their steps say
_ID_TRIES = 20_000
_COMPARABLE = {"str": str, "Note": str, "bool": bool, "date": date, "datetime": datetime}
Values = dict[str, Any]


class Transaction:
    """`before` has the values of each changed row as the call found it, or None if it is new."""

    def __init__(self, service: Service, session: Session) -> None:
        self.service = service
        self.session = session
        self.deadline = time.thread_time() + SECONDS
        self.before: dict[Any, Values | None] = {}
        self.gone: set[Any] = set()
        self._known: dict[tuple[Any, str], Any] = {}
        self._order: dict[Any, tuple[bool, int]] = {}
        self._values: dict[Any, Values] = {}
        self._queries: dict[Any, list[Any]] = {}
        self._cursors: dict[str, int] = {}

    def _query(self, entity: Any, key: Any, *conditions: Any) -> list[Any]:
        if (entity, key) not in self._queries:
            found = self.session.execute(select(entity, ROWID).where(*conditions)).all()
            for row, position in found:
                self._known[entity, row.id], self._order[row] = row, (False, position)
            self._queries[entity, key] = [row for row, _ in found]
        return self._queries[entity, key]

    def _ever(self, entity: Any, id: Any) -> Any:
        """The row with this id, even if this call has deleted it."""
        if (entity, id) not in self._known and type(id) is str and is_plain(id):
            self._query(entity, id, entity.id == id)
        return self._known.get((entity, id))

    def find(self, entity: Any, id: Any) -> Any:
        row = self._ever(entity, id)
        return None if row in self.gone else row

    def _follow(self, entity: Any, id: str) -> Any:
        if (row := self._ever(entity, id)) is None:
            raise Crash(f"the database refers to {entity.__name__} {id}, which it does not have")
        return row

    def read(self, row: Any, name: str) -> Any:
        values = self._values.setdefault(row, {})
        if name not in values:
            slot = row.__shape__.fields[name]
            values[name] = slot.kind.load(getattr(row, slot.attribute), self._follow)
        return values[name]

    def values(self, row: Any) -> Values:
        return {name: self.read(row, name) for name in row.__shape__.fields}

    def _current(self, entity: Any, stored: list[Any]) -> list[Any]:
        """The rows that a query gave and those that this call changed, in order of creation."""
        rows = {*stored, *(row for row in self.before if type(row) is entity)} - self.gone
        spend(1 + (len(stored) + len(self.before)) // 4)
        return sorted(rows, key=self._order.__getitem__)

    def where(self, entity: Any, equal: Values) -> list[Any]:
        fields = entity.__shape__.fields
        if "id" in equal:
            rows = [row] if (row := self.find(entity, equal.pop("id"))) else []
        else:
            plain = {name: v for name, v in equal.items() if not fields[name].kind.compound}
            hash(tuple(plain.values()))  # a list is not a value to look up
            terms = tuple((name, v) for name, v in plain.items() if _comparable(fields[name], v))
            conditions = [
                getattr(entity, fields[name].attribute) == _column_value(fields[name], value)
                for name, value in terms
            ]
            rows = self._current(entity, self._query(entity, terms, *conditions))
        return [row for row in rows if all(self.read(row, n) == v for n, v in equal.items())]

    def holders(self, row: Any, entity: Any, via: str) -> list[Any]:
        """The rows of `entity` whose field `via` is or holds `row`."""
        key, slot = ("holds", via, row), entity.__shape__.fields[via]
        stored = self._queries.get((entity, key))
        if stored is None:
            stored = self._query(entity, key, may_hold(entity, slot, row))
        found = []
        for other in self._current(entity, stored):
            held = rows_in(self.read(other, via))
            spend(len(held) // 16)
            found += [other] * (row in held)
        return found

    def _change(self, row: Any) -> None:
        if not current().writable:
            raise Crash("only a tool or the world may change a row")
        if row in self.gone:
            raise Crash(f"it changed {row.id}, which has been deleted")
        if row not in self.before:
            self.before[row] = self.values(row)

    def write(self, row: Any, name: str, value: Any) -> None:
        self._change(row)
        self._values[row][name] = stored(type(row), row.__shape__.fields[name], value)

    def create(self, entity: Any, values: Values) -> Any:
        row = entity(id=self._next_id(entity))
        self._known[entity, row.id], self._order[row] = row, (True, len(self.before))
        self.before[row], self._values[row] = None, values
        return row

    def delete(self, row: Any) -> None:
        self._change(row)
        for entity, via in row.__shape__.referrers:
            if any(other is not row for other in self.holders(row, entity, via)):
                raise Refused(
                    f"{type(row).__name__} {row.id} cannot be deleted while any "
                    f"{entity.__name__} refers to it."
                )
        self.gone.add(row)

    def _next_id(self, entity: Any) -> str:
        name = entity.__name__
        start = self._cursors.get(name)
        if start is None:
            start = self._sql("SELECT next FROM _cursors WHERE entity = :entity", name) or 0
        for number in range(start, start + _ID_TRIES):
            spend(1)
            id = candidate_id(entity.__ids__, f"new/{self.service.seed}", name, number)
            if self._ever(entity, id) is None and not self._sql(
                "SELECT 1 FROM _deleted WHERE entity = :entity AND id = :value", name, id
            ):
                self._cursors[name] = number + 1
                return id
        raise Crash(f'{name} has run out of ids. Add a # to "{entity.__ids__}"')

    def _sql(self, statement: str, entity: str, value: Any = None) -> Any:
        result: Any = self.session.execute(text(statement), {"entity": entity, "value": value})
        return result.scalar() if result.returns_rows else None

    def commit(self) -> None:
        session = self.session
        for row, old in self.before.items():
            if old is not None and row in self.gone:
                self._sql(
                    "INSERT INTO _deleted VALUES (:entity, :value)", type(row).__name__, row.id
                )
                session.delete(row)
        session.flush()
        for row, old in self.before.items():
            if row not in self.gone:
                self._stage(row, old)
        for name, number in self._cursors.items():
            self._sql("REPLACE INTO _cursors VALUES (:entity, :value)", name, number)
        session.commit()

    def _stage(self, row: Any, old: Values | None) -> None:
        table = row.__table__
        for name, value in self._values[row].items():
            slot = row.__shape__.fields[name]
            if old is None or old[name] is not value:
                setattr(row, slot.attribute, _column_value(slot, value))
                flag_modified(row, slot.attribute)  # 1.0 and 1.00 are equal, yet differ
                if old is not None and (column := column_of(row, slot)).unique:
                    # The old value is set aside first, for another row may be taking it.
                    aside = update(table).values({column: func.randomblob(16)})
                    self.session.execute(aside.where(table.c.id == row.id))
        self.session.add(row)


def column_of(row: Any, slot: Slot) -> Any:
    return row.__mapper__.columns[slot.attribute]


def stored(cls: Any, slot: Slot, value: Any) -> Any:
    try:
        return slot.kind.store(value)
    except ValueError as error:
        raise Crash(f"{cls.__name__}.{slot.name} {error}") from None


def _column_value(slot: Slot, value: Any) -> Any:
    return shown(value, str) if slot.kind.compound or slot.kind.bare.name == "entity" else value


def _comparable(slot: Slot, value: Any) -> bool:
    """Whether SQL finds every row whose field equals this value in Python."""
    kind = slot.kind.bare
    if type(value) is str and not is_plain(value):
        return False
    if kind.name == "int":
        return type(value) is int and abs(value) < 2**63
    wanted = {**_COMPARABLE, "entity": kind.of, "Literal": str}.get(kind.name)
    return value is None or type(value) is wanted
