"""A blueprint, compiled and ready to run."""

from __future__ import annotations

import ast
from collections.abc import Callable
from copy import copy
from datetime import datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

from envgen.blueprint.annotations import loose_type
from envgen.blueprint.effects import ROWS
from envgen.blueprint.model import Blueprint, Duty, Request, Tool, defined_name
from envgen.blueprint.names import varies
from envgen.blueprint.problems import BlueprintError
from envgen.engine import conditions, draws, forks
from envgen.engine.compiler import Compiler
from envgen.engine.phrases import Brace, Phrase
from envgen.runtime.caching import Caches
from envgen.runtime.run import Run, current
from envgen.runtime.sandbox import Sandbox, compiled
from envgen.runtime.shapes import Field
from envgen.runtime.state import BaseState, BaseWorld
from envgen.runtime.stops import Crash, Skipped, Stop
from envgen.runtime.values import FrozenList, Row, Table

_DRAWS = (draws.assume, draws.chance, draws.choose, draws.shuffled, draws.some)
_FORKS = (forks.best, forks.faulty, forks.in_any_order)


class Script(NamedTuple):
    """A request's three parts."""

    request: Request
    draw: Callable[[Row], dict[str, Any]]
    wordings: tuple[Phrase, ...]
    handle: Callable[..., Any]
    preference: Phrase | None = None


