"""What a user can do on their own device, and how the reference agent asks for it."""

import ast
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from envgen.blueprint.device import namings, option_of
from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.grading.task import Call
from envgen.runtime.caching import owned_cache
from envgen.runtime.syntax import walk


class Step(NamedTuple):
    """A tool of the user's, with one of its options. The first phrase is its name."""

    tool: Tool
    option: Any
    phrases: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.phrases[0]


@owned_cache()
def steps(program: Program) -> tuple[Step, ...]:
    theirs = [tool for tool in program.tools.values() if tool.user]
    return tuple(Step(t, option, (*phrases,)) for t in theirs for option, phrases in namings(t))


@owned_cache()
def steps_for(program: Program, request: str) -> tuple[Step, ...]:
    """What the user will do during a kind of request: nothing, unless its handling needs them."""
    blueprint, found = program.blueprint, program.blueprint.requests.get(request)
    if not (found and steps(program)):
        return ()
    used = program.analysis.of(found.handling, found.node).names
    theirs = {blueprint.service_of(n) for n, t in blueprint.tools.items() if t.user and n in used}
    return tuple(s for s in steps(program) if blueprint.service_of(s.tool.node.name) in theirs)


@owned_cache()
def proof_of(program: Program, request: str) -> Step | None:
    """How the user tells whether it works: by the check with which the handling ends."""
    last = program.blueprint.requests[request].handling[-1]
    names = {node.id for node in walk(last) if isinstance(node, ast.Name)}
    found = [s for s in steps(program) if s.tool.node.name in names]
    return found[0] if len(found) == 1 and found[0].tool.name not in program.writers else None


def through_user(
    program: Program, make: Callable[[Any, Sequence[Call]], object]
) -> Callable[[Any, Sequence[Call]], object]:
    """`make`, except that the user is asked for the calls that are theirs."""

    def ask_or_make(episode: Any, calls: Sequence[Call]) -> None:
        for theirs, run in groupby(calls, lambda call: call["name"] in program.lent):
            if not theirs:
                make(episode, list(run))
            for call in run if theirs else ():
                episode.reply(
                    program.language["agent"]["step"].format(step=_step(program, call).name)
                )

    return ask_or_make if program.lent else make


def _step(program: Program, call: Call) -> Step:
    tool = program.tools[call["name"]]
    field = option_of(tool)
    option = field and call["arguments"].get(
        field.wire, program.default(field) if field.default else None
    )
    return next(step for step in steps(program) if step.tool is tool and step.option == option)


def call_of(step: Step, accounts: Sequence[Any]) -> Call:
    """`accounts` are the user's rows."""
    arguments = {
        field.wire: step.option
        if field is option_of(step.tool)
        else next((row.id for row in accounts if row.table.name == field.type.name), None)
        for field in step.tool.parameters.values()
    }
    return Call(name=step.tool.name, arguments=arguments)
