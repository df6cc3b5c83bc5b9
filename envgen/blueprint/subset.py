"""Refuses syntax and names that are outside the subset."""

import ast

from envgen.blueprint.model import Blueprint
from envgen.blueprint.vocabulary import BUILT_INS, IMPORTS
from envgen.errors import suggest
from envgen.runtime.syntax import body_of, callee, children, free, is_text, keyword, locals_of, walk

_ALLOWED = (
    ast.Assign, ast.AugAssign, ast.AnnAssign, ast.If, ast.For, ast.While, ast.Break, ast.Continue,
    ast.Pass, ast.Return, ast.Expr, ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice,
    ast.List, ast.Tuple, ast.Dict, ast.Starred, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare,
    ast.IfExp, ast.ListComp, ast.DictComp, ast.GeneratorExp, ast.comprehension, ast.JoinedStr,
    ast.FormattedValue, ast.Lambda, ast.Call, ast.keyword, ast.arguments, ast.arg, ast.expr_context,
    ast.boolop, ast.cmpop, ast.operator, ast.unaryop,
)  # fmt: skip
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod)
_INSTEAD: dict[type[ast.AST], str] = {
    ast.Try: "`try` is not allowed. Test the condition first, or use attempt(...).",
    ast.Raise: '`raise` is not allowed. Use require(condition, "message").',
    ast.Assert: '`assert` is not allowed. Use require(condition, "message") or assume(condition).',
    ast.With: "`with` is not allowed. Remove it.",
    ast.Global: "`global` is not allowed: constants never change. Keep state in a row.",
    ast.Nonlocal: "`nonlocal` is not allowed. Return the value instead.",
    ast.Delete: "`del` is not allowed. Use delete(row), or build a new list or dict.",
    ast.Set: "Sets are not allowed, since their order varies. Use a list.",
    ast.SetComp: "Sets are not allowed, since their order varies. Use list(dict.fromkeys(xs)).",
    ast.NamedExpr: "`:=` is not allowed. Assign on a line of its own.",
    ast.FunctionDef: "A function inside a function is not allowed. Move it to the top level.",
    ast.ClassDef: "A class inside a function is not allowed. Move it to the top level.",
    ast.Import: "Imports belong at the top level. Move or remove this one.",
    ast.ImportFrom: "Imports belong at the top level. Move or remove this one.",
    ast.Match: "`match` is not allowed. Use if and elif.",
}
_NAME_HINTS = {
    "set": "Sets are not allowed. Use a list, or list(dict.fromkeys(xs)) for distinct values.",
    "float": "There is no float. Use Decimal.",
    "next": "Build a list and index it.",
    "isinstance": "Types are fixed by annotations; test `is None` if need be.",
    "map": "Use a comprehension.",
    "filter": "Use a comprehension.",
}
_DECLARING = {
    "Entity",
    "Record",
    "Rule",
    "Service",
    "Wire",
    "back",
    "field",
    "request",
    "tool",
    "world",
    "Annotated",
    "Any",
}
MAX_INT = 2**63


def top_level_expressions(blueprint: Blueprint) -> list[ast.expr]:
    """Constants, rule texts, the clock and defaults: what is evaluated once."""
    found = [node.value for node in blueprint.constants.values()]
    found += [rule.text for rule in blueprint.rules.values()]
    found += [f.default for shape in blueprint.shapes.values() for f in shape.fields.values()]
    return [node for node in [*found, blueprint.service.now] if node is not None]


def check_subset(blueprint: Blueprint) -> None:
    known = {*BUILT_INS, *blueprint.imported, *blueprint.shapes, *blueprint.aliases}
    known |= {*blueprint.constants, *blueprint.functions, *blueprint.rules}
    for expression in top_level_expressions(blueprint):
        if _refuse(blueprint, [expression], known, set()):
            blueprint.runnable = False
    for function in blueprint.code():
        nodes = [function.args, *function.body]
        if _refuse(blueprint, nodes, known, locals_of(function)):
            blueprint.refused.add(function)
    for shape in blueprint.shapes.values():
        for name, method in shape.methods.items():
            body = body_of(method)
            result = body[-1].value if body and isinstance(body[-1], ast.Return) else None
            returns = sum(isinstance(node, ast.Return) for node in walk(method))
            if name != "valid" and _refuse_phrases(
                blueprint, result if returns == 1 else None, method
            ):
                blueprint.refused.add(method)


