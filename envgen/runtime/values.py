"""Rows, records and the frozen collections that they hold.

Blueprint code reaches a field `name` as the attribute `$name`. No object of Python's has such an
attribute, so a field can be called anything without opening a way into the interpreter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Protocol

from envgen.runtime.caching import Caches
from envgen.runtime.shapes import Field, Shape

Values = tuple[Any, ...]
Template = tuple[Any, tuple[tuple[Any, "Template"], ...]]


class FrozenList(list[Any]):
    """A list that the guards let no one change."""

    __slots__ = ()


class FrozenDict(dict[Any, Any]):
    """A dict that the guards let no one change."""

    __slots__ = ()


class Row:
    """A row's identity, shared by all episodes. `base` is its values until a state changes them."""

    __slots__ = ("base", "id", "seq", "shown")
    table: ClassVar[Table]

    def __init__(self, id: str, seq: int, base: Values) -> None:
        self.id = id
        self.seq = seq
        self.base = base
        self.shown: tuple[Values, Template] | None = None  # some values, and their JSON

    def __repr__(self) -> str:
        return self.id


class Record:
    """An immutable value."""

    __slots__ = ("values", "weight")
    table: ClassVar[Table]

    def __init__(self, values: Values) -> None:
        self.values = values
        self.weight = 0  # the steps that a pass over it takes, once they have been counted

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Record) and other.table is self.table and other.values == self.values
        )

    def __hash__(self) -> int:
        return hash(self.values)

    def __repr__(self) -> str:
        pairs = zip(self.table.fields, self.values, strict=True)
        return f"{self.table.name}({', '.join(f'{f.name}={v!r}' for f, v in pairs)})"


class Table:
    """An entity or a record type, ready to run. A `Sandbox` fills in what needs its code."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.name = shape.name
        self.fields: list[Field] = list(shape.fields.values())
        self.wires = [field.wire for field in self.fields]
        self.position = {name: index for index, name in enumerate(shape.fields)}
        self.unique = [index for index, field in enumerate(self.fields) if field.unique]
        base = Record if shape.pattern is None else Row
        self.cls: Any = type(shape.name, (base,), {"__slots__": (), "table": self})
        self.methods: dict[str, Callable[[Any], Any]] = {}
        self.codecs: list[Codec] = []
        self.links: list[int] = []  # the fields that can hold rows
        self.referrers: list[tuple[Table, int]] = []  # the fields that can hold these rows
        self.dependants: list[Table] = []  # those whose invariants read these rows from outside
        self.caches: Caches = {}

    def __repr__(self) -> str:
        return self.name


Find = Callable[[Table, str], Row]


@dataclass(frozen=True)
class Codec:
    """`store` checks a blueprint's value, and `load` reads JSON. Both raise ValueError."""

    store: Callable[[Any], Any]
    load: Callable[[Any, Find], Any]
    compound: bool = False


class Catalog(Protocol):
    """What rows, states and arguments need to know of the `Sandbox` that they belong to."""

    tables: dict[str, Table]
    entities: dict[str, Table]
    accounts: list[Table]
    people: Table | None

    @property
    def now(self) -> datetime: ...

    def codec(self, field: Field) -> Codec: ...

    def default(self, field: Field) -> Any: ...


def is_storable(text: str) -> bool:
    """Whether text survives UTF-8 and SQLite."""
    return "\0" not in text and (text.isascii() or not any("\ud800" <= c <= "\udfff" for c in text))


def parts(value: Any) -> Iterator[Any]:
    """`value` and everything inside it, short of a row's fields."""
    yield value
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from parts(item)
    elif isinstance(value, (dict, Record)):
        for item in value.values() if isinstance(value, dict) else value.values:
            yield from parts(item)


def rows_in(value: Any) -> list[Row]:
    if isinstance(value, Row):
        return [value]
    found: list[Row] = []
    if isinstance(value, (list, tuple, dict, Record)):
        held = value.values if isinstance(value, Record) else value
        for item in held.values() if isinstance(held, dict) else held:
            if isinstance(item, Row):
                found.append(item)
            elif isinstance(item, (list, tuple, dict, Record)):
                found += rows_in(item)
    return found


def thawed(value: Any) -> Any:
    """A copy of a value's lists and dicts, which code may then change freely."""
    if type(value) not in (list, dict, tuple):
        return value
    if type(value) is list:
        return [thawed(item) for item in value]
    if type(value) is dict:
        return {key: thawed(item) for key, item in value.items()}
    return tuple(map(thawed, value))
