"""Why a call came to nothing, though it broke no rule: it failed, or all was already so."""

import ast
from functools import lru_cache

from envgen.blueprint.effects import ROWS, Cell
from envgen.blueprint.model import Tool
from envgen.engine.calls import perform
from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.runtime.run import Query, Read, Run
from envgen.runtime.syntax import callee, walk
from envgen.runtime.values import Row


def deciding_reads(state: State, user: Row, tool: Tool, arguments: dict[str, object]) -> list[Read]:
    """What an agent could see beforehand. It is empty unless that settles the request."""
    program, run = state.world.program, Run(state.fork(), user, watch=1)
    stop = perform(run, tool, arguments, show=False).stop
    if stop:
        cells = _required(program, stop.line)
        if _another_way(program, tool, cells):
            return []
        return [read for read in run.reads if _cell(read) in cells]
    if any(run.state.values(row) != old for row, old in run.before.items()):
        return []  # a note or a spelling would change, so it is not already so
    cells = program.analysis.total(tool.name).writes
    facts = [(row, at) for row in run.before for at in range(len(row.table.fields))]
    return [fact for fact in facts if _cell(fact) in cells] or run.reads


def rules_behind(state: State, user: Row, tool: Tool, arguments: dict[str, object]) -> list[str]:
    """The rules that a call would break if no `require` stopped it first."""
    run = Run(state.fork(), user)
    run.probing, run.broken = True, [""]  # once a rule is broken, a probe passes every `require`
    perform(run, tool, arguments, show=False)
    return run.broken[1:]


def _another_way(program: Program, tool: Tool, obstacles: set[Cell]) -> bool:
    """Whether other tools might give the user what they want, so that it is not impossible.

    They may edit the row that a new one would duplicate, or empty a field that is taken.
    """
    own = program.analysis.total(tool.name)
    names = program.writers - program.waits - {tool.name}
    others = [program.analysis.total(name).writes for name in names]
    for entity, name in set().union(*others):
        if name == ROWS:
            continue
        if entity in own.creates and any(entity == other for other, _ in obstacles):
            return True
        kind = program.blueprint.entities[entity].fields[name].type.kind
        if kind == "optional" and (entity, name) in obstacles & own.writes:
            return True
    return False


def _cell(read: Read) -> Cell:
    if isinstance(read, Query):
        return read.table.name, ROWS
    return read[0].table.name, read[0].table.fields[read[1]].name


@lru_cache(maxsize=1024)
def _required(program: Program, line: int) -> set[Cell]:
    """The fields that the condition of the `require` on a line reads."""
    for function in program.blueprint.functions.values():
        for node in walk(function):
            if isinstance(node, ast.Call) and callee(node) == "require" and node.lineno == line:
                return program.analysis.of(node.args[:1], function).reads
    return set()
