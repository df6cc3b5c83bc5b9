"""Giving one blueprint's definitions names that no other's can have."""

import ast
import copy
import re
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from typing import Any

from envgen.blueprint.model import Blueprint, defined_name
from envgen.runtime.syntax import COMPREHENSIONS, bound, locals_of, parameters

MAX_NAME = 64


def identifier(service: str) -> str:
    return re.sub("[-_]+", "_", service).strip("_").lower()


def prefixed(service: str, name: str) -> str:
    """`service__name`. One that model APIs would refuse is cut, and kept distinct by a hash."""
    whole = f"{service}__{name}"
    if len(whole) > MAX_NAME:
        whole = f"{whole[: MAX_NAME - 7]}_{sha256(whole.encode()).hexdigest()[:6]}"
    return whole.upper() if name.isupper() else whole


class Part:
    """One service of a fusion. `names` maps what it defines to the fused blueprint's names."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        # Half of a name is left for the tool, so that the prefix always survives whole.
        self.name = identifier(identifier(blueprint.service.name)[:32])
        self.title = self.name.replace("_", " ")
        camel = self.name.title().replace("_", "")
        types = blueprint.shapes.keys() | blueprint.aliases.keys()
        self.names = {
            name: camel + name if name in types else prefixed(self.name, name)
            for name in map(defined_name, blueprint.tree.body)
            if name
        }
        self.user = blueprint.entities[blueprint.service.user]
        self.account = self.names[self.user.name]
        self._spoken = {name: self.names[name] for name in blueprint.tools if "_" in name}
        self._spoken |= {
            r.id: self.names[n].lower() for n, r in blueprint.rules.items() if "_" in n
        }
        for word in _data_words(blueprint):
            self._spoken.pop(word, None)

    def reworded(self, text: str) -> str:
        """Text for agents, in which the names of tools and rules are their new ones."""
        return re.sub(r"\w+", lambda word: self._spoken.get(word[0], word[0]), text)


def _data_words(blueprint: Blueprint) -> Iterator[str]:
    """Options, fields and parameters, which keep their spelling though a rule has the same name."""
    for shape in blueprint.shapes.values():
        yield from shape.fields
    for tool in blueprint.tools.values():
        yield from tool.parameters
    for node in ast.walk(blueprint.tree):
        match node:
            case ast.Subscript(value=ast.Name(id="Literal"), slice=options):
                yield from (str(n.value) for n in ast.walk(options) if isinstance(n, ast.Constant))


def renamed(
    node: ast.AST,
    rename: Callable[[ast.expr], ast.expr | None],
    hidden: frozenset[str] = frozenset(),
) -> Any:
    """A copy of `node` in which `rename` has replaced the uses of names from outside it.

    `rename` is offered each such name, and first the attribute of it that is taken, if one is.
    """
    match node:
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(value=ast.Name(id=name)) if (
            name not in hidden and (replacement := rename(node)) is not None
        ):
            for part in ast.walk(replacement):
                ast.copy_location(part, node)
            return replacement
    new, inner = copy.copy(node), hidden
    if isinstance(node, COMPREHENSIONS):
        loops = []
        for loop in node.generators:
            loops.append(renamed(loop, rename, inner | bound([loop.target])))
            loops[-1].iter = renamed(loop.iter, rename, inner)
            inner |= bound([loop.target])
    elif isinstance(node, ast.FunctionDef):
        inner |= locals_of(node)
    elif isinstance(node, ast.Lambda):
        inner |= {arg.arg for arg, _ in parameters(node)}
    for field, value in ast.iter_fields(node):
        scope = hidden if field in ("args", "decorator_list") else inner
        if field == "generators":
            value = loops
        elif field in ("annotation", "returns") and value is not None:
            value = renamed(_unquoted(value), rename)
        elif isinstance(value, list):
            value = [renamed(v, rename, scope) if isinstance(v, ast.AST) else v for v in value]
        elif isinstance(value, ast.AST):
            value = renamed(value, rename, scope)
        setattr(new, field, value)
    return new


def _unquoted(annotation: ast.expr) -> ast.expr:
    """An annotation with `"Pet"` written as `Pet`."""
    match annotation:
        case ast.Constant(value=str(text)) if re.fullmatch(r"[\w\[\], |]{1,200}", text):
            try:
                return ast.parse(text.strip(), mode="eval").body
            except SyntaxError:
                return annotation
        case ast.Subscript(value=ast.Name(id="list" | "dict" | "tuple" | "Annotated")):
            return ast.Subscript(annotation.value, _unquoted(annotation.slice), ast.Load())
        case ast.Tuple(elts=items):
            return ast.Tuple([_unquoted(item) for item in items], ast.Load())
        case ast.BinOp(left=left, op=op, right=right):
            return ast.BinOp(_unquoted(left), op, _unquoted(right))
    return annotation


def by_table(names: Mapping[str, str]) -> Callable[[ast.expr], ast.expr | None]:
    """For `renamed`: replaces names by the expressions that a table gives."""

    def rename(node: ast.expr) -> ast.expr | None:
        if isinstance(node, ast.Name) and node.id in names:
            return ast.parse(names[node.id], mode="eval").body
        return None

    return rename


def define_as(node: ast.stmt, name: str) -> None:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            node.name = name
        case ast.Assign():
            node.targets = [ast.Name(name, ast.Store())]
        case ast.AnnAssign():
            node.target = ast.Name(name, ast.Store())


def for_account(request: ast.FunctionDef, account: str, user: str) -> None:
    """Makes a request that was written for the entity `account` take a `user` row."""
    if account != user:
        first = request.args.args[0]
        through = by_table({first.arg: f"account_in({first.arg}, {account})"})
        request.body = [renamed(statement, through) for statement in request.body]
        first.annotation = ast.Name(user, ast.Load())
