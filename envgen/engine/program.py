"""A blueprint, compiled and ready to run."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable
from datetime import datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

from envgen.blueprint.annotations import loose_type
from envgen.blueprint.effects import ROWS
from envgen.blueprint.model import Blueprint, Field, Request, Tool, defined_name
from envgen.blueprint.problems import BlueprintError
from envgen.engine import draws, guards, rows
from envgen.engine.built_ins import BUILT_INS
from envgen.engine.compiler import Compiler
from envgen.engine.members import ask, attribute
from envgen.engine.phrases import Brace, Phrase
from envgen.engine.run import FILENAME, Check, Crash, Refused, Run, Skipped, Stop, current, spend
from envgen.engine.state import State, World
from envgen.engine.values import FrozenList, Row, Table
from envgen.engine.wire import Codec, codec

_GUARDS = (
    guards.add, guards.add_to, guards.assignable, guards.container, guards.divide,
    guards.floor_divide, guards.formatted, guards.frozen, guards.joined, guards.listed,
    guards.modulo, guards.multiply, guards.mutable, guards.prepaid, guards.sized, guards.subtract,
    guards.weigh, ask, attribute, spend,
)  # fmt: skip
_check = partial(tuple.__new__, Check)  # a named tuple's own constructor is slow
_LANGUAGE = (draws.assume, draws.chance, draws.choose, draws.shuffled, draws.some, rows.delete)


class Script(NamedTuple):
    """A request's three parts."""

    request: Request
    draw: Callable[[Row], dict[str, Any]]
    wordings: tuple[Phrase, ...]
    handle: Callable[..., Any]


