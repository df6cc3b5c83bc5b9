"""The bases of the classes of models.py, and the fields that hold rows and records."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable
from typing import Any, ClassVar

from sqlalchemy import func, literal_column, select, true
from sqlalchemy.orm import object_session, registry
from sqlmodel import SQLModel

from envgen.runtime import values
from envgen.runtime.shapes import Field
from envgen.runtime.values import FrozenDict, FrozenList, Row, rows_in

ROWID: Any = literal_column("_rowid_")  # the order of creation


class Record:
    """An immutable value. `__renamed__` gives the tools' name for a field, where it differs."""

    __renamed__: ClassVar[dict[str, str]] = {}

    def __init__(self, /, **fields: Any) -> None:
        vars(self).update({n: getattr(self, n, None) for n in inspect.get_annotations(type(self))})
        vars(self).update(fields)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{n}={v!r}' for n, v in vars(self).items())})"


class Link:
    """The rows or records that a column holds as ids and JSON."""

    def __init__(self, column: str, annotation: Callable[[], Any]) -> None:
        self.column = column
        self.annotation = annotation

    def __get__(self, row: Entity | None, owner: Any = None) -> Any:
        if row is None:
            return self
        models = row.__models__

        def modelled(part: Any) -> Any:
            if isinstance(part, Row):
                return _session(row).get_one(models.classes[part.table], part.id)
            if isinstance(part, values.Record):
                cls = models.classes[part.table]
                names = inspect.get_annotations(cls)
                return cls(**dict(zip(names, mapped(part.values, modelled), strict=True)))
            return part

        fields = models.tables[type(row).__name__].fields
        field = next(field for field in fields if models.attributes[field] == self.column)
        return mapped(_held(row, field), modelled)


class Back:
    """The rows of another entity whose field `via` is, or holds, this row."""

    def __init__(self, entity: Callable[[], Any], via: str) -> None:
        self.entity = entity
        self.via = via

    def __get__(self, row: Any, owner: Any = None) -> Any:
        if row is None:
            return self
        models, entity, id = row.__models__, self.entity(), row.id
        field = models.tables[entity.__name__].shape.fields[self.via]
        query = select(entity).where(may_hold(models.columns[field], field, id)).order_by(ROWID)
        return [
            other
            for other in _session(row).scalars(query)
            if any(
                (held.table.name, held.id) == (type(row).__name__, id)
                for held in rows_in(_held(other, field))
            )
        ]


class Entity(SQLModel, registry=registry()):
    """A table. `__ids__` is the pattern of new ids: # is a digit and ? a capital letter.

    `__renamed__` gives the tools' name for an attribute, where SQLModel has taken that name.
    """

    model_config = {"ignored_types": (Link, Back), "protected_namespaces": ()}
    __ids__: ClassVar[str]
    __renamed__: ClassVar[dict[str, str]] = {}
    __models__: ClassVar[Any]  # what `prepare` has read from all the classes

    # A row is an identity, and neither a bag of fields nor a sequence of them.
    __eq__, __hash__, __iter__ = object.__eq__, object.__hash__, None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return str(vars(self).get("id"))

    __str__ = __repr__


def may_hold(column: Any, field: Field, id: str) -> Any:
    """A condition that the rows whose field is or holds the row `id` meet, and few others do."""
    if field.type.bare.kind == "entity":
        return column == id
    spelled_one_way = json.dumps(id)[1:-1] == id
    return func.instr(column, id) > 0 if spelled_one_way else true()


def mapped(value: Any, convert: Callable[[Any], Any]) -> Any:
    """A frozen copy of a value's collections, with all else that is in them converted."""
    if isinstance(value, list | tuple):
        items = (mapped(item, convert) for item in value)
        return FrozenList(items) if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return FrozenDict({mapped(k, convert): mapped(v, convert) for k, v in value.items()})
    return convert(value)


def _held(row: Entity, field: Field) -> Any:
    """A field's value, in which a row is no more than its table and its id."""
    content = getattr(row, row.__models__.attributes[field])
    return row.__models__.codec(field).load(content, lambda table, id: table.cls(id, 0, ()))


def _session(row: Entity) -> Any:
    if (session := object_session(row)) is None:
        raise RuntimeError(f"{row} is in no session, so its related rows cannot be loaded.")
    return session
