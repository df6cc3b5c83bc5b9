"""`varies(24, 12, 48)`: a constant that editions may give another of its values."""

import ast
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

from envgen.blueprint.model import Blueprint
from envgen.runtime.syntax import callee, free

MAX_VALUES = 8


def read_varying(blueprint: Blueprint) -> None:
    """Fills in `blueprint.varying`, and reports `varies` wherever else it stands."""
    if "varies" not in blueprint.imported:
        return
    declared = set()
    for name, node in blueprint.constants.items():
        if isinstance(call := node.value, ast.Call) and callee(call) == "varies":
            declared.add(call.func)
            values = [value for value in map(_number, call.args) if value is not None]
            if call.keywords or len(values) < len(call.args) or len(set(map(type, values))) > 1:
                blueprint.error(
                    call,
                    "varies takes whole numbers or Decimals, all of one kind and written out, as "
                    'in varies(24, 12, 48) or varies(Decimal("0.1"), Decimal("0.2")).',
                )
            elif not 2 <= len(set(values)) == len(values) <= MAX_VALUES:
                blueprint.error(call, f"Give varies from 2 to {MAX_VALUES} values, each once.")
            else:
                blueprint.varying[name] = values
    for used in ast.walk(blueprint.tree):
        if isinstance(used, ast.Name) and used.id == "varies" and used not in declared:
            blueprint.error(
                used,
                "varies is the whole value of a top-level constant. Write `LIMIT = varies(...)` "
                "there, and use LIMIT here.",
            )


def _number(node: ast.expr) -> int | Decimal | None:
    match node:
        case ast.Constant(value=int(whole)) if not isinstance(whole, bool):
            return whole
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return None if (value := _number(operand)) is None else -value
        case ast.Call(func=ast.Name(id="Decimal" | "Money"), args=[ast.Constant(value=given)]):
            if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,18})?", str(given)):
                return Decimal(str(given))
    return None


def followed(blueprint: Blueprint, nodes: Iterable[ast.AST]) -> list[str]:
    """The varying constants that `nodes` use, through other constants and helpers too."""
    queue, seen = list(nodes), set[str]()
    for node in queue:
        for name in {found.id for found in free(node)} - seen:
            seen.add(name)
            if definition := blueprint.constants.get(name) or blueprint.functions.get(name):
                queue.append(definition)
    return [name for name in blueprint.varying if name in seen]


def with_values(blueprint: Blueprint, chosen: Mapping[str, int | Decimal]) -> str:
    """The source with each chosen value first in its `varies`. Every line stays where it is."""
    lines = blueprint.source.encode().splitlines(keepends=True)
    for name, value in chosen.items():
        call = blueprint.constants[name].value
        assert isinstance(call, ast.Call) and call.end_lineno
        values = [value, *(other for other in blueprint.varying[name] if other != value)]
        kind = callee(call.args[0]) or "Decimal"
        listed = ", ".join(str(v) if isinstance(v, int) else f'{kind}("{v:f}")' for v in values)
        first, last = call.lineno - 1, call.end_lineno - 1
        before, after = lines[first][: call.col_offset], lines[last][call.end_col_offset :]
        text = f"varies({listed}".encode() + b"\n" * (last - first) + b")"
        lines[first : last + 1] = (before + text + after).splitlines(keepends=True)
    return b"".join(lines).decode()
