"""Rewrites checked blueprint code so that it can touch nothing but what the guards allow.

Guards and fields get names that begin with `$`, which no source text can spell.
"""

import ast
import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from envgen.runtime.shapes import Shape
from envgen.runtime.syntax import body_of, callee, walk
from envgen.runtime.vocabulary import MEMBERS

_OPERATORS = {
    ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide",
    ast.FloorDiv: "floor_divide", ast.Mod: "modulo",
}  # fmt: skip


def variable(name: str, store: bool = False) -> ast.Name:
    return ast.Name(name, ast.Store() if store else ast.Load())


def guard(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(variable(f"${name}"), list(args), [])


def taking(names: Iterable[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def _cost(nodes: Sequence[ast.AST]) -> ast.expr:
    """The steps of one pass through `nodes`, which grow with their length."""
    return ast.Constant(1 + sum(1 for _ in walk(*nodes)) // 5)


def _pay(nodes: Sequence[ast.AST]) -> ast.expr:
    return guard("spend", _cost(nodes))


class Rewriter:
    """Builds new trees for the code of `tree`, which stays as it is.

    `rules` says of each rule's name whether it is enforced.
    """

    def __init__(
        self, tree: ast.Module, shapes: Iterable[Shape], rules: Mapping[str, bool]
    ) -> None:
        self.rules = rules
        self.watched: set[ast.AST] = set()  # the expressions whose reads are noted
        names = {"id"}.union(*([*s.fields, *s.backs] for s in shapes))
        self.fields = names - MEMBERS  # attributes that can only be ours, and need no guard
        self.lazy = {"any", "all"}  # only these may be handed a generator, if they are not hidden
        for node in ast.walk(tree):
            if isinstance(node, ast.arg):
                self.lazy.discard(node.arg)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.lazy.discard(node.id)

    def function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        return self.define(node, self.signature(node), self.block(body_of(node)))

    def define(
        self, like: ast.FunctionDef, signature: ast.arguments, body: list[ast.stmt]
    ) -> ast.FunctionDef:
        node = copy.copy(like)
        node.args, node.returns, node.decorator_list = signature, None, []
        node.body = [ast.Expr(_pay(like.body)), *body]
        return node

    def signature(self, node: ast.FunctionDef | ast.Lambda) -> ast.arguments:
        spec = copy.copy(node.args)
        spec.args = [ast.arg(arg.arg) for arg in spec.args]
        spec.kwonlyargs = [ast.arg(arg.arg) for arg in spec.kwonlyargs]
        spec.defaults = [guard("frozen", self.expr(value)) for value in spec.defaults]
        spec.kw_defaults = [v and guard("frozen", self.expr(v)) for v in spec.kw_defaults]
        return spec

    def block(self, body: Iterable[ast.stmt]) -> list[ast.stmt]:
        return [ast.copy_location(new, old) for old in body for new in self.statement(old)]

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.AnnAssign(target=target, value=value):
                return [ast.Assign([self.expr(target)], self.expr(value)) if value else ast.Pass()]
            case ast.AugAssign():
                return self.augmented(node)
            case ast.For() | ast.While():
                loop = self.rebuilt(node)
                loop.body.insert(0, ast.copy_location(ast.Expr(_pay([node])), node))
                return [loop]
        return [self.rebuilt(node)]

    def augmented(self, node: ast.AugAssign) -> list[ast.stmt]:
        target, operator = node.target, _OPERATORS[type(node.op)]
        setup: list[ast.stmt] = []
        if isinstance(target, ast.Name):
            operator = "add_to" if operator == "add" else operator
        else:  # the row or the list is evaluated once
            target = copy.copy(target)
            setup.append(ast.Assign([variable("$base", True)], self.expr(target.value)))
            target.value = variable("$base")
            if isinstance(target, ast.Subscript):
                setup.append(ast.Assign([variable("$key", True)], self.expr(target.slice)))
                target.slice = variable("$key")
        old = copy.copy(target)
        old.ctx = ast.Load()
        new = guard(operator, self.expr(old), self.expr(node.value))
        return [*setup, ast.Assign([self.expr(target)], new)]

    def rebuilt(self, node: Any) -> Any:
        """A copy of `node` with its children rewritten."""
        new = copy.copy(node)
        for name, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                setattr(new, name, self.block(value))
            elif isinstance(value, list):
                setattr(new, name, [self.child(item) for item in value])
            else:
                setattr(new, name, self.child(value))
        if isinstance(node, ast.For | ast.comprehension) and _unpacks_rest(node.target):
            new.iter = guard("weigh", new.iter)
        elif isinstance(node, ast.Assign) and any(map(_unpacks_rest, node.targets)):
            new.value = guard("weigh", new.value)
        return new

    def child(self, node: Any) -> Any:
        if isinstance(node, ast.expr):
            return self.expr(node)
        return self.rebuilt(node) if isinstance(node, ast.keyword | ast.comprehension) else node

    def expr(self, node: ast.expr) -> ast.expr:
        new = self.rewrite(node)
        if node in self.watched and not isinstance(node, ast.GeneratorExp):
            new = guard("unwatch", guard("watch"), new)
        return ast.copy_location(new, node)

    def rewrite(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Attribute(value=value, attr=name, ctx=ast.Store()):
                return ast.Attribute(guard("assignable", self.expr(value)), f"${name}", ast.Store())
            case ast.Attribute(value=value, attr=name):
                if name in self.fields:
                    return ast.Attribute(self.expr(value), f"${name}", ast.Load())
                return guard("attribute", self.expr(value), ast.Constant(name))
            case ast.Slice(lower=lower, upper=upper, step=step):
                return ast.Slice(*(part and self.weighed(part) for part in (lower, upper, step)))
            case ast.Subscript(value=value, slice=ast.Slice()):
                return guard("sized", self.rebuilt(node))
            case ast.Subscript(value=value, slice=key, ctx=context):
                base = self.expr(value)
                if isinstance(context, ast.Store):
                    base = guard("mutable", base)
                return ast.Subscript(base, self.weighed(key), context)
            case ast.BinOp(left=left, op=op, right=right):
                return guard(_OPERATORS[type(op)], self.expr(left), self.expr(right))
            case ast.Compare():
                return self.compare(node)
            case ast.Starred(value=value, ctx=ast.Load()):
                return ast.Starred(guard("listed", self.expr(value)), ast.Load())
            case ast.Dict(keys=keys, values=values):
                return ast.Dict(
                    [key and self.weighed(key) for key in keys], [self.expr(v) for v in values]
                )
            case ast.JoinedStr(values=pieces):
                return guard("joined", *map(self.expr, pieces))
            case ast.FormattedValue(value=value, conversion=conversion, format_spec=spec):
                return guard(
                    "formatted",
                    self.expr(value),
                    ast.Constant(conversion),
                    self.expr(spec or ast.Constant("")),
                )
            case ast.Lambda(body=body):
                return ast.Lambda(self.signature(node), self.paid(body, self.expr(body)))
            case ast.ListComp() | ast.GeneratorExp():
                return ast.ListComp(self.expr(node.elt), self.loops(node, node.generators))
            case ast.DictComp(key=key, value=value, generators=loops):
                return ast.DictComp(self.weighed(key), self.expr(value), self.loops(node, loops))
            case ast.Call():
                return self.call(node)
        new: ast.expr = self.rebuilt(node)
        return new

    def paid(self, old: ast.expr, new: ast.expr) -> ast.expr:
        return ast.copy_location(ast.BoolOp(ast.Or(), [_pay([old]), new]), old)

    def weighed(self, node: ast.expr) -> ast.expr:
        return self.expr(node) if self.light(node) else guard("weigh", self.expr(node))

    def light(self, node: ast.expr) -> bool:
        """Whether the value is surely small. Inferred types do not count: annotations can lie."""
        return isinstance(node, ast.Constant) and len(str(node.value)) <= 64

    def compare(self, node: ast.Compare) -> ast.expr:
        sides = [node.left, *node.comparators]
        searches = any(isinstance(op, ast.In | ast.NotIn) for op in node.ops)
        if len(sides) == 2 and searches:
            new = [self.weighed(sides[0]), guard("container", self.expr(sides[1]))]
        elif len(sides) == 2 and any(map(self.light, sides)):
            new = [self.expr(side) for side in sides]
        elif len(sides) == 2:  # a comparison goes no further than its smaller side
            new = [self.weighed(sides[0]), self.expr(sides[1])]
        else:
            new = [self.weighed(side) for side in sides]
        return ast.Compare(new[0], node.ops, new[1:])

    def loops(self, whole: ast.expr, loops: list[ast.comprehension]) -> list[ast.comprehension]:
        rewritten = [self.rebuilt(loop) for loop in loops]
        plain = not any(isinstance(node, ast.Call | ast.GeneratorExp) for node in walk(whole))
        if plain and len(loops) == 1:
            # No call can lengthen the list and no `any` leave it early, so it is paid for at once.
            rewritten[0].iter = guard("prepaid", rewritten[0].iter, _cost([whole]))
            return rewritten
        for loop in rewritten:
            loop.ifs.insert(0, ast.UnaryOp(ast.Not(), _pay([whole])))
        return rewritten

    def call(self, node: ast.Call) -> ast.expr:
        match node:
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=rule), attr="check" | "consent" as how),
                args=[test, *_],
            ) if rule in self.rules:
                check = guard(how, ast.Constant(rule.lower()), self.expr(test))
                applies = guard("applies", ast.Constant(self.rules[rule]))
                return ast.IfExp(applies, check, ast.Constant(None))
            case ast.Call(func=ast.Attribute(value=value, attr=name), args=[], keywords=[]) if (
                name not in self.fields and node.func not in self.watched
            ):
                return guard("ask", self.expr(value), ast.Constant(name))
        match node.args:
            case [ast.GeneratorExp() as lazy] if callee(node) in self.lazy:
                generator = ast.GeneratorExp(self.expr(lazy.elt), self.loops(lazy, lazy.generators))
                return ast.Call(self.expr(node.func), [generator], [])
        new: ast.Call = self.rebuilt(node)
        return new


def _unpacks_rest(target: ast.expr) -> bool:
    return any(isinstance(node, ast.Starred) for node in walk(target))
