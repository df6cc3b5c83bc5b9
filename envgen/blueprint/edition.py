"""Reading `Service(edition=...)`, which envgen writes into the blueprint of an edition."""

import ast
from itertools import permutations
from typing import Any

from envgen.blueprint.model import Blueprint, Edition
from envgen.runtime.envelope import ERRORS, RESULTS

# The first of each is that of edition 0.
CHOICES: dict[str, list[Any]] = {
    "rules": ["bullets", "numbered", "paragraphs", "table", "cited"],
    "order": list(permutations(Edition().order)),
    "results": list(RESULTS),
    "errors": list(ERRORS),
}


def read_edition(blueprint: Blueprint, node: ast.expr | None) -> Edition:
    if node is None:
        return Edition()
    try:
        edition = Edition(**ast.literal_eval(node))
    except (ValueError, TypeError):
        edition = Edition()
    numbered = type(edition.number) is int and edition.number > 0
    if numbered and all(getattr(edition, name) in known for name, known in CHOICES.items()):
        return edition
    blueprint.error(node, "edition= is written by `envgen generate --edition`. Remove it.")
    return Edition()
