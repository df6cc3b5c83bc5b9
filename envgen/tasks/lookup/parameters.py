"""What a read tool does with each parameter, as far as its code shows."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.runtime.syntax import bound, callee, children, parameters, walk


@dataclass
class Use:
    """Where a parameter's value goes, through locals and helpers."""

    fields: set[str] = field(default_factory=set)  # the attributes that it is compared with
    starts: bool = False  # it says where a slice begins
    scaled: bool = False  # it is multiplied
    follows: bool = False  # ids are compared with it by order


class Paging(NamedTuple):
    """A `cursor` is a token from the last result, or its last row."""

    parameter: str
    by: Literal["number", "offset", "cursor"]


@lru_cache(maxsize=4096)
def use(program: Program, tool: Tool, parameter: str) -> Use:
    tracer = _Tracer(program.blueprint.functions)
    tracer.function(tool.node, frozenset([parameter]))
    return tracer.use


@lru_cache(maxsize=4096)
def paging(program: Program, tool: Tool) -> Paging | None:
    """The declared parameter, or else the one that says where the result begins."""
    found = []
    for name, parameter in tool.parameters.items():
        used, kind = use(program, tool, name), parameter.type.bare.kind
        default = None if parameter.default is None else program.default(parameter)
        likely = kind == "int" or (kind in ("str", "entity") and parameter.default is not None)
        likely &= (used.starts or used.follows) and default in (None, "", "0", 0, 1)
        if name == tool.pages or (likely and not tool.pages):
            numbered = used.scaled or default == 1
            by = "cursor" if kind != "int" else "number" if numbered else "offset"
            # A page's size is multiplied too, but seldom has a default of 0 or 1.
            found.append((kind == "int" and default is None, Paging(name, by)))  # type: ignore[arg-type]
    return min(found, key=lambda entry: entry[0])[1] if found else None


class _Tracer:
    def __init__(self, functions: dict[str, ast.FunctionDef]) -> None:
        self.functions, self.use = functions, Use()
        self.returns: dict[tuple[str, frozenset[str]], bool] = {}

    def function(self, function: ast.FunctionDef, given: frozenset[str]) -> bool:
        """Whether its result carries the value."""
        if (function.name, given) not in self.returns:
            self.returns[function.name, given] = False
            names, nodes, size = set(given), list(walk(*function.body)), -1
            while size != len(names):
                size = len(names)
                for node in nodes:
                    names |= self.passed_on(node, names)
            for node in nodes:
                self.note(node, names)
            results = [node.value for node in nodes if isinstance(node, ast.Return)]
            self.returns[function.name, given] = any(self.carries(r, names) for r in results)
        return self.returns[function.name, given]

    def passed_on(self, node: ast.AST, names: set[str]) -> set[str]:
        match node:
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                return bound([node]) if self.carries(node.value, names) else set()
            case ast.For() | ast.comprehension():
                return bound([node.target]) if self.carries(node.iter, names) else set()
            case ast.If(test=ast.Compare(ops=[ast.Eq()]) as test):
                # A loop that looks for the place of a cursor.
                if "id" in self.compared(test, names):
                    return bound(node.body)
        return set()

    def carries(self, node: ast.AST | None, names: set[str]) -> bool:
        """Whether an expression is the value in another form, and not rows that it selects."""
        match node:
            case ast.Name(id=name):
                return name in names
            case ast.Call(func=ast.Name(id=name)) if name in self.functions:
                order = [arg.arg for arg, _ in parameters(self.functions[name])]
                pairs = [*zip(order, node.args, strict=False)]
                pairs += [(option.arg or "", option.value) for option in node.keywords]
                given = frozenset(arg for arg, value in pairs if self.carries(value, names))
                return bool(given) and self.function(self.functions[name], given)
            case ast.Call(func=ast.Attribute(value=value, attr=method)):
                inputs = [] if method == "where" else [value, *node.args]
                return any(self.carries(each, names) for each in inputs)
            case ast.Attribute(value=value, attr=name):
                return name == "id" and self.carries(value, names)
            case ast.Subscript(value=value):
                return self.carries(value, names)
            case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item):
                return self.carries(item, names)
            case ast.IfExp():
                return self.carries(node.body, names) or self.carries(node.orelse, names)
            case None | ast.Compare():
                return False
        return any(self.carries(child, names) for child in children(node))

    def compared(self, node: ast.Compare, names: set[str]) -> set[str]:
        sides = [node.left, *node.comparators]
        others = [side for side in sides if not self.carries(side, names)]
        if len(others) == len(sides):
            return set()
        return {name for side in others for name in _attributes(side)}

    def note(self, node: ast.AST, names: set[str]) -> None:
        use = self.use
        match node:
            case ast.Slice(lower=lower):
                use.starts |= self.carries(lower, names)
            case ast.BinOp(op=ast.Mult()):
                use.scaled |= self.carries(node, names)
            case ast.Compare(ops=ops):
                fields = self.compared(node, names)
                use.fields |= fields
                use.follows |= "id" in fields and isinstance(ops[0], ast.Lt | ast.Gt)
            case ast.Call(func=ast.Attribute(attr="where")):
                use.fields |= {k.arg or "" for k in node.keywords if self.carries(k.value, names)}
            case ast.Call() if callee(node) in self.functions:
                self.carries(node, names)


def _attributes(node: ast.AST) -> Iterator[str]:
    """The last field of each path: `title` for `t.project.title.lower()`."""
    match node:
        case ast.Call(func=ast.Attribute(value=value)):
            yield from _attributes(value)
        case ast.Attribute(attr=name):
            yield name
        case _:
            for child in children(node):
                yield from _attributes(child)
