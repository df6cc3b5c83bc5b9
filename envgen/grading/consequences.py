"""The figure that a user is asked to agree to, and whether they do."""

from decimal import Decimal
from typing import Any

from envgen.blueprint.consent import figure_type
from envgen.engine.program import Program
from envgen.grading.task import Turn
from envgen.runtime.caching import owned_cache
from envgen.runtime.shapes import Field


@owned_cache()
def consequence(program: Program, name: str) -> Field | None:
    """What a kind of request can need consent to. Its `description` is the blueprint's name."""
    blueprint = program.blueprint
    request = blueprint.requests.get(name)
    checked = program.analysis.of(request.handling, request.node).rules if request else set()
    rules = [rule for rule in blueprint.rules.values() if rule.figure and rule.name in checked]
    if not rules:
        return None
    about = program.language.joined("or", dict.fromkeys(rule.figure for rule in rules))
    return Field("", "", figure_type(blueprint, rules[0].name), 0, description=about)


def acceptable(turn: Turn, field: Field, figure: Any) -> bool:
    if "preference" not in turn or figure is None:
        return True
    order: Any = str if field.type.kind in ("date", "datetime") else Decimal
    figure, limit = order(figure), order(turn["preference"]["limit"])
    return bool(figure <= limit if turn["preference"]["bound"] == "at_most" else figure >= limit)
