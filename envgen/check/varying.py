"""Finds texts that would not follow a varying number into another edition."""

import ast
import re
from collections.abc import Iterator
from decimal import Decimal

from envgen.blueprint.effects import checked_rule
from envgen.blueprint.problems import Problem
from envgen.blueprint.varying import followed
from envgen.check.rule_numbers import in_text
from envgen.engine.program import Program
from envgen.runtime.syntax import walk

_NUMBER = r"[0-9]{1,18}(?:,[0-9]{3})*(?:\.[0-9]+)?"


def stale_texts(program: Program) -> Iterator[Problem]:
    return (problem for _, problem in stale_constants(program))


def stale_constants(program: Program) -> Iterator[tuple[str, Problem]]:
    """Each constant that some text would not follow, with the problem that says so."""
    blueprint = program.blueprint
    if not blueprint.varying or blueprint.service.edition.number:  # as written, it was checked
        return
    stating = {name: followed(blueprint, [rule.text]) for name, rule in blueprint.rules.items()}
    stated = {constant for constants in stating.values() for constant in constants}
    reported = set()
    for function in blueprint.functions.values():
        for node in walk(function):
            if rule := checked_rule(blueprint, node):
                given = in_text(program.rules[rule.lower()])
                feeding = program.analysis.feeding(function, only=node)
                for name in followed(blueprint, [node, *feeding]):
                    # A rule may leave a number to another, but must not spell out today's value.
                    spelt = abs(blueprint.varying[name][0]) in given - {0, 1}
                    if name not in stating[rule] and (spelt or name not in stated):
                        reported.add(name)
                        message = (
                            f"The check of {rule} uses {name}, which varies, and its text does "
                            f"not follow. Make the text an f-string with {{{name}}} in it."
                        )
                        yield name, blueprint.problem(blueprint.rules[rule].text, message)
    yield from _untold(program, stated | reported)
    for tool in blueprint.tools.values():
        described = " ".join([tool.description, *(p.description for p in tool.parameters.values())])
        written = {Decimal(n.replace(",", "")) for n in re.findall(_NUMBER, described)}
        for name in followed(blueprint, [tool.node]):
            if (value := blueprint.varying[name][0]) in written:
                message = (
                    f"The docstring of {tool.name} gives {value}, and a docstring cannot follow "
                    f"{name}, which varies. Leave the number to a rule."
                )
                yield name, blueprint.problem(tool.node, message, "warning")


def _untold(program: Program, told: set[str]) -> Iterator[tuple[str, Problem]]:
    """A handling may use only what the agent can know: from a rule, or from the user."""
    blueprint = program.blueprint
    for request in blueprint.requests.values():
        tools = blueprint.tools.keys()
        own: list[ast.AST] = [
            node
            for node in walk(*request.handling)
            if isinstance(node, ast.Name) and node.id not in tools
        ]
        said = [followed(blueprint, [wording]) for wording in request.wordings]
        for name in followed(blueprint, own):
            if name not in told and not all(name in each for each in said):
                message = (
                    f"The handling of {request.name} uses {name}, which varies, and no rule's text "
                    f"follows it. State it in a rule, as an f-string with {{{name}}} in it."
                )
                yield name, blueprint.problem(request.node, message, "warning")
