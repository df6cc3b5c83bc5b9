"""Types, fields, and the shapes of entities and records."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Type:
    """A field type, or whatever is known of an expression's type.

    `kind` is a scalar's name, or `Literal` (with `values`), `entity` or `record` (with `name`),
    `list`, `dict` or `optional` (with `item`). Results and locals may also be `tuple`,
    `timedelta`, `time`, `None` or `Any`.
    """

    kind: str
    name: str = ""
    values: tuple[Any, ...] = ()
    items: tuple[Type, ...] = ()

    @cached_property
    def item(self) -> Type:
        return self.items[0] if len(set(self.items)) == 1 else ANY

    @cached_property
    def bare(self) -> Type:
        """This type without `| None`."""
        return self.item if self.kind == "optional" else self

    @cached_property
    def note(self) -> bool:
        """Whether it is a `Note`, or holds them."""
        return self.kind == "Note" or (bool(self.items) and self.items[0].note)

    def walk(self) -> Iterator[Type]:
        yield self
        for item in self.items:
            yield from item.walk()

    def __str__(self) -> str:
        if self.kind == "Literal":
            return f"Literal[{', '.join(map(repr, self.values))}]"
        if self.kind == "optional":
            return f"{self.item} | None"
        inner = ["str"] * (self.kind == "dict") + [str(item) for item in self.items]
        return f"{self.kind}[{', '.join(inner)}]" if self.items else self.name or self.kind


ANY, NONE = Type("Any"), Type("None")


@dataclass(frozen=True, eq=False)
class Field:
    """A stored field, or a tool's parameter. `wire` is the name that agents see."""

    name: str
    wire: str
    type: Type
    line: int
    default: ast.expr | None = None
    description: str = ""
    unique: bool = False
    ordered: bool = False
    match: str | None = None
    label: str = ""  # what people call it
    final: tuple[Any, ...] | None = None  # the values that end its row's life, if they are declared
    identity: str = ""  # the trait of a person that it holds


@dataclass(frozen=True)
class Back:
    """`name: list[entity] = back(via)`."""

    name: str
    entity: str
    via: str
    line: int


@dataclass(eq=False)
class Shape:
    """An entity, or a record if it has no id `pattern`."""

    name: str
    node: ast.ClassDef
    pattern: str | None = None
    owner: tuple[str, ...] = ()
    label: str = ""  # an entity's noun, or how a record is said, with its fields in braces
    fields: dict[str, Field] = field(default_factory=dict)
    backs: dict[str, Back] = field(default_factory=dict)
    methods: dict[str, ast.FunctionDef] = field(default_factory=dict)

    @property
    def type(self) -> Type:
        return Type("record" if self.pattern is None else "entity", self.name)

    @cached_property
    def table(self) -> str:
        """The name in snake case, which is also that of its SQL table."""
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.name).lower()

    @property
    def description(self) -> str:
        return ast.get_docstring(self.node) or ""


def held(type: Type, records: Mapping[str, Shape]) -> list[str]:
    """The entities that a value of this type refers to, through records too."""
    found = []
    for part in type.walk():
        if part.kind == "entity":
            found.append(part.name)
        elif part.kind == "record":
            for inner in records[part.name].fields.values():
                found += held(inner.type, records)
    return list(dict.fromkeys(found))


def wire_name(name: str, type: Type) -> str:
    type = type.bare
    if type.kind == "entity":
        return f"{name}_id"
    if type.kind == "list" and type.item.bare.kind == "entity":
        return (name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")) + "_ids"
    return name
