"""The types that operators, built-ins and methods give."""

import ast

from envgen.blueprint.model import list_of
from envgen.blueprint.vocabulary import FAKE
from envgen.runtime.shapes import ANY, NONE, Type
from envgen.runtime.vocabulary import CLASS_METHODS, METHODS

BOOL, INT, STR = Type("bool"), Type("int"), Type("str")
_NUMBERS = ("int", "Decimal", "Money")


def common(*types: Type, first: bool = False) -> Type:
    """The type of a value that may be any of `types`; with `first`, the first that is known."""
    if first:
        return next((type for type in types if type != ANY), ANY)
    options = list(dict.fromkeys(type.bare for type in types if type != NONE))
    if len(options) == 1:
        return options[0]
    if options and all(type.kind in _NUMBERS for type in options):
        return max(options, key=lambda type: _NUMBERS.index(type.kind))
    return ANY


def element(type: Type) -> Type:
    """What a loop over a value of this type gives."""
    type = type.bare
    if type.kind in ("list", "tuple"):
        return type.item
    return STR if type.kind in ("str", "dict") else ANY


def arithmetic(left: Type, op: ast.operator, right: Type) -> Type:
    left, right = left.bare, right.bare
    kinds = (left.kind, right.kind)
    if set(kinds) <= set(_NUMBERS):
        ratio = isinstance(op, ast.Div | ast.FloorDiv) and left == right
        if ratio and (left.kind == "Money" or isinstance(op, ast.Div)):
            return Type("Decimal")
        return common(left, right)
    if "Money" in kinds and "Any" in kinds:
        return Type("Money")
    if kinds in (("date", "date"), ("datetime", "datetime")):
        return Type("timedelta")
    if left.kind in ("date", "datetime") and right.kind == "timedelta":
        return left
    if kinds == ("list", "list"):
        return list_of(common(left.item, right.item))
    return left if left == right == STR else ANY


def built_in(name: str, args: list[Type]) -> Type:
    first = args[0].bare if args else ANY
    match name:
        case "len" | "int":
            return INT
        case "all" | "any" | "bool" | "chance":
            return BOOL
        case "str" | "Decimal" | "Money" | "date" | "datetime" | "timedelta":
            return first if (name, first.kind) == ("Decimal", "Money") else Type(name)
        case "now":
            return Type("datetime")
        case "abs" | "round":
            return first
        case "range":
            return list_of(INT)
        case "list" | "tuple" | "sorted" | "reversed" | "shuffled" | "some" | "faulty":
            return list_of(element(first))
        case "choose" | "best":
            return element(first)
        case "min" | "max":
            return element(first) if len(args) == 1 else common(*args)
        case "sum":
            return element(first) if element(first).kind in _NUMBERS else ANY
        case "enumerate":
            return list_of(Type("tuple", items=(INT, element(first))))
        case "zip":
            return list_of(Type("tuple", items=tuple(map(element, args))))
    return ANY


def member(receiver: Type, method: str) -> Type:
    """What a method call gives."""
    if receiver.kind == "fake":
        table = FAKE
    elif receiver.kind == "class":
        table = CLASS_METHODS.get(receiver.name, {})
    else:
        table = METHODS.get("Decimal" if receiver.kind == "Money" else receiver.kind, {})
    kind = table.get(method, "Any")
    derived = {
        "same": receiver,
        "item": receiver.item,
        "items": list_of(receiver.item),
        "words": list_of(STR),
        "pairs": list_of(Type("tuple", items=(STR, receiver.item))),
    }
    return derived.get(kind) or Type(kind)
