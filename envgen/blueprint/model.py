"""What a blueprint declares, as plain records."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from envgen.blueprint.problems import Problem
from envgen.languages.language import ENGLISH, Language
from envgen.runtime.shapes import Field, Shape, Type, held
from envgen.runtime.syntax import charge

IDENTITIES = (
    "name", "first", "last", "email", "phone", "born", "address", "street", "city", "postcode",
)  # fmt: skip
SCALARS = ("str", "int", "bool", "Decimal", "Money", "date", "datetime", "Note")


def list_of(item: Type) -> Type:
    return Type("list", items=(item,))


@dataclass(frozen=True, eq=False)
class Tool:
    """`name` is what agents call it, which need not be the name of its function."""

    name: str
    node: ast.FunctionDef
    description: str
    parameters: dict[str, Field]
    returns: Type
    ends: bool
    user: tuple[str, ...] = ()  # if it is the user's own, the phrases that name it
    pages: str = ""  # the parameter that turns its pages, if that is declared
    news: str = ""  # if it is a happening, what the user says once it has happened
    hours: int = 0  # how far a happening moves the clock


@dataclass(frozen=True, eq=False)
class Rule:
    """`text` is an expression over constants; the engine evaluates it."""

    name: str
    text: ast.expr
    enforced: bool = False
    figure: str = ""  # what the user must be told and agree to, such as "the fee"
    verifies: str = ""  # the field of the user by which callers prove who they are

    @property
    def id(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Duty:
    """Handling code that follows each call of some tools, which go by their functions' names."""

    node: ast.FunctionDef
    rule: str  # its id
    after: tuple[str, ...]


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
    setup: str = ""  # the function that plants its rows

    @property
    def user(self) -> str:
        return self.node.args.args[0].arg

    @property
    def preference(self) -> ast.expr | None:
        """The words of a `prefer(...)` that opens the handling."""
        match self.handling[:1]:
            case [
                ast.Expr(
                    ast.Call(
                        func=ast.Name(id="prefer"), args=[ast.JoinedStr() | ast.Constant() as words]
                    )
                )
            ]:
                return words
        return None


class Edition(NamedTuple):
    """Which edition a blueprint is: how its policy is laid out, and its results and errors."""

    number: int = 0
    rules: str = "bullets"
    order: tuple[str, ...] = ("description", "time", "rules")
    results: str = "plain"
    errors: str = "plain"


@dataclass(frozen=True, eq=False)
class Service:
    name: str
    now: ast.expr
    user: str
    currency: str
    signed_in: bool
    people: str = ""
    language: Language = ENGLISH
    edition: Edition = field(default_factory=Edition)

    @property
    def pack_name(self) -> str:
        return edition_name(self.name, self.edition.number)


def edition_name(name: str, number: int) -> str:
    return f"{name}-e{number}" if number else name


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
    varying: dict[str, list[int | Decimal]] = field(default_factory=dict)  # constants, by name
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)  # by the names of their functions
    rules: dict[str, Rule] = field(default_factory=dict)
    requests: dict[str, Request] = field(default_factory=dict)
    duties: dict[str, Duty] = field(default_factory=dict)
    world: ast.FunctionDef | None = None
    types: dict[ast.AST, Type] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    # Code outside the subset, which is never compiled: whole functions, or top-level statements.
    refused: set[ast.AST] = field(default_factory=set)
    runnable: bool = True

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        return self.entities | self.records

    @cached_property
    def verifier(self) -> Rule | None:
        return next((rule for rule in self.rules.values() if rule.verifies), None)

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
        return held(type, self.records)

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
