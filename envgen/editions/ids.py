"""Other patterns for ids."""

import ast
import re

from envgen.blueprint.model import Blueprint
from envgen.editions.picking import pick
from envgen.editions.texts import Texts
from envgen.runtime.shapes import Shape
from envgen.runtime.syntax import callee, keyword

# How many consonants of the entity's noun replace the prefix as written. They spell no word that
# a user listens for, as REFUND would, and are capitals, since a tool may call `upper()` on an id.
_LETTERS = (0, 3, 6)
_SEPARATORS = ("-", "", "_")
_TAILS = ("", "#", "###", "?")
_SHORTEST = 5  # or the words "room-101" would be heard as an id
_DESCRIBED = re.compile(r"\b(digit|letter)s?\b[^.]{0,30}\bids?\b|\bids?\b[^.]{0,30}\bdigit", re.I)


def change_ids(blueprint: Blueprint, texts: Texts, edition: int) -> None:
    """Edits the blueprint's tree. A pattern that its code or its words rely on stays."""
    text = "\n".join([*texts.others, *(str(node.value) for node in texts.explaining)])
    if _DESCRIBED.search(text) or any(map(_takes_an_id_apart, ast.walk(blueprint.tree))):
        return
    sizes = [len(_LETTERS), len(_SEPARATORS), len(_TAILS)]
    letters, separator, tail = pick(sizes, edition, f"ids/{blueprint.service.name}")
    calls = [node for node in ast.walk(blueprint.tree) if isinstance(node, ast.Call)]
    given = {callee(call) for call in calls if keyword(call, "id")}
    patterns = [shape.pattern or "" for shape in blueprint.entities.values()]
    taken = {re.sub("[^A-Z].*", "", pattern) for pattern in patterns}
    for shape in blueprint.entities.values():
        parts = re.fullmatch(r"([A-Z]+)(-?)([#?]{1,32})", shape.pattern or "")
        if parts is None or shape.name in given:
            continue
        if re.search(rf"(?<![A-Za-z]){parts[1]}{parts[2] or '(?![A-Za-z])'}", text):
            continue
        prefix = _consonants(shape)[: _LETTERS[letters]]
        prefix = prefix if prefix and prefix not in taken else parts[1]
        taken.add(prefix)
        body = parts[3].ljust(_SHORTEST, "#")
        option = next(option for option in shape.node.keywords if option.arg == "id")
        option.value = ast.Constant(prefix + _SEPARATORS[separator] + body + _TAILS[tail])


def _consonants(shape: Shape) -> str:
    noun = shape.table.rpartition("_")[2].upper()
    return re.sub("[^A-Z]|[AEIOUY]", "", noun).ljust(3, "X")


def _takes_an_id_apart(node: ast.AST) -> bool:
    match node:
        case (
            ast.Subscript(value=ast.Attribute(attr="id"))
            | ast.Attribute(value=ast.Attribute(attr="id"))
            | ast.Call(func=ast.Name(id="int" | "len"), args=[ast.Attribute(attr="id")])
        ):
            return True
    return False
