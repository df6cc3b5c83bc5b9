"""What a blueprint declares, as plain records."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from envgen.blueprint.problems import Problem
from envgen.blueprint.syntax import charge

SCALARS = ("str", "int", "bool", "Decimal", "Money", "date", "datetime", "Note")


@dataclass(frozen=True)
class Type:
    """A field type, or whatever is known of an expression's type.

    `kind` is one of `SCALARS`, or `Literal` (with `values`), `entity` or `record` (with `name`),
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


def list_of(item: Type) -> Type:
    return Type("list", items=(item,))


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


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    node: ast.FunctionDef
    description: str
    parameters: dict[str, Field]
    returns: Type
    ends: bool


@dataclass(frozen=True, eq=False)
class Rule:
    """`text` is an expression over constants; the engine evaluates it."""

    name: str
    text: ast.expr
    enforced: bool

    @property
    def id(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Request:
    """`answer` is None unless the request is a question."""

    name: str
    node: ast.FunctionDef
    description: str
    answer: Field | None
    alone: bool
    draws: list[ast.stmt]
    wordings: list[ast.expr]
    handling: list[ast.stmt]

    @property
    def user(self) -> str:
        return self.node.args.args[0].arg


@dataclass(frozen=True, eq=False)
class Service:
    name: str
    now: ast.expr
    user: str
    currency: str
    signed_in: bool
    people: str = ""


@dataclass(eq=False)
class Blueprint:
    """A parsed blueprint. With errors in `problems` it holds the parts that were understood."""

    source: str
    filename: str
    tree: ast.Module
    description: str = ""
    service: Service = field(
        default_factory=lambda: Service("", ast.Constant(None), "", "$", False)
    )
    imported: set[str] = field(default_factory=set)
    entities: dict[str, Shape] = field(default_factory=dict)
    records: dict[str, Shape] = field(default_factory=dict)
    aliases: dict[str, ast.expr] = field(default_factory=dict)
    constants: dict[str, ast.Assign | ast.AnnAssign] = field(default_factory=dict)
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    requests: dict[str, Request] = field(default_factory=dict)
    world: ast.FunctionDef | None = None
    types: dict[ast.AST, Type] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    # Code outside the subset, which is never compiled: whole functions, or top-level statements.
    refused: set[ast.AST] = field(default_factory=set)
    runnable: bool = True

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        return self.entities | self.records

    @property
    def accounts(self) -> list[str]:
        """The entities whose rows are users: one for each service that was fused."""
        people = self.entities.get(self.service.people)
        return [f.type.name for f in people.fields.values()] if people else [self.service.user]

    def service_of(self, name: str) -> str:
        """In a fused blueprint, the service or the bridge that a tool or a request came from."""
        return name.partition("__")[0] if self.service.people else ""

    def code(self) -> Iterator[ast.FunctionDef]:
        """Every function and method."""
        yield from self.functions.values()
        for shape in self.shapes.values():
            yield from shape.methods.values()

    def held(self, type: Type) -> list[str]:
        """The entities that a value of this type refers to, through records too."""
        found = []
        for part in type.walk():
            if part.kind == "entity":
                found.append(part.name)
            elif part.kind == "record":
                for inner in self.records[part.name].fields.values():
                    found += self.held(inner.type)
        return list(dict.fromkeys(found))

    def definition_at(self, line: int) -> str:
        """The name of the top-level definition that holds a line."""
        for node in self.tree.body:
            first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))])
            if first <= line <= (node.end_lineno or node.lineno):
                return defined_name(node) or ""
        return ""

    def problem(self, where: ast.AST | int, message: str, severity: str = "error") -> Problem:
        line = where if isinstance(where, int) else getattr(where, "lineno", 1)
        return Problem(self.filename, line, severity, message, self.definition_at(line))

    def error(self, where: ast.AST | int, message: str) -> None:
        problem = self.problem(where, message)
        charge(len(self.problems) + len(self.tree.body) // 4)
        if problem not in self.problems:
            self.problems.append(problem)


def defined_name(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None
