"""Runs the functions of server.py with the meaning that the blueprint language gives them.

They are written as plain Python, and compiled again here with each operator, attribute and loop
going through a guard. So `/` gives a Decimal, a stored list cannot be changed in place, no
attribute leads into the interpreter, and all work is paid for from a budget. The guards get names
that begin with `$`, which no source text can spell.
"""

import ast
import copy
import warnings
from collections.abc import Callable
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from types import FunctionType
from typing import Any, Literal, get_args, get_origin

from support import language
from support.run import spend
from support.values import FrozenList, Record, freeze, parts
from support import guards
from support.built_ins import BUILT_INS

_OPERATORS = {
    ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide",
    ast.FloorDiv: "floor_divide", ast.Mod: "modulo",
}  # fmt: skip
_DATA = (
    str, int, Decimal, date, time, timedelta, list, tuple, dict, range, type(None), Record,
    language.Rule,
)  # fmt: skip
_NAMES: dict[str, Any] = {
    **BUILT_INS,
    **{name: getattr(language, name) for name in ("caller", "delete", "now", "require")},
    "account_in": language.account_in,
    **{f"${name}": value for name, value in vars(guards).items() if callable(value)},
    "$attribute": language.attribute,
    "$fields": language.Fields,
    "$applies": language.Rule.applies,
    "$check": language.Rule.check,
    "$spend": spend,
    "__builtins__": {},
}


def guarded(module: dict[str, Any], models: list[Any]) -> dict[str, Callable[..., Any]]:
    """The functions of a module, given by its globals, in their guarded form."""
    path = module["__file__"]
    names: dict[str, Any] = {cls.__name__: language.Maker(cls) for cls in models}
    for name, value in module.items():
        if get_origin(value) is Literal:
            names[name] = FrozenList(get_args(value))
        elif not name.startswith("__") and all(isinstance(p, _DATA) for p in parts(value)):
            names[name] = freeze(value)
    names |= _NAMES
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(Path(path).read_bytes(), path)
        rewriter = _Rewriter(tree, names)
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        tree.body = [rewriter.function(node) for node in functions]
        for node in ast.walk(ast.fix_missing_locations(tree)):
            if hasattr(node, "lineno"):  # rewritten nodes mix the spans of several others
                vars(node).update(end_lineno=node.lineno, col_offset=0, end_col_offset=0)
        exec(compile(tree, path, "exec", dont_inherit=True), names)
    for node in functions:
        written: FunctionType = module[node.name]
        names[node.name].__defaults__ = freeze(written.__defaults__)
        names[node.name].__kwdefaults__ = dict(freeze(written.__kwdefaults__ or {}))
    return {node.name: names[node.name] for node in functions}


def _guard(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"${name}", ast.Load()), list(args), [])


