"""Finds numbers that a rule's check uses and its text does not give."""

import ast
import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from envgen.blueprint.effects import checked_rule
from envgen.blueprint.problems import Problem
from envgen.engine.program import Program
from envgen.runtime.syntax import callee, children, walk
from envgen.runtime.values import parts

_COUNTING = "two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: Decimal(n) for n, word in enumerate(_COUNTING.split(), 2)} | {
    "twice": Decimal(2), "double": Decimal(2), "half": Decimal(2), "quarter": Decimal(4),
    "week": Decimal(7), "year": Decimal(365), "noon": Decimal(12), "weekday": Decimal(5),
    "weekend": Decimal(5), "halv": Decimal(2), "third": Decimal(3), "fortnight": Decimal(14),
}  # fmt: skip
_UNITS = {
    "minute": [60],
    "hour": [60, 3600],
    "day": [24],
    "week": [7],
    "month": [30],
    "year": [365, 12],
}


def unstated_numbers(program: Program) -> Iterator[Problem]:
    blueprint, analysis = program.blueprint, program.analysis
    for function in blueprint.functions.values():
        for node in walk(function):
            if rule := checked_rule(blueprint, node):
                nodes = [node, *analysis.feeding(function, only=node)]
                yield from _unstated(program, f"check of {rule}", rule.lower(), nodes, function)
    for name, duty in blueprint.duties.items():
        yield from _unstated(program, f"duty {name}", duty.rule, duty.node.body, duty.node)


def _unstated(
    program: Program, what: str, rule: str, code: Sequence[ast.AST], function: ast.FunctionDef
) -> Iterator[Problem]:
    blueprint, analysis = program.blueprint, program.analysis
    names = analysis.own(code, function).names
    if function.name in blueprint.duties:  # the tools that it calls answer for themselves
        names -= blueprint.tools.keys()
    nodes = [*code, *(blueprint.functions[name] for name in analysis.reached(names))]
    given = in_text(program.rules[rule])
    used = dict.fromkeys(n for each in nodes for n in _in_code(program, each))
    if missing := [f"{n.normalize():f}" for n in used if abs(n) not in given]:
        message = (
            f"The {what} uses {', '.join(missing)}, which its text does not give. State it in the "
            "rule, since agents see only the text."
        )
        yield blueprint.problem(code[0], message, "warning")


def in_text(text: str) -> set[Decimal]:
    """The numbers in a text, with what they come to as fractions or in smaller units."""
    text = text.lower()
    found = {
        Decimal(n.replace(",", "")) for n in re.findall(r"\d{1,18}(?:,\d{3})*(?:\.\d+)?", text)
    }
    found |= {number for word, number in _WORDS.items() if re.search(rf"\b{word}", text)}
    factors = [factor for unit, each in _UNITS.items() if unit in text for factor in each]
    found |= {number * factor for number in (*found, Decimal(1)) for factor in factors}
    if re.search(r"%|per ?cent|half|quarter", text):
        shares = {n / 100 for n in found} | {1 / n for n in found if n in (2, 4)}
        found |= {
            Decimal(100),
            *shares,
            *(1 - s for s in shares),
            *(1 + s for s in shares),
            *(100 - n for n in found),
        }
    return found | {Decimal(0), Decimal(1)}


def _in_code(program: Program, node: ast.AST) -> Iterator[Decimal]:
    inner = list(children(node))
    match node:
        case ast.Constant(value=int(whole)):
            yield Decimal(whole)
        case ast.Call(args=[ast.Constant(value=str(text))]) if callee(node) in ("Decimal", "Money"):
            yield from [Decimal(text)] if re.fullmatch(r"-?\d{1,18}(\.\d+)?", text) else []
        case ast.Compare(left=ast.Call(func=ast.Attribute(attr="weekday" | "isoweekday"))):
            inner = []  # a text names its days
        case ast.Call(args=[value, _]) if callee(node) == "round":
            inner = [value]
        case (
            ast.Call(func=ast.Attribute(value=value, attr="quantize")) | ast.Subscript(value=value)
        ):
            inner = [value]
        case ast.Name(id=name) if name in program.blueprint.constants:
            for part in parts(program.constant(name)):
                if isinstance(part, timedelta):
                    yield Decimal(part // timedelta(hours=1) if part.seconds else part.days)
                elif type(part) in (int, Decimal):
                    yield Decimal(part)
    for child in inner:
        yield from _in_code(program, child)
