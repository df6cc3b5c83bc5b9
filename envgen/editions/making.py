"""From a blueprint's source to that of one of its editions."""

import ast
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from envgen.blueprint.declarations import read_declarations
from envgen.blueprint.model import Blueprint
from envgen.blueprint.parse import parse, syntax_tree
from envgen.blueprint.problems import BlueprintError, Problem
from envgen.blueprint.varying import with_values
from envgen.check.varying import stale_constants
from envgen.editions.ids import change_ids
from envgen.editions.layout import lay_out
from envgen.editions.names import rename
from envgen.editions.picking import pick
from envgen.editions.texts import Texts
from envgen.engine.program import Program
from envgen.errors import UsageError
from envgen.fusion.merging import Fused, written
from envgen.runtime.syntax import callee

_IMPORTS = {"Annotated": "typing", "Wire": "envgen.blueprint"}


class Original(NamedTuple):
    """A sound blueprint, the constants that editions may vary, and why any other stays."""

    blueprint: Blueprint
    varying: dict[str, list[int | Decimal]]
    warnings: list[Problem]


@lru_cache(maxsize=1)
def read_original(source: str, filename: str) -> Original:
    """What all the editions of a blueprint share."""
    blueprint = parse(source, filename)
    if already := blueprint.service.edition.number:
        raise UsageError(
            f"{filename} is already edition {already}. Drop --edition, or give the blueprint that "
            "it was made from."
        )
    stale = list(stale_constants(Program(blueprint)))
    if any(problem.severity == "error" for _, problem in stale):
        raise BlueprintError(problem for _, problem in stale)
    staying = {name for name, _ in stale}
    return Original(
        blueprint,
        {name: values for name, values in blueprint.varying.items() if name not in staying},
        [
            replace(p, message=f"{p.message} Until then {name} stays as written.")
            for name, p in stale
        ],
    )


def make_edition(original: Original, number: int, own_data: bool = False) -> Fused:
    """With `own_data` the rows come from files, whose ids and columns must still fit."""
    first, varying, _ = original
    places = pick(list(map(len, varying.values())), number, f"numbers/{first.service.name}")
    chosen = {name: varying[name][at] for name, at in zip(varying, places, strict=True)}
    source = with_values(first, chosen)
    blueprint = Blueprint(source, first.filename, syntax_tree(source, first.filename))
    read_declarations(blueprint)
    texts = Texts(blueprint)
    if not own_data:
        change_ids(blueprint, texts, number)
    rename(blueprint, texts, number, keep_references=own_data)
    lay_out(blueprint, number)
    return _source(blueprint)


def _source(blueprint: Blueprint) -> Fused:
    docstring, *body = blueprint.tree.body
    head = [docstring, *(node for node in body if isinstance(node, ast.ImportFrom))]
    if any(callee(node) == "Wire" for node in ast.walk(blueprint.tree)):
        missing = {name: m for name, m in _IMPORTS.items() if name not in blueprint.imported}
        head += [ast.ImportFrom(module, [ast.alias(name)], 0) for name, module in missing.items()]
    rest = [(node, blueprint) for node in body if not isinstance(node, ast.ImportFrom)]
    return written(blueprint.filename, ast.unparse(ast.Module(head, [])), rest)