def _refuse(
    blueprint: Blueprint, nodes: list[ast.AST] | list[ast.expr], known: set[str], local: set[str]
) -> bool:
    faults: list[tuple[ast.AST, str]] = []
    stack: list[ast.AST] = list(nodes)
    refused = False
    while stack:
        node = stack.pop()
        if not isinstance(node, _ALLOWED):
            other = f"{type(node).__name__} is not in the subset. Rewrite it with plain statements."
            faults.append((node, _INSTEAD.get(type(node), other)))
            continue
        stack += children(node)
        if fault := _fault(node, blueprint):
            faults.append((node if hasattr(node, "lineno") else next(children(node)), fault))
        if (
            isinstance(node, ast.Call)
            and callee(node) in ("choose", "some")
            and (given := keyword(node, "mentions"))
        ):
            refused |= _refuse_phrases(
                blueprint, given.body if isinstance(given, ast.Lambda) else None, node
            )
    if not any(isinstance(at, ast.stmt | ast.SetComp) for at, _ in faults):
        for name in (name for node in nodes for name in free(node) if name.id not in local):
            if name.id in _DECLARING:
                faults.append(
                    (name, f"{name.id} belongs in a top-level declaration. Move it there.")
                )
            elif name.id not in known:
                faults.append((name, _unknown(name.id, known | local)))
    for at, message in faults:
        blueprint.error(at, message)
    return refused or bool(faults)


def _unknown(name: str, known: set[str]) -> str:
    for module, names in IMPORTS.items():
        if name in names:
            return f'"{name}" is not imported. Add `from {module} import {name}`.'
    hint = _NAME_HINTS.get(name) or suggest(name, sorted(known))
    if hint.startswith("Use one of"):
        hint = f"Define it, or use a built-in: {' '.join(sorted(BUILT_INS))}."
    return f'"{name}" is not defined. {hint}'


def _fault(node: ast.AST, blueprint: Blueprint) -> str | None:
    match node:
        case ast.Constant(value=float(value)):
            return f'There is no float. Write Decimal("{value}").'
        case ast.Constant(value=int(value)) if abs(value) >= MAX_INT:
            return "This number does not fit in 64 bits. Use a smaller one."
        case ast.Constant(value=value) if not isinstance(value, str | int | None):
            return f"{value!r} is not a value of the language. Use text, a whole number or None."
        case ast.BinOp(op=ast.Pow()) | ast.AugAssign(op=ast.Pow()):
            return "`**` is not allowed. Multiply instead."
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if not isinstance(op, _ARITHMETIC):
            return "This operator is not allowed. Use + - * / // %, `and` or `or`."
        case ast.UnaryOp(op=ast.Invert()):
            return "`~` is not allowed. Use `not`."
        case ast.keyword(arg=None):
            return "`**` is not allowed. Name each argument."
        case ast.Dict(keys=keys) if None in keys:
            return "`**` is not allowed. Copy the dict with dict(d), then assign to it."
        case ast.arguments() if node.vararg or node.kwarg or node.posonlyargs:
            return "*args, **kwargs and / are not allowed. Name each parameter."
        case ast.Attribute(attr=name) if name.startswith("_"):
            return f'Attributes that begin with _ are not allowed. Remove ".{name}".'
        case ast.Name(id=name) | ast.arg(arg=name) if name.startswith("__"):
            return f'Names that begin with __ are not allowed. Remove or rename "{name}".'
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) if name in blueprint.rules:
            return f"{name} is a rule. Give this local another name."
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Store()):
            return "Assigning to a slice is not allowed. Build a new list."
        case ast.Compare(ops=ops, comparators=sides):
            for test, side in zip(ops, sides, strict=True):
                plain = isinstance(side, ast.Constant) and isinstance(side.value, bool | None)
                if isinstance(test, ast.Is | ast.IsNot) and not plain:
                    return "`is` compares with None only. Use == or !=."
        case ast.comprehension(is_async=1):
            return "`async` is not allowed. Remove it."
        case ast.Expr(value=value) if not isinstance(value, ast.Call | ast.Constant):
            return "This expression's value is not used. Assign it, or remove it."
    return None


def _refuse_phrases(blueprint: Blueprint, listed: ast.expr | None, at: ast.AST) -> bool:
    if not isinstance(listed, ast.List) or not listed.elts:
        blueprint.error(
            at,
            "Mentions are one list literal of phrases: `return [...]`, or `mentions=lambda v: "
            "[...]`.",
        )
        return True
    bad = [phrase for phrase in listed.elts if not is_text(phrase) and not _is_mention(phrase)]
    for phrase in bad:
        blueprint.error(
            phrase,
            'Write a phrase as an f-string, or as Mention(f"...", when=...) with at most one of '
            "least= and most=.",
        )
    return bool(bad)


def _is_mention(node: ast.expr) -> bool:
    if not isinstance(node, ast.Call) or callee(node) != "Mention":
        return False
    names = {option.arg for option in node.keywords} - {"when"}
    return len(node.args) == 1 and is_text(node.args[0]) and names in (set(), {"least"}, {"most"})
