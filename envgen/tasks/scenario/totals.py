"""The numbers that tools keep, such as a balance or a count. A setup may not simply set them."""

import ast

from envgen.blueprint.effects import Cell
from envgen.engine.program import Program
from envgen.runtime.syntax import callee, walk
from envgen.tasks.scenario.field_stats import NUMBERS


class Totals:
    """`kept` are the numbers that a tool works out, and `running` those that it adds to.

    `ledgers` has the entities whose rows are made by a tool that also adds to a total.
    """

    def __init__(self, program: Program) -> None:
        analysis, blueprint = program.analysis, program.blueprint
        self.kept: set[Cell] = set()
        self.running: set[Cell] = set()
        self.ledgers: dict[str, set[Cell]] = {}
        for tool in program.tools.values():
            running = set()
            for name in analysis.reached([tool.node.name]):
                function = blueprint.functions[name]
                for node in walk(function):
                    if isinstance(node, ast.Assign | ast.AugAssign):
                        effects = analysis.own([node], function)
                        cells = {c for c in effects.writes if _is_number(program, c)}
                        given = ast.unparse(node.value) in tool.parameters
                        if cells & effects.reads:
                            running |= cells
                        elif not (given or callee(node.value) in blueprint.entities):
                            self.kept |= cells
            self.running |= running
            for entity in analysis.total(tool.name).creates if running else ():
                self.ledgers.setdefault(entity, set()).update(running)
        self.kept |= self.running


def _is_number(program: Program, cell: Cell) -> bool:
    field = program.blueprint.entities[cell[0]].fields.get(cell[1])
    return field is not None and field.type.bare.kind in NUMBERS
