"""Another layout of the policy, and other shapes of results and errors."""

import ast
import re
from itertools import groupby

from envgen.blueprint.edition import CHOICES
from envgen.blueprint.model import Blueprint, Edition, defined_name
from envgen.editions.picking import pick
from envgen.runtime.syntax import callee

_BY_PLACE = re.compile(r"rules? (above|below)|(above|previous|preceding|next|following) rule", re.I)


def lay_out(blueprint: Blueprint, number: int) -> None:
    """Edits the blueprint's tree: reorders its rules, and declares the edition in its service."""
    name, body = blueprint.service.name, blueprint.tree.body
    # Only rules that stand together change places, so those of a fused service stay together.
    runs = [list(run) for _, run in groupby(body, lambda n: defined_name(n) in blueprint.rules)]
    of_rules = [run for run in runs if defined_name(run[0]) in blueprint.rules]
    if any(_BY_PLACE.search(ast.unparse(rule.text)) for rule in blueprint.rules.values()):
        of_rules = []
    left = [len(run) - at for run in of_rules for at in range(len(run))]
    sizes = [len(CHOICES["rules"]), len(CHOICES["order"]), *left]
    rules, order, *places = pick(sizes, number, f"layout/{name}")
    for run in of_rules:
        run[:] = [run.pop(places.pop(0)) for _ in range(len(run))]
    body[:] = [node for run in runs for node in run]
    sizes = [len(CHOICES["results"]), len(CHOICES["errors"])]
    results, errors = pick(sizes, number, f"envelope/{name}")
    edition = Edition(
        number,
        CHOICES["rules"][rules],
        CHOICES["order"][order],
        CHOICES["results"][results],
        CHOICES["errors"][errors],
    )
    values = (getattr(node, "value", None) for node in body)
    service = next(v for v in values if isinstance(v, ast.Call) and callee(v) == "Service")
    written = ast.parse(repr(edition._asdict()), mode="eval").body
    service.keywords.append(ast.keyword("edition", written))
