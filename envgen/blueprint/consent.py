"""Checks on consent, preferences and the verifying of callers."""

import ast
from dataclasses import replace

from envgen.blueprint.effects import checked_rule
from envgen.blueprint.model import Blueprint
from envgen.errors import suggest
from envgen.runtime.shapes import ANY, Type
from envgen.runtime.syntax import callee, is_text, walk

_FIGURES = ("Money", "Decimal", "int", "date", "datetime")
_PROOFS = ("str", "date", "int")


def figure_type(blueprint: Blueprint, rule: str) -> Type:
    """What the user must be told under a rule of consent. An amount, unless the code shows more."""
    calls = [n for n in walk(*blueprint.functions.values()) if checked_rule(blueprint, n) == rule]
    kinds = {blueprint.types.get(a, ANY).bare.kind for c in calls for a in getattr(c, "args", ())}
    return Type(next((kind for kind in ("int", "date", "datetime") if kinds == {kind}), "Money"))


def check_consent(blueprint: Blueprint) -> None:
    opening = [request.handling[0] for request in blueprint.requests.values() if request.preference]
    for node in walk(*blueprint.code()):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            _check_use(blueprint, node, node.func.attr)
        elif isinstance(node, ast.Expr) and callee(node.value) == "prefer":
            assert isinstance(node.value, ast.Call)
            args, limits = node.value.args, [option.arg for option in node.value.keywords]
            sound = len(args) == 1 and is_text(args[0]) and limits in (["at_most"], ["at_least"])
            if "prefer" in blueprint.imported and not (sound and node in opening):
                blueprint.error(
                    node,
                    'Write prefer(f"Only if it is {limit} or less.", at_most=limit), or at_least=, '
                    "once and straight after say.",
                )
    user = blueprint.entities.get(blueprint.service.user)
    for number, rule in enumerate([rule for rule in blueprint.rules.values() if rule.verifies]):
        field = user.fields.get(rule.verifies) if user else None
        if number or blueprint.service.signed_in:
            fault = "Only one rule may have verifies=, and none where the user is signed in."
        elif field is None or field.type.kind not in _PROOFS:
            known = [n for n, f in user.fields.items() if f.type.kind in _PROOFS] if user else []
            fault = f"verifies= names a str, date or int field. {suggest(rule.verifies, known)}"
        else:
            continue
        blueprint.error(rule.text, fault)
        blueprint.rules[rule.name] = replace(rule, verifies="")  # so that the rest can still run


def _check_use(blueprint: Blueprint, node: ast.Call, method: str) -> None:
    if name := checked_rule(blueprint, node):
        rule = blueprint.rules[name]
        kind = blueprint.types.get(node.args[0], ANY).bare.kind if node.args else "Any"
        if rule.verifies:
            blueprint.error(node, f"{name} is about the conversation, so no tool checks it.")
        elif (method == "consent") != bool(rule.figure) or (rule.figure and rule.enforced):
            blueprint.error(
                node,
                f'{name}.consent(figure) goes with Rule(..., figure="the fee"), which is never '
                "enforced, and .check(condition) with any other rule.",
            )
        elif rule.figure and kind not in (*_FIGURES, "Any"):
            blueprint.error(node, "consent takes an amount, a whole number, a date or a datetime.")
