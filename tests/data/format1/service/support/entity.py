"""The base of the SQLModel classes, and the fields that hold rows and records."""

from __future__ import annotations

import inspect
import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from sqlalchemy import func, literal_column, select, true
from sqlalchemy.orm import object_session, registry
from sqlmodel import SQLModel

from support.kinds import REQUIRED, Kind, Shape, Slot
from support.values import Record, Row, rows_in

ROWID: Any = literal_column("_rowid_")  # the order of creation


class Link:
    """The rows or records that a column holds as ids and JSON."""

    def __init__(self, column: str, annotation: Callable[[], Any]) -> None:
        self.column = column
        self.annotation = annotation

    def __get__(self, row: Entity | None, owner: Any = None) -> Any:
        if row is None:
            return self
        return Kind.read(self.annotation()).load(getattr(row, self.column), partial(_find, row))


class Back:
    """The rows of another entity whose field `via` is, or holds, this row."""

    def __init__(self, entity: Callable[[], Any], via: str) -> None:
        self.entity = entity
        self.via = via

    def __get__(self, row: Entity | None, owner: Any = None) -> Any:
        if row is None:
            return self
        entity = self.entity()
        slot = entity.__shape__.fields[self.via]
        query = select(entity).where(may_hold(entity, slot, row)).order_by(ROWID)
        return [
            other
            for other in session_of(row).scalars(query)
            if row in rows_in(slot.kind.load(getattr(other, slot.attribute), partial(_find, row)))
        ]


def may_hold(entity: Any, slot: Slot, row: Any) -> Any:
    """A condition that the rows whose field is or holds `row` meet, and few others do."""
    column = getattr(entity, slot.attribute)
    if not slot.kind.compound:
        return column == row.id
    spelled_one_way = json.dumps(row.id)[1:-1] == row.id
    return func.instr(column, row.id) > 0 if spelled_one_way else true()


def _find(beside: Entity, entity: Any, id: str) -> Any:
    return session_of(beside).get_one(entity, id)


def session_of(row: Entity) -> Any:
    if (session := object_session(row)) is None:
        raise RuntimeError(f"{row} is in no session, so its related rows cannot be loaded.")
    return session


class Entity(SQLModel, Row, registry=registry()):
    """A table. `__ids__` is the pattern of new ids: # is a digit and ? a capital letter.

    `__renamed__` gives the tools' name for an attribute, where SQLModel has taken that name.
    """

    model_config = {"ignored_types": (Link, Back), "protected_namespaces": ()}
    __ids__: ClassVar[str]
    __renamed__: ClassVar[dict[str, str]] = {}
    __shape__: ClassVar[Shape]

    # To a tool a row is an identity, and neither a bag of fields nor a sequence of them.
    __eq__, __hash__, __iter__ = object.__eq__, object.__hash__, None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return str(vars(self).get("id"))

    __str__ = __repr__


def prepare(classes: Iterable[Any]) -> None:
    """Gives entities and records their shapes, once all of them are defined."""
    classes = list(classes)
    for cls in sorted(classes, key=lambda cls: issubclass(cls, Entity)):
        type.__setattr__(cls, "__shape__", _shape(cls))
    for cls in classes:
        for slot in cls.__shape__.fields.values() if issubclass(cls, Entity) else ():
            held = dict.fromkeys(slot.kind.entities())
            cls.__shape__.links += [slot.name] * bool(held)
            for other in held:
                other.__shape__.referrers.append((cls, slot.name))


def _shape(cls: Any) -> Shape:
    shape, members = Shape(), vars(cls)
    links = {link.column: name for name, link in members.items() if isinstance(link, Link)}
    for attribute, text in inspect.get_annotations(cls).items():
        link = links.get(attribute)
        name = cls.__renamed__.get(link or attribute, link or attribute)
        if link:
            annotation = members[link].annotation()
        else:
            annotation = eval(text, vars(sys.modules[cls.__module__]))
        slot = Slot.read(name, attribute, annotation, REQUIRED)
        if issubclass(cls, Record):
            if attribute in members:
                slot = replace(slot, default=slot.kind.store(members[attribute]))
        elif attribute == "id":
            continue
        else:
            slot = replace(slot, wire=cls.__mapper__.columns[attribute].name)
            if not (info := cls.model_fields[attribute]).is_required():
                slot = replace(slot, default=slot.kind.load(info.default, _no_row))
        shape.fields[name] = slot
    for name, back in members.items():
        if isinstance(back, Back):
            shape.backs[cls.__renamed__.get(name, name)] = back.entity(), back.via
    return shape


def _no_row(entity: Any, id: str) -> Any:
    raise ValueError(f"A default cannot refer to the row {id}.")