def _pay(node: ast.AST) -> ast.expr:
    """The charge for one pass through `node`, which grows with its length."""
    return _guard("spend", ast.Constant(1 + sum(1 for _ in ast.walk(node)) // 6))


def _light(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and len(str(node.value)) <= 64


def _unpacks_rest(*targets: ast.expr) -> bool:
    return any(isinstance(node, ast.Starred) for target in targets for node in ast.walk(target))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, names: dict[str, Any]) -> None:
        self.names = names
        self.lazy = {"any", "all"}  # only these may be handed a generator, if they are not hidden
        for node in ast.walk(tree):
            if isinstance(node, ast.arg):
                self.lazy.discard(node.arg)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.lazy.discard(node.id)

    def function(self, node: ast.FunctionDef) -> ast.stmt:
        spec = node.args
        for arg in spec.args + spec.kwonlyargs:
            arg.annotation = None
        spec.defaults, spec.kw_defaults = [], [None] * len(spec.kwonlyargs)
        node.decorator_list, node.returns = [], None
        charge = ast.Expr(_pay(node))
        self.generic_visit(node)
        node.body.insert(0, charge)
        return node

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.AnnAssign(target=target, value=given):
                return self.visit(ast.Assign([target], given)) if given else ast.Pass()
            case ast.AugAssign():
                return self.augmented(node)
            case ast.For() | ast.While():
                charge = ast.Expr(_pay(node))
                self.generic_visit(node)
                node.body.insert(0, charge)
                if isinstance(node, ast.For) and _unpacks_rest(node.target):
                    node.iter = _guard("weigh", node.iter)
                return node
            case ast.Assign(targets=targets) if _unpacks_rest(*targets):
                self.generic_visit(node)
                node.value = _guard("weigh", node.value)
                return node
            case ast.expr():
                return self.expression(node)
        return self.generic_visit(node)

    def augmented(self, node: ast.AugAssign) -> list[ast.stmt]:
        target, operator = node.target, _OPERATORS[type(node.op)]
        setup: list[ast.stmt] = []

        def once(name: str, value: ast.expr) -> ast.expr:
            setup.append(ast.Assign([ast.Name(name, ast.Store())], self.visit(value)))
            return ast.Name(name, ast.Load())

        if isinstance(target, ast.Name):
            operator = "add_to" if operator == "add" else operator
        else:
            target.value = once("$base", target.value)
            if isinstance(target, ast.Subscript):
                target.slice = once("$key", target.slice)
        old = copy.copy(target)
        old.ctx = ast.Load()
        new = _guard(operator, self.visit(old), self.visit(node.value))
        return [*setup, ast.Assign([self.visit(target)], new)]

    def expression(self, node: ast.expr) -> Any:
        visit = self.visit
        match node:
            case ast.Attribute(value=value, attr=name, ctx=ast.Store()):
                fields = _guard("fields", visit(value))
                return ast.Subscript(fields, ast.Constant(name), ast.Store())
            case ast.Attribute(value=value, attr=name):
                return _guard("attribute", visit(value), ast.Constant(name))
            case ast.Subscript(slice=ast.Slice()):
                return _guard("sized", self.generic_visit(node))  # type: ignore[arg-type]
            case ast.Subscript(value=value, slice=key, ctx=context):
                base = visit(value)
                base = _guard("mutable", base) if isinstance(context, ast.Store) else base
                return ast.Subscript(base, self.weighed(key), context)
            case ast.Slice(lower=lower, upper=upper, step=step):
                return ast.Slice(*(part and self.weighed(part) for part in (lower, upper, step)))
            case ast.BinOp(left=left, op=op, right=right):
                return _guard(_OPERATORS[type(op)], visit(left), visit(right))
            case ast.Compare():
                return self.compare(node)
            case ast.Starred(value=value, ctx=ast.Load()):
                return ast.Starred(_guard("listed", visit(value)), ast.Load())
            case ast.Dict(keys=keys, values=values):
                return ast.Dict([key and self.weighed(key) for key in keys], [*map(visit, values)])
            case ast.JoinedStr(values=pieces):
                return _guard("joined", *map(visit, pieces))
            case ast.FormattedValue(value=value, conversion=conversion, format_spec=spec):
                spec = visit(spec or ast.Constant(""))
                return _guard("formatted", visit(value), ast.Constant(conversion), spec)
            case ast.Lambda(args=args, body=body):
                args.defaults = [_guard("frozen", visit(value)) for value in args.defaults]
                args.kw_defaults = [v and _guard("frozen", visit(v)) for v in args.kw_defaults]
                return ast.Lambda(args, ast.BoolOp(ast.Or(), [_pay(body), visit(body)]))
            case ast.ListComp() | ast.GeneratorExp():
                loops = self.loops(node, node.generators)
                return ast.ListComp(visit(node.elt), loops)
            case ast.DictComp():
                loops = self.loops(node, node.generators)
                return ast.DictComp(self.weighed(node.key), visit(node.value), loops)
            case ast.Call(
                func=ast.Attribute(value=ast.Name() as rule, attr="check"), args=[test]
            ) if isinstance(self.names.get(rule.id), language.Rule):
                check = _guard("check", rule, visit(test))
                return ast.IfExp(_guard("applies", rule), check, ast.Constant(None))
            case ast.Call(func=ast.Name() as test, args=[ast.GeneratorExp() as lazy]) if (
                test.id in self.lazy
            ):
                loops = self.loops(lazy, lazy.generators)
                return ast.Call(test, [ast.GeneratorExp(visit(lazy.elt), loops)], [])
        return self.generic_visit(node)

    def weighed(self, node: ast.expr) -> ast.expr:
        return node if _light(node) else _guard("weigh", self.visit(node))

    def compare(self, node: ast.Compare) -> ast.expr:
        sides = [node.left, *node.comparators]
        if len(sides) > 2:
            new = [self.weighed(side) for side in sides]
        elif isinstance(node.ops[0], ast.In | ast.NotIn):
            new = [self.weighed(sides[0]), _guard("container", self.visit(sides[1]))]
        elif any(map(_light, sides)):
            new = [self.visit(side) for side in sides]
        else:  # a comparison goes no further than its smaller side
            new = [self.weighed(sides[0]), self.visit(sides[1])]
        return ast.Compare(new[0], node.ops, new[1:])

    def loops(self, whole: ast.expr, loops: list[ast.comprehension]) -> list[ast.comprehension]:
        charge = ast.UnaryOp(ast.Not(), _pay(whole))
        for loop in loops:
            self.generic_visit(loop)
            loop.ifs.insert(0, charge)
            if _unpacks_rest(loop.target):
                loop.iter = _guard("weigh", loop.iter)
        return loops
