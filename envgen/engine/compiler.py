"""Rewrites checked blueprint code so that it can touch nothing but what the guards allow.

Guards and fields get names that begin with `$`, which no source text can spell.
"""

import ast
import copy
from collections.abc import Iterable, Sequence
from typing import Any

from envgen.blueprint.annotations import loose_type
from envgen.blueprint.effects import Analysis, checked_rule
from envgen.blueprint.model import ANY, Blueprint, Request
from envgen.blueprint.placement import stated
from envgen.blueprint.syntax import (
    body_of,
    bound,
    callee,
    children,
    free,
    keyword,
    parameters,
    walk,
)
from envgen.blueprint.vocabulary import MEMBERS

_OPERATORS = {
    ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide",
    ast.FloorDiv: "floor_divide", ast.Mod: "modulo",
}  # fmt: skip


def _name(name: str, store: bool = False) -> ast.Name:
    return ast.Name(name, ast.Store() if store else ast.Load())


def _guard(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(_name(f"${name}"), list(args), [])


def _arguments(names: Iterable[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def _tuple(items: Iterable[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def _phrase(pieces: ast.expr, options: Sequence[ast.expr] = ()) -> ast.expr:
    return _guard("phrase", _tuple([pieces, *(options or [ast.Constant(None) for _ in range(3)])]))


def _cost(nodes: Sequence[ast.AST]) -> ast.expr:
    """The steps of one pass through `nodes`, which grow with their length."""
    return ast.Constant(1 + sum(1 for _ in walk(*nodes)) // 5)


def _pay(nodes: Sequence[ast.AST]) -> ast.expr:
    return _guard("spend", _cost(nodes))


class Compiler:
    """Builds new trees, and leaves the blueprint's own as they are."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.analysis = Analysis(blueprint)
        self.watched: set[ast.AST] = set()
        names = {"id"}.union(*([*s.fields, *s.backs] for s in blueprint.shapes.values()))
        self.fields = names - MEMBERS  # attributes that can only be ours, and need no guard
        assigned = {
            n.id
            for n in ast.walk(blueprint.tree)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        self.lazy = (
            {"any", "all"}
            - assigned
            - {n.arg for n in ast.walk(blueprint.tree) if isinstance(n, ast.arg)}
        )

    def function(self, node: ast.FunctionDef, method: bool = False) -> ast.FunctionDef:
        self.watched = set(self.analysis.feeding(node))
        body = body_of(node)
        if method and node.name != "valid":
            last = body.pop()
            assert isinstance(last, ast.Return) and isinstance(last.value, ast.List)
            code = [
                *self.block(body),
                ast.copy_location(ast.Return(self.phrases(last.value)), last),
            ]
        else:
            code = self.block(body)
        return self.define(node, self.signature(node), code)

    def request(self, request: Request) -> tuple[ast.FunctionDef, ast.expr, ast.FunctionDef]:
        """The draws, which return their locals; the wordings; and the handling."""
        drawn = bound(request.draws) | {request.user}
        used = sorted({name.id for name in stated(request)} | {request.user})
        kept = sorted({n.id for w in request.wordings for n in free(w)} & drawn | set(used))
        result = ast.Return(ast.Dict([ast.Constant(n) for n in kept], [_name(n) for n in kept]))
        draws = [*self.block(request.draws), ast.copy_location(result, request.wordings[0])]
        signature = _arguments(used)
        signature.kwarg = ast.arg("$others")
        return (
            self.define(request.node, _arguments([request.user]), draws),
            _tuple(_phrase(self.pieces(wording, drawn)) for wording in request.wordings),
            self.define(request.node, signature, self.block(request.handling)),
        )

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
        spec.defaults = [_guard("frozen", self.expr(value)) for value in spec.defaults]
        spec.kw_defaults = [v and _guard("frozen", self.expr(v)) for v in spec.kw_defaults]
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
            setup.append(ast.Assign([_name("$base", True)], self.expr(target.value)))
            target.value = _name("$base")
            if isinstance(target, ast.Subscript):
                setup.append(ast.Assign([_name("$key", True)], self.expr(target.slice)))
                target.slice = _name("$key")
        old = copy.copy(target)
        old.ctx = ast.Load()
        new = _guard(operator, self.expr(old), self.expr(node.value))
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
            new.iter = _guard("weigh", new.iter)
        elif isinstance(node, ast.Assign) and any(map(_unpacks_rest, node.targets)):
            new.value = _guard("weigh", new.value)
        return new

    def child(self, node: Any) -> Any:
        if isinstance(node, ast.expr):
            return self.expr(node)
        return self.rebuilt(node) if isinstance(node, ast.keyword | ast.comprehension) else node

    def expr(self, node: ast.expr) -> ast.expr:
        new = self.rewrite(node)
        if node in self.watched and not isinstance(node, ast.GeneratorExp):
            new = _guard("unwatch", _guard("watch"), new)
        return ast.copy_location(new, node)

    def rewrite(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Attribute(value=value, attr=name, ctx=ast.Store()):
                return ast.Attribute(
                    _guard("assignable", self.expr(value)), f"${name}", ast.Store()
                )
            case ast.Attribute(value=value, attr=name):
                if name in self.fields:
                    return ast.Attribute(self.expr(value), f"${name}", ast.Load())
                return _guard("attribute", self.expr(value), ast.Constant(name))
            case ast.Subscript(value=ast.Name(id="Literal")):
                return _tuple(map(ast.Constant, loose_type(self.blueprint, node).values))
            case ast.Slice(lower=lower, upper=upper, step=step):
                return ast.Slice(*(part and self.weighed(part) for part in (lower, upper, step)))
            case ast.Subscript(value=value, slice=ast.Slice()):
                return _guard("sized", self.rebuilt(node))
            case ast.Subscript(value=value, slice=key, ctx=context):
                base = self.expr(value)
                if isinstance(context, ast.Store):
                    base = _guard("mutable", base)
                return ast.Subscript(base, self.weighed(key), context)
            case ast.BinOp(left=left, op=op, right=right):
                return _guard(_OPERATORS[type(op)], self.expr(left), self.expr(right))
            case ast.Compare():
                return self.compare(node)
            case ast.Starred(value=value, ctx=ast.Load()):
                return ast.Starred(_guard("listed", self.expr(value)), ast.Load())
            case ast.Dict(keys=keys, values=values):
                return ast.Dict(
                    [key and self.weighed(key) for key in keys], [self.expr(v) for v in values]
                )
            case ast.JoinedStr(values=pieces):
                return _guard("joined", *map(self.expr, pieces))
            case ast.FormattedValue(value=value, conversion=conversion, format_spec=spec):
                return _guard(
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
        return self.expr(node) if self.light(node) else _guard("weigh", self.expr(node))

    def light(self, node: ast.expr) -> bool:
        """Whether the value is surely small. Inferred types do not count: annotations can lie."""
        return isinstance(node, ast.Constant) and len(str(node.value)) <= 64

    def compare(self, node: ast.Compare) -> ast.expr:
        sides = [node.left, *node.comparators]
        searches = any(isinstance(op, ast.In | ast.NotIn) for op in node.ops)
        if len(sides) == 2 and searches:
            new = [self.weighed(sides[0]), _guard("container", self.expr(sides[1]))]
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
            rewritten[0].iter = _guard("prepaid", rewritten[0].iter, _cost([whole]))
            return rewritten
        for loop in rewritten:
            loop.ifs.insert(0, ast.UnaryOp(ast.Not(), _pay([whole])))
        return rewritten

    def call(self, node: ast.Call) -> ast.expr:
        if (rule := checked_rule(self.blueprint, node)) and node.args:
            id, enforced = ast.Constant(rule.lower()), self.blueprint.rules[rule].enforced
            check = _guard("check", id, self.expr(node.args[0]))
            return ast.IfExp(_guard("applies", ast.Constant(enforced)), check, ast.Constant(None))
        match node:
            case ast.Call(func=ast.Attribute(value=value, attr=name), args=[], keywords=[]) if (
                name not in self.fields and node.func not in self.watched
            ):
                return _guard("ask", self.expr(value), ast.Constant(name))
        match node.args:
            case [ast.GeneratorExp() as lazy] if callee(node) in self.lazy:
                generator = ast.GeneratorExp(self.expr(lazy.elt), self.loops(lazy, lazy.generators))
                return ast.Call(self.expr(node.func), [generator], [])
        new: ast.Call = self.rebuilt(node)
        given = keyword(node, "mentions")
        if (
            callee(node) in ("choose", "some")
            and isinstance(given, ast.Lambda)
            and isinstance(given.body, ast.List)
        ):
            option = next(k for k in new.keywords if k.arg == "mentions")
            names = [arg.arg for arg, _ in parameters(given)]
            option.value = ast.Lambda(_arguments(names), self.phrases(given.body))
        return new

    def phrases(self, listed: ast.List) -> ast.expr:
        found = []
        for node in listed.elts:
            text = node.args[0] if isinstance(node, ast.Call) else node
            options = [
                keyword(node, n) if isinstance(node, ast.Call) else None
                for n in ("when", "least", "most")
            ]
            thunks = [self.thunk(value, []) if value else ast.Constant(None) for value in options]
            found.append(_phrase(self.pieces(text, set()), thunks))
        return _tuple(found)

    def thunk(self, node: ast.expr, names: list[str]) -> ast.expr:
        return ast.copy_location(
            ast.Lambda(_arguments(names), self.paid(node, self.expr(node))), node
        )

    def pieces(self, text: ast.expr, drawn: set[str]) -> ast.expr:
        found: list[ast.expr] = []
        for piece in text.values if isinstance(text, ast.JoinedStr) else [text]:
            if not isinstance(piece, ast.FormattedValue):
                found.append(self.expr(piece))
                continue
            value = (
                piece.value if len(list(children(piece))) == 1 and piece.conversion == -1 else piece
            )
            names = list(dict.fromkeys(name.id for name in free(value) if name.id in drawn))
            money = any(t.kind == "Money" for t in self.blueprint.types.get(value, ANY).walk())
            alone = isinstance(value, ast.Name) and bool(names)
            facts = [_tuple(map(ast.Constant, names)), ast.Constant(alone), ast.Constant(money)]
            found.append(_guard("brace", _tuple([self.thunk(value, names), *facts])))
        return _tuple(found)


def _unpacks_rest(target: ast.expr) -> bool:
    return any(isinstance(node, ast.Starred) for node in walk(target))
