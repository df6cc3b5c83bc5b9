"""What code reads, writes and calls, through its helpers too."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from envgen.blueprint.model import Blueprint
from envgen.runtime.shapes import ANY
from envgen.runtime.syntax import bound, callee, charge, free, locals_of, walk
from envgen.runtime.vocabulary import MUTATORS

ROWS = "*"  # in place of a field: which rows there are
Cell = tuple[str, str]  # an entity and a field


@dataclass
class Effects:
    reads: set[Cell] = field(default_factory=set)
    writes: set[Cell] = field(default_factory=set)
    creates: set[str] = field(default_factory=set)
    rules: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # every top-level or imported name that is used

    def add(self, other: "Effects") -> None:
        for name, values in vars(other).items():
            getattr(self, name).update(values)


def checked_rule(blueprint: Blueprint, node: ast.AST) -> str | None:
    """`RULE` for the call `RULE.check(...)` or `RULE.consent(...)`."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="check" | "consent")):
            return name if name in blueprint.rules else None
    return None


class Analysis:
    """The effects of every function of a blueprint."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.locals = {node: locals_of(node) for node in blueprint.code()}
        self.direct = {
            name: self.own(node.body, node) for name, node in blueprint.functions.items()
        }
        self._totals: dict[str, Effects] = {}

    def own(self, nodes: Iterable[ast.AST], function: ast.FunctionDef) -> Effects:
        """What `nodes`, which stand in `function`, do by themselves."""
        blueprint, effects, nodes = self.blueprint, Effects(), list(nodes)
        effects.names = {name.id for node in nodes for name in free(node)} - self.locals[function]
        for node in walk(*nodes):
            if isinstance(node, ast.Attribute):
                stored = isinstance(node.ctx, ast.Store)
                (effects.writes if stored else effects.reads).update(self._cells(node))
            elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Attribute):
                effects.reads.update(self._cells(node.target))
            elif rule := checked_rule(blueprint, node):
                effects.rules.add(rule)
            elif isinstance(node, ast.Call):
                self._call(node, effects)
        return effects

    def _call(self, node: ast.Call, effects: Effects) -> None:
        entities, name = self.blueprint.entities, callee(node)
        if name in entities and name in effects.names:
            effects.creates.add(name)
            effects.writes.add((name, ROWS))
        elif name == "delete" and name in effects.names and node.args:
            known = self.blueprint.types.get(node.args[0], ANY).bare.name
            effects.writes.update((entity, ROWS) for entity in entities if known in (entity, ""))
        match node.func:
            case ast.Attribute(value=ast.Name(id=entity), attr="all" | "where") if (
                entity in entities
            ):
                effects.reads.add((entity, ROWS))
                effects.reads.update((entity, k.arg) for k in node.keywords if k.arg)

    def _cells(self, node: ast.Attribute) -> list[Cell]:
        base, cells = self.blueprint.types.get(node.value, ANY).bare, []
        for shape in self.blueprint.entities.values():
            if base in (shape.type, ANY):
                if node.attr in shape.fields:
                    cells.append((shape.name, node.attr))
                elif back := shape.backs.get(node.attr):
                    cells += [(back.entity, ROWS), (back.entity, back.via)]
        return cells

    def reached(self, names: Iterable[str], through_tools: bool = True) -> list[str]:
        """The functions among `names`, and those that they call."""
        found = dict.fromkeys(sorted(self.direct.keys() & set(names)))
        queue = list(found)
        for name in queue:
            charge(1 + len(self.direct[name].names) // 8)
            if through_tools or name not in self.blueprint.tools:
                fresh = sorted((self.direct[name].names & self.direct.keys()) - found.keys())
                found |= dict.fromkeys(fresh)
                queue += fresh
        return queue

    def of(self, nodes: Iterable[ast.AST], function: ast.FunctionDef) -> Effects:
        effects = self.own(nodes, function)
        for name in self.reached(effects.names):
            effects.add(self.direct[name])
        return effects

    def total(self, name: str) -> Effects:
        """All that a function does, by its own name or by the one that agents call it."""
        if name not in self._totals:
            function = self.blueprint.functions.get(name) or next(
                tool.node for tool in self.blueprint.tools.values() if tool.name == name
            )
            self._totals[name] = self.of(function.body, function)
        return self._totals[name]

    def feeding(
        self, function: ast.FunctionDef, requires: bool = False, only: ast.AST | None = None
    ) -> list[ast.expr]:
        """The expressions of `function` that reach a rule's check, or decide whether it runs.

        The checks' own conditions are left out. With `requires`, `require` counts as a check.
        With `only`, no other check does.
        """

        def checks(node: ast.AST) -> bool:
            name = callee(node)
            if name in self.direct:
                return bool(self.total(name).rules) or (
                    requires and "require" in self.total(name).names
                )
            return bool(checked_rule(self.blueprint, node)) or (requires and name == "require")

        calls = [n for n in walk(*function.body) if isinstance(n, ast.Call) and checks(n)]
        calls = [call for call in calls if only in (None, call)]
        checking = set(calls)
        if not calls:
            return []
        found: dict[ast.expr, None] = {}
        wanted: set[str] = set()
        for call in calls:
            given = [*call.args, *(option.value for option in call.keywords)]
            wanted |= {name.id for value in given for name in free(value)}
            if callee(call) in self.direct:
                found |= dict.fromkeys(given)

        def visit(body: list[ast.stmt]) -> bool:
            matters = False
            for node in body:
                values: list[ast.expr] = []
                if isinstance(node, ast.For | ast.If | ast.While):
                    inner = [visit(node.body), visit(node.orelse)]
                    if any(inner) or (isinstance(node, ast.For) and bound([node.target]) & wanted):
                        values = [node.iter if isinstance(node, ast.For) else node.test]
                elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
                    if node.value is not None and _assigned(node) & wanted:
                        values = [node.value]
                else:
                    matters |= not isinstance(node, ast.Pass)
                found.update(dict.fromkeys(values))
                wanted.update(name.id for value in values for name in free(value))
                matters |= bool(values) or any(part in checking for part in walk(node))
            return matters

        size = -1
        while size != len(found):
            size = len(found)
            visit(function.body[::-1])
        return [
            node for node in found if not isinstance(node, ast.Name | ast.Constant | ast.Starred)
        ]


def _assigned(node: ast.stmt) -> set[str]:
    """The locals that a simple statement sets or changes in place."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=changed, attr=method))):
            return {name.id for name in free(changed) if method in MUTATORS}
        case (
            ast.Assign(targets=[ast.Subscript(value=changed)])
            | ast.AugAssign(target=ast.Subscript(value=changed))
        ):
            return {name.id for name in free(changed)}
    return bound([node])
