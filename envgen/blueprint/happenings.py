"""Happenings: `@tool(news=...)`. They are the world's doing, which an agent can only wait for."""

import ast

from envgen.blueprint.effects import Analysis
from envgen.blueprint.model import Blueprint, Tool
from envgen.runtime.syntax import callee, walk

MAX_HOURS = 366 * 24


def moving_the_clock(blueprint: Blueprint) -> set[str]:
    """The happenings that take time, and the functions that wait for them."""
    timed = {name for name, tool in blueprint.tools.items() if tool.hours}
    if not timed:
        return timed
    analysis = Analysis(blueprint)
    return timed | {name for name in blueprint.functions if analysis.total(name).names & timed}


def check_happenings(blueprint: Blueprint) -> None:
    for tool in blueprint.tools.values():
        if tool.hours and not tool.news:
            blueprint.error(
                tool.node,
                "Only a happening takes time. Add news=, with what the user says when it is over.",
            )
    happenings = {name: tool for name, tool in blueprint.tools.items() if tool.news}
    if not happenings:
        return
    analysis = Analysis(blueprint)
    for tool in happenings.values():
        _check_one(blueprint, analysis, tool)
    for name, tool in blueprint.tools.items():
        for other in sorted(analysis.total(name).names & happenings.keys()):
            blueprint.error(
                tool.node, f"{name} calls the happening {other}. Call that in a handling only."
            )
    for request in blueprint.requests.values():
        for other in sorted(analysis.of(request.draws, request.node).names & happenings.keys()):
            blueprint.error(request.node, f"{other} is a happening. Wait for it after say.")
    if blueprint.world:
        for other in sorted(analysis.total(blueprint.world.name).names & happenings.keys()):
            blueprint.error(
                blueprint.world, f"The world cannot wait for {other}. Share a helper with it."
            )
    for node in walk(*blueprint.functions.values()):
        attempted = (
            node.args[:1] if isinstance(node, ast.Call) and callee(node) == "attempt" else []
        )
        if any(ast.unparse(first) in happenings for first in attempted):
            blueprint.error(node, "No rule can forbid a happening. Call it without attempt.")


def _check_one(blueprint: Blueprint, analysis: Analysis, tool: Tool) -> None:
    node, effects = tool.node, analysis.total(tool.node.name)
    returns = node.returns is not None and ast.unparse(node.returns) != "None"
    if tool.parameters or returns or tool.ends or tool.user:
        blueprint.error(
            node,
            f"A happening is the same for everyone, and shows nothing. Write `def {node.name}() -> "
            "None`, without ends= or user=, and let a read tool show what came of it.",
        )
        blueprint.refused.add(node)
    if effects.rules or effects.names & {"require", "caller"}:
        blueprint.error(
            node,
            f"{node.name} is a happening, which nobody does and nothing stops. Take out its rule "
            "checks, require and caller, also from what it calls, and use `if`.",
        )
    if not 0 <= tool.hours <= MAX_HOURS:
        blueprint.error(node, f"hours= is at most {MAX_HOURS:,}, which is a year.")
        blueprint.refused.add(node)
    elif not (tool.hours or effects.writes):
        blueprint.error(node, f"Nothing happens in {node.name}. Change a row, or give hours=.")
