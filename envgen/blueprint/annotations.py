"""Reading annotations as types, and the names that they get on the wire."""

import ast
import re

from envgen.blueprint.model import SCALARS, Blueprint
from envgen.errors import suggest
from envgen.runtime.shapes import ANY, NONE, Type
from envgen.runtime.syntax import callee

MAX_PARTS = 200


class BadType(Exception):
    """An annotation that the language does not have."""


def read_type(blueprint: Blueprint, node: ast.expr | None) -> tuple[Type, str | None]:
    """The type, and the name that a `Wire` gives."""
    reader = _Reader(blueprint)
    return ANY if node is None else reader.read(node), reader.wire


def loose_type(blueprint: Blueprint, node: ast.expr | None) -> Type:
    try:
        return read_type(blueprint, node)[0]
    except BadType:
        return ANY


def stored_type(blueprint: Blueprint, node: ast.expr | None) -> tuple[Type, str | None]:
    """As `read_type`, for a field, a parameter or an answer."""
    if node is None:
        raise BadType("It has no type. Annotate it.")
    type, wire = read_type(blueprint, node)
    allowed = (*SCALARS, "Literal", "entity", "record", "list", "dict", "optional")
    if any(part.kind not in allowed for part in type.walk()):
        raise BadType(
            f"{ast.unparse(node)} is not a field type. Use {', '.join(SCALARS)}, a Literal, an "
            "entity, a record, list[T], dict[str, T] or T | None."
        )
    return type, wire


class _Reader:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.wire: str | None = None
        self.parts = 0

    def read(self, node: ast.expr) -> Type:
        self.parts += 1
        if self.parts > MAX_PARTS:
            raise BadType("This type is too large, or is defined by itself. Simplify it.")
        match node:
            case ast.Constant(value=None):
                return NONE
            case ast.Constant(value=str(text)) if re.fullmatch(r"[\w\[\], |]{1,200}", text):
                try:
                    return self.read(ast.parse(text.strip(), mode="eval").body)
                except SyntaxError:
                    pass
            case ast.Name(id=name):
                return self.named(name)
            case ast.BinOp(op=ast.BitOr()):
                return _union(self.read(node.left), self.read(node.right))
            case ast.Subscript(value=ast.Name(id=name), slice=inner):
                return self.generic(name, inner.elts if isinstance(inner, ast.Tuple) else [inner])
        raise BadType(f"{ast.unparse(node)} is not a type. Name one, such as str or list[Pet].")

    def named(self, name: str) -> Type:
        blueprint = self.blueprint
        if name in blueprint.shapes:
            return blueprint.shapes[name].type
        if name in blueprint.aliases:
            return self.read(blueprint.aliases[name])
        if name in (*SCALARS, "timedelta"):
            return Type(name)
        if name in ("Any", "object", "Mention", "Entity", "Rule"):
            return ANY
        if name in ("list", "dict", "tuple"):
            return Type(name, items=(ANY,))
        if name == "float":
            raise BadType("There is no float. Use Decimal, or Money for amounts.")
        options = [*SCALARS, *blueprint.shapes, *blueprint.aliases]
        raise BadType(f'"{name}" is not a type. {suggest(name, options)}')

    def generic(self, name: str, args: list[ast.expr]) -> Type:
        match name, args:
            case "list", [item]:
                return Type("list", items=(self.read(item),))
            case "dict", [key, item]:
                value = self.read(item)
                return Type("dict", items=(value,)) if self.read(key).kind == "str" else ANY
            case "tuple", _:
                known = [a for a in args if not isinstance(a, ast.Constant) or a.value is not ...]
                return Type("tuple", items=tuple(map(self.read, known)))
            case "Literal", [_, *_]:
                return Type(
                    "Literal", values=tuple(dict.fromkeys(v for a in args for v in self.values(a)))
                )
            case "Annotated", [inner, ast.Call(args=[ast.Constant(value=str(wire))]) as call] if (
                callee(call) == "Wire"
            ):
                self.wire = wire
                return self.read(inner)
            case "Annotated", _:
                raise BadType('Write Annotated[T, Wire("name")].')
        raise BadType(
            f"{name}[...] is not a type of the language. Use list[T], dict[str, T], "
            "Literal[...] or T | None."
        )

    def values(self, node: ast.expr) -> tuple[object, ...]:
        match node:
            case ast.Constant(value=str() | int() as value):
                return (value,)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value))):
                return (-value,)
            case ast.Name() if (inner := self.read(node)).kind == "Literal":
                return inner.values
        raise BadType("A Literal lists strings or whole numbers. Write its values out.")


def _union(left: Type, right: Type) -> Type:
    options = [t.bare for t in (left, right) if t != NONE]
    if not options:
        return NONE
    if all(t.kind == "Literal" for t in options):
        inner = Type("Literal", values=tuple(dict.fromkeys(v for t in options for v in t.values)))
    else:
        inner = options[0] if len(set(options)) == 1 else ANY
    nullable = any(t.kind in ("None", "optional") for t in (left, right))
    return Type("optional", items=(inner,)) if nullable else inner
