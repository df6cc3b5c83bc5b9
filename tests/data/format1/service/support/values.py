"""Rows, records and the frozen collections that they hold."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from support.kinds import Shape


class FrozenList(list[Any]):
    """A list that the guards let no tool change."""


class FrozenDict(dict[Any, Any]):
    """A dict that the guards let no tool change."""


class Row:
    """Marks the instances of every entity."""

    __slots__ = ()


class Record:
    """An immutable value. `__renamed__` gives the tools' name for a field, where it differs."""

    __shape__: ClassVar[Shape]
    __renamed__: ClassVar[dict[str, str]] = {}
    values: tuple[Any, ...] = ()

    def __init__(self, /, **fields: Any) -> None:
        vars(self).update({name: freeze(value) for name, value in fields.items()})
        self.values = tuple(getattr(self, name) for name in inspect.get_annotations(type(self)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Record) and type(other) is type(self) and other.values == self.values
        )

    def __hash__(self) -> int:
        return hash(self.values)

    def __repr__(self) -> str:
        pairs = zip(self.__shape__.fields, self.values, strict=True)
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in pairs)})"


def freeze(value: Any) -> Any:
    if type(value) is list:
        return FrozenList(map(freeze, value))
    if type(value) is dict:
        return FrozenDict({key: freeze(item) for key, item in value.items()})
    return tuple(map(freeze, value)) if type(value) is tuple else value


def parts(value: Any) -> Iterator[Any]:
    """`value` and everything inside it, short of a row's fields."""
    yield value
    if isinstance(value, list | tuple):
        for item in value:
            yield from parts(item)
    elif isinstance(value, dict | Record):
        for item in value.values() if isinstance(value, dict) else value.values:
            yield from parts(item)


def rows_in(value: Any) -> list[Any]:
    return [part for part in parts(value) if isinstance(part, Row)]
