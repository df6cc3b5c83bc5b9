"""The user's own tools: `@tool(user=[...])`. An agent can reach them only by asking."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from envgen.blueprint.effects import Analysis
from envgen.blueprint.model import Blueprint, Tool
from envgen.runtime.shapes import Field

MAX_ACTIONS = 60


def read_names(blueprint: Blueprint, node: ast.expr | None) -> tuple[str, ...]:
    """The phrases of `user=`."""
    if node is None:
        return ()
    items = node.elts if isinstance(node, ast.List) else []
    found = [i.value for i in items if isinstance(i, ast.Constant) and isinstance(i.value, str)]
    if not found or len(found) < len(items):
        blueprint.error(node, 'user= takes a list of phrases. Write user=["restart the router"].')
    return tuple(found)


def option_of(tool: Tool) -> Field | None:
    """The parameter that the agent's words must settle."""
    return next((f for f in tool.parameters.values() if f.type.kind == "Literal"), None)


def namings(tool: Tool) -> Iterator[tuple[Any, list[str]]]:
    """Each option of a user's tool, or None, with the phrases that name it."""
    option = option_of(tool)
    for value in option.type.values if option else (None,):
        slot, words = f"{{{option.name}}}" if option else "{}", str(value).replace("_", " ")
        yield value, [phrase.replace(slot, words) for phrase in tool.user]


def check_device(blueprint: Blueprint) -> None:
    theirs = [tool for tool in blueprint.tools.values() if tool.user]
    if not theirs:
        return
    taken: dict[tuple[str, str], str] = {}
    for tool in theirs:
        _check_signature(blueprint, tool)
        for phrase in (phrase for _, phrases in namings(tool) for phrase in phrases):
            key = blueprint.service_of(tool.node.name), phrase.casefold()
            if not re.fullmatch(r"\w[\w' -]* [\w' -]*\w", phrase) or len(phrase) > 80:
                blueprint.error(
                    tool.node,
                    f'"{phrase[:80]}" cannot name an action. Write a verb and a few more words, '
                    "with no punctuation, and nothing in braces but the Literal parameter.",
                )
            elif key in taken:
                blueprint.error(
                    tool.node,
                    f'"{phrase}" already names {taken[key]}. Reword it, and put the Literal '
                    "parameter, if there is one, in braces in every phrase.",
                )
            taken[key] = tool.name
    services = [blueprint.service_of(t.node.name) for t in theirs for _ in namings(t)]
    if max(map(services.count, set(services))) > MAX_ACTIONS:
        blueprint.error(theirs[0].node, f"A user can do at most {MAX_ACTIONS} things. Drop some.")
    _check_privacy(blueprint, theirs)


def _check_signature(blueprint: Blueprint, tool: Tool) -> None:
    others = [f.type for f in tool.parameters.values() if f is not option_of(tool)]
    if len(others) != 1 or others[0].kind != "entity" or others[0].name not in blueprint.accounts:
        blueprint.error(
            tool.node,
            f"{tool.node.name} is the user's, so it takes the user, and at most one Literal "
            "besides. Change its parameters.",
        )
    if tool.returns.kind != "str" or tool.ends:
        blueprint.error(
            tool.node,
            f"{tool.node.name} is the user's. Return a str, in which they say what they see, and "
            "leave out ends=.",
        )


def _check_privacy(blueprint: Blueprint, theirs: list[Tool]) -> None:
    """What the user's tools change is the device, which no tool of the agent's may reach."""
    analysis = Analysis(blueprint)
    device = {entity for tool in theirs for entity, _ in analysis.total(tool.node.name).writes}
    for name, tool in blueprint.tools.items():
        effects = analysis.total(name)
        reached = {entity for entity, _ in effects.reads | effects.writes}
        reached |= {part.name for part in tool.returns.walk() if part.kind == "entity"}
        for entity in () if tool.user else sorted(reached & device):
            blueprint.error(
                tool.node,
                f"{name} reaches {entity}, which the user's tools change, and so only they may "
                "see. Keep the device's state in an entity that no other tool touches.",
            )
