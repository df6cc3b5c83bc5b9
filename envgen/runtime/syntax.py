"""Small questions about syntax trees that several passes ask."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

COMPREHENSIONS = (ast.ListComp, ast.DictComp, ast.GeneratorExp)
MAX_VISITS = 2_000_000
TANGLED = (
    f"Analysing the blueprint takes more than the limit of {MAX_VISITS:,} steps. Shorten its "
    "longest functions and chains of helpers."
)
_LEFT: ContextVar[list[int] | None] = ContextVar("visits", default=None)


class Tangled(Exception):
    """An analysis has used up its `effort`."""


@contextmanager
def effort() -> Iterator[None]:
    """Bounds an analysis, some of whose passes take the square of a function's length."""
    token = _LEFT.set([MAX_VISITS])
    try:
        yield
    finally:
        _LEFT.reset(token)


def charge(visits: int) -> None:
    if (left := _LEFT.get()) is not None:
        left[0] -= visits
        if left[0] < 0:
            raise Tangled


def callee(node: ast.AST) -> str | None:
    """`f` for the call `f(...)`."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id
    return None


def keyword(call: ast.Call, name: str, position: int | None = None) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((k.value for k in call.keywords if k.arg == name), None)


def body_of(node: ast.FunctionDef | ast.ClassDef | ast.Module) -> list[ast.stmt]:
    """The statements, less those that are only a string."""
    return [
        s for s in node.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))
    ]


def parameters(node: ast.FunctionDef | ast.Lambda) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each parameter with its default."""
    spec = node.args
    plain = spec.posonlyargs + spec.args
    defaults = [None] * (len(plain) - len(spec.defaults)) + spec.defaults
    return [
        *zip(plain, defaults, strict=True),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]


def children(node: ast.AST) -> Iterator[ast.AST]:
    """The children that run, which leaves out annotations and decorators."""
    charge(1)
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "decorator_list"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield child


def walk(*nodes: ast.AST) -> Iterator[ast.AST]:
    """Everything that runs under `nodes`, in source order."""
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(list(children(node)))


def bound(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that `nodes` assign in their own scope."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif not isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
            names |= bound(children(node))
    return names


def locals_of(function: ast.FunctionDef) -> set[str]:
    return bound(function.body) | {arg.arg for arg, _ in parameters(function)}


def free(node: ast.AST, hidden: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """The names that `node` reads from the scope around it."""
    if isinstance(node, ast.Name):
        if isinstance(node.ctx, ast.Load) and node.id not in hidden:
            yield node
    elif isinstance(node, COMPREHENSIONS):
        for loop in node.generators:
            yield from free(loop.iter, hidden)
            hidden |= bound([loop.target])
            for test in loop.ifs:
                yield from free(test, hidden)
        for part in [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]:
            yield from free(part, hidden)
    else:
        if isinstance(node, ast.Lambda):
            hidden |= {arg.arg for arg, _ in parameters(node)}
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            yield node.target
        for child in children(node):
            yield from free(child, hidden)


def inherited(body: list[ast.stmt], assigned: frozenset[str] = frozenset()) -> list[ast.Name]:
    """The names that `body` may read before it has assigned them."""
    found: list[ast.Name] = []
    for statement in body:
        if isinstance(statement, ast.For):
            found += [n for n in free(statement.iter) if n.id not in assigned]
            found += inherited(statement.body, assigned | bound([statement.target]))
            found += inherited(statement.orelse, assigned)
        elif isinstance(statement, ast.If | ast.While):
            found += [n for n in free(statement.test) if n.id not in assigned]
            found += inherited(statement.body, assigned) + inherited(statement.orelse, assigned)
            assigned |= bound(statement.body) & bound(statement.orelse)
        else:
            found += [n for n in free(statement) if n.id not in assigned]
            assigned |= bound([statement])
    return found


def braces(wording: ast.expr) -> list[ast.FormattedValue]:
    parts = wording.values if isinstance(wording, ast.JoinedStr) else []
    return [part for part in parts if isinstance(part, ast.FormattedValue)]


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