class Program:
    """Raises `BlueprintError` if a constant, a default or a rule's text cannot be evaluated."""

    def __init__(self, blueprint: Blueprint) -> None:
        if not blueprint.runnable:
            raise BlueprintError(blueprint.problems)
        self.blueprint = blueprint
        self.service = blueprint.service
        self.tools = blueprint.tools
        self.tables = {name: Table(shape) for name, shape in blueprint.shapes.items()}
        self.entities = {name: self.tables[name] for name in blueprint.entities}
        self.user = self.entities[blueprint.service.user]
        self.accounts = [self.entities[name] for name in blueprint.accounts]
        self.people = self.entities.get(blueprint.service.people)
        self.functions: dict[str, Callable[..., Any]] = {}
        self.scripts: dict[str, Script] = {}
        self.rules: dict[str, str] = {}  # the text of each rule, by its id
        self.enforced = {rule.id for rule in blueprint.rules.values() if rule.enforced}
        self.readers: dict[str, Callable[[Any, State], dict[str, Any]]] = {}
        self._compiler = Compiler(blueprint)
        self.analysis = self._compiler.analysis
        self.writers = {n for n, t in self.tools.items() if t.ends or self.analysis.total(n).writes}
        self._defaults: dict[Field, Any] = {}
        self._codecs: dict[Field, Codec] = {}
        self._names = self._namespace()
        try:
            Run(State(World(self, 0))).do(self._load)
        except Stop as stop:
            problem = blueprint.problem(stop.line or 1, f"This cannot be evaluated: {stop}.")
            raise BlueprintError([*blueprint.problems, problem]) from None

    @cached_property
    def now(self) -> datetime:
        value = self._evaluate(self.service.now)
        if type(value) is not datetime:
            raise _crash(self.service.now, "now= takes a datetime(...)")
        return value

    def constant(self, name: str) -> Any:
        return self._names[name]

    def codec(self, field: Field) -> Codec:
        if field not in self._codecs:
            self._codecs[field] = codec(field.type, self)
        return self._codecs[field]

    def default(self, field: Field) -> Any:
        if field not in self._defaults and field.default is not None:
            try:
                self._defaults[field] = self.codec(field).store(self._evaluate(field.default))
            except ValueError as error:
                raise _crash(field.default, f"{field.name} {error}") from None
        return self._defaults[field]

    def _namespace(self) -> dict[str, Any]:
        names: dict[str, Any] = {"__builtins__": {}, **BUILT_INS, "fake": draws.Fake()}
        names |= {f"${guard.__name__}": guard for guard in _GUARDS}
        names |= {function.__name__: function for function in _LANGUAGE}
        names |= {
            "$phrase": partial(tuple.__new__, Phrase),
            "$brace": partial(tuple.__new__, Brace),
        }
        names |= {"$watch": _watch, "$unwatch": _unwatch}
        names |= {"$applies": _applies, "$check": self._check}
        names |= {"now": lambda: self.now, "caller": _caller, "require": _require}
        names |= {"attempt": _attempt, "account_in": _account_in}
        for name, alias in self.blueprint.aliases.items():
            names[name] = FrozenList(loose_type(self.blueprint, alias).values)
        for table in self.tables.values():
            table.codecs = [self.codec(field) for field in table.fields]
            names[table.name] = rows.equip(table, self.tables, self.default)
        for table in self.entities.values():
            for position, field in enumerate(table.fields):
                for name in (held := self.blueprint.held(field.type)):
                    self.entities[name].referrers.append((table, position))
                table.links += [position] * bool(held)
        return names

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
                self.scripts[name] = Script(
                    request, self._define(draw), self._run(wordings), self._define(handle)
                )
            return
        function = _skipped if refused else self._define(self._compiler.function(node))
        self.functions[name] = function
        self._names[name] = _Entry(self.tools[name], function) if name in self.tools else function

    def _define(self, node: ast.FunctionDef) -> Callable[..., Any]:
        module = ast.fix_missing_locations(ast.Module([node], []))
        scope: dict[str, Callable[..., Any]] = {}
        exec(_compile(module, "exec"), self._names, scope)
        return scope[node.name]

    def _run(self, node: ast.expr) -> Any:
        return eval(_compile(ast.fix_missing_locations(ast.Expression(node)), "eval"), self._names)

    def _evaluate(self, node: ast.expr) -> Any:
        freeze = ast.Call(ast.Name("$frozen", ast.Load()), [self._compiler.expr(node)], [])
        return self._run(ast.copy_location(freeze, node))

    def _check(self, rule: str, condition: Any) -> None:
        run = current()
        run.watch -= 1
        run.checks.append(_check((rule, bool(condition), run.marks.pop(), len(run.reads))))
        if not condition:
            if rule not in run.broken:
                run.broken.append(rule)
            if rule in self.enforced and not run.probing:
                raise Refused(self.rules[rule])


def _compile(tree: Any, mode: str) -> Any:
    for node in ast.walk(tree):  # rewritten nodes mix the spans of several sources
        if hasattr(node, "lineno"):
            node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0  # type: ignore[attr-defined]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        return compile(tree, FILENAME, mode, dont_inherit=True)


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


def _skipped(*args: Any, **kwargs: Any) -> Any:
    raise Skipped("it calls code that is outside the subset")


def _watch() -> None:
    current().watch += 1


def _unwatch(_: None, value: Any) -> Any:
    current().watch -= 1
    return value


def _applies(enforced: bool) -> bool:
    run = current()
    if run.user is None and not enforced:
        return False
    run.watch += 1
    run.marks.append(len(run.reads))
    return True


def _caller() -> Row:
    user = current().user
    if user is None:
        raise Refused("No user is signed in.")
    return user


def _account_in(user: Any, entity: rows.Maker) -> Row:
    state = current().state
    if not isinstance(user, Row) or user.table not in state.world.program.accounts:
        raise Crash("account_in takes a user")
    found: Row | None = next(
        (row for row in state.accounts(user) if row.table is entity.table), None
    )
    if found is None:
        raise Refused(f"{user.table.name} {user.id} has no linked {entity.table.name}.")
    return found


def _require(condition: Any, message: Any) -> None:
    if not condition:
        run = current()
        if not (run.probing and run.broken):
            raise Refused(guards.formatted(message))
