"""From a blueprint's source to that of one of its editions."""

import ast
from hashlib import sha256
from typing import NamedTuple

from envgen.blueprint.model import Blueprint
from envgen.blueprint.parse import parse
from envgen.blueprint.problems import BlueprintError, Problem
from envgen.blueprint.varying import with_values
from envgen.check.varying import stale_texts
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


class Edited(NamedTuple):
    """An edition's blueprint, and the warnings about texts that may not have followed it."""

    whole: Fused
    warnings: list[Problem]


def make_edition(source: str, filename: str, number: int, own_data: bool = False) -> Edited:
    """With `own_data` the rows come from files, whose ids and columns must still fit."""
    if not number:
        return Edited(Fused(source, filename, {}), [])
    original = parse(source, filename)
    if already := original.service.edition.number:
        raise UsageError(
            f"{filename} is already edition {already}. Drop --edition, or give the blueprint that "
            "it was made from."
        )
    problems = list(stale_texts(Program(original)))
    if any(problem.severity == "error" for problem in problems):
        raise BlueprintError(problems)
    varying = original.varying
    places = pick(list(map(len, varying.values())), number, f"numbers/{original.service.name}")
    chosen = {name: varying[name][at] for name, at in zip(varying, places, strict=True)}
    blueprint = parse(with_values(original, chosen), filename)
    texts = Texts(blueprint)
    if not own_data:
        change_ids(blueprint, texts, number)
    rename(blueprint, texts, number, keep_references=own_data)
    lay_out(blueprint, number)
    return Edited(_source(blueprint), problems)


def seed_of(seed: int, edition: int) -> int:
    """An edition has a world of its own, or its test users would be another's to train on."""
    if not edition:
        return seed
    return int.from_bytes(sha256(f"{seed}/{edition}".encode()).digest()[:6])


def _source(blueprint: Blueprint) -> Fused:
    docstring, *body = blueprint.tree.body
    head = [docstring, *(node for node in body if isinstance(node, ast.ImportFrom))]
    if any(callee(node) == "Wire" for node in ast.walk(blueprint.tree)):
        missing = {name: m for name, m in _IMPORTS.items() if name not in blueprint.imported}
        head += [ast.ImportFrom(module, [ast.alias(name)], 0) for name, module in missing.items()]
    rest = [(node, blueprint) for node in body if not isinstance(node, ast.ImportFrom)]
    return written(blueprint.filename, ast.unparse(ast.Module(head, [])), rest)