class Program(Sandbox):
    """Raises `BlueprintError` if a constant, a default or a rule's text cannot be evaluated."""

    def __init__(self, blueprint: Blueprint) -> None:
        if not blueprint.runnable:
            raise BlueprintError(blueprint.problems)
        super().__init__(blueprint.shapes)
        self.identify(blueprint.service.user, blueprint.service.people)
        self.blueprint = blueprint
        self.service = blueprint.service
        self.language = blueprint.service.language
        self.tools = {tool.name: tool for tool in blueprint.tools.values()}
        self.lent = {name for name, tool in self.tools.items() if tool.user}  # the user's own
        self.waits = {name for name, tool in self.tools.items() if tool.news}  # the happenings
        self.functions: dict[str, Callable[..., Any]] = {}
        self.scripts: dict[str, Script] = {}
        self.enforced = {rule.id for rule in blueprint.rules.values() if rule.enforced}
        self.consents = {rule.id for rule in blueprint.rules.values() if rule.figure}
        self.duties: dict[str, list[Duty]] = {}  # by the tool that they follow
        for duty in blueprint.duties.values():
            for name in duty.after:
                self.duties.setdefault(blueprint.tools[name].name, []).append(duty)
        self.readers: dict[str, Callable[[Any, BaseState], dict[str, Any]]] = {}
        self._compiler = Compiler(blueprint)
        self.analysis = self._compiler.analysis
        self.writers = {n for n, t in self.tools.items() if t.ends or self.analysis.total(n).writes}
        self.writers |= self.waits
        self.caches: Caches = {}
        self._defaults: dict[Field, Any] = {}
        self._names |= {function.__name__: function for function in (*_DRAWS, *_FORKS)}
        self._names |= {"fake": draws.Fake(self.language), "attempt": _attempt, "prefer": _prefer}
        self._names["varies"] = varies
        self._names["$phrase"] = partial(tuple.__new__, Phrase)
        self._names |= {"$tested": conditions.tested, "$equal": conditions.equal}
        self._names["$brace"] = partial(tuple.__new__, Brace)
        for name, alias in blueprint.aliases.items():
            self._names[name] = FrozenList(loose_type(blueprint, alias).values)
        try:
            Run(BaseState(BaseWorld(self, 0))).do(self._load)
        except Stop as stop:
            problem = blueprint.problem(stop.line or 1, f"This cannot be evaluated: {stop}.")
            raise BlueprintError([*blueprint.problems, problem]) from None

    @cached_property
    def now(self) -> datetime:  # type: ignore[override]
        value = self._evaluate(self.service.now)
        if type(value) is not datetime:
            raise _crash(self.service.now, "now= takes a datetime(...)")
        return value

    def constant(self, name: str) -> Any:
        return self._names[name]

    def default(self, field: Field) -> Any:
        if field not in self._defaults and field.default is not None:
            try:
                self._defaults[field] = self.codec(field).store(self._evaluate(field.default))
            except ValueError as error:
                raise _crash(field.default, f"{field.name} {error}") from None
        return self._defaults[field]

    def recompiled(self, compiler: Compiler) -> Program:
        """A program with the same tables, whose constants and functions another compiler makes."""
        other = copy(self)
        other._compiler, other._names = compiler, dict(self._names)
        other.functions, other.scripts, other.caches = {}, {}, {}
        for name, constant in self.blueprint.constants.items():
            if constant.value:
                other._names[name] = other._evaluate(constant.value)
        for function in self.blueprint.functions.values():
            if function is not self.blueprint.world:
                other._load_function(function)
        return other

    def _load(self) -> None:
        blueprint = self.blueprint
        for node in blueprint.tree.body:
            name = defined_name(node) or ""
            if name in blueprint.shapes and blueprint.shapes[name].node is node:
                self._load_methods(self.tables[name])
            elif blueprint.constants.get(name) is node and (
                value := blueprint.constants[name].value
            ):
                self._names[name] = self._evaluate(value)
            elif isinstance(node, ast.FunctionDef) and blueprint.functions.get(name) is node:
                self._load_function(node)
        for rule in blueprint.rules.values():
            text = self._evaluate(rule.text)
            if type(text) is not str or not text.strip():
                raise _crash(rule.text, "a rule takes its text")
            self.rules[rule.id] = " ".join(text.split())
        fields = [f for table in self.tables.values() for f in table.fields]
        for field in fields + [f for tool in self.tools.values() for f in tool.parameters.values()]:
            if field.default is not None and field.type.kind != "Any":
                self.default(field)
        self.now  # noqa: B018 (evaluated while there is a budget to pay from)

    def _load_methods(self, table: Table) -> None:
        for name, node in table.shape.methods.items():
            refused = node in self.blueprint.refused
            table.methods[name] = (
                _skipped if refused else self._define(self._compiler.function(node, method=True))
            )
            if name == "valid":
                reads = self.analysis.of(node.body, node).reads
                linked = {table.fields[position].name for position in table.links}
                others = any(e != table.name or f == ROWS or f in linked for e, f in reads)
                for entity in sorted(
                    {entity for entity, _ in reads if others and table.name in self.entities}
                ):
                    self.entities[entity].dependants.append(table)

    def _load_function(self, node: ast.FunctionDef) -> None:
        name, refused = node.name, node in self.blueprint.refused
        if request := self.blueprint.requests.get(name):
            if not refused:
                draw, wordings, handle = self._compiler.request(request)
                said, count = self._run(wordings), len(request.wordings)
                self.scripts[name] = Script(
                    request, self._define(draw), said[:count], self._define(handle), *said[count:]
                )
            return
        function = _skipped if refused else self._define(self._compiler.function(node))
        tool = self.blueprint.tools.get(name)
        self.functions[name] = function
        self._names[name] = _Entry(tool, function) if tool else function

    def _run(self, node: ast.expr) -> Any:
        return eval(compiled(ast.fix_missing_locations(ast.Expression(node)), "eval"), self._names)

    def _evaluate(self, node: ast.expr) -> Any:
        freeze = ast.Call(ast.Name("$frozen", ast.Load()), [self._compiler.expr(node)], [])
        return self._run(ast.copy_location(freeze, node))


def _crash(node: ast.expr, message: str) -> Crash:
    crash = Crash(message)
    crash.line = node.lineno
    return crash


class _Entry:
    """A tool's name. In a handling, a call of it is the agent's; elsewhere it is a plain call."""

    def __init__(self, tool: Tool, function: Callable[..., Any]) -> None:
        self.tool = tool
        self.function = function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        handler = current().handler
        return (
            handler(self.tool, args, kwargs, False) if handler else self.function(*args, **kwargs)
        )


def _attempt(entry: Any, /, *args: Any, **kwargs: Any) -> Any:
    handler = current().handler
    if handler is None or not isinstance(entry, _Entry):
        raise Crash("attempt takes a tool, and belongs after say")
    return handler(entry.tool, args, kwargs, True)


def _prefer(wording: str, **limit: Any) -> None:
    (current().limit,) = limit.items()


def _skipped(*args: Any, **kwargs: Any) -> Any:
    raise Skipped("it calls code that is outside the subset")
