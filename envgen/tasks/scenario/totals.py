"""The numbers that tools keep, such as a balance or a count. A setup may not simply set them."""

import ast

from envgen.blueprint.effects import Cell
from envgen.engine.program import Program
from envgen.runtime.syntax import callee, walk
from envgen.tasks.scenario.field_stats import NUMBERS


class Totals:
    """`kept` are the numbers that a tool works out or adds to.

    `ledgers` has the entities whose rows are made by a tool that also adds to a total.
    """

    def __init__(self, program: Program) -> None:
        analysis, blueprint = program.analysis, program.blueprint
        self.kept: set[Cell] = set()
        self.ledgers: dict[str, set[Cell]] = {}
        ways: dict[Cell, set[type]] = {}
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
                            for cell in cells:
                                change = node if isinstance(node, ast.AugAssign) else node.value
                                ways.setdefault(cell, set()).add(type(getattr(change, "op", None)))
                        elif not (given or callee(node.value) in blueprint.entities):
                            self.kept |= cells
            self.kept |= running
            for entity in analysis.total(tool.name).creates if running else ():
                self.ledgers.setdefault(entity, set()).update(running)
        # A balance that goes both ways, and that the world draws at random, may start anywhere.
        free = {cell for cell in _drawn(program) if ways.get(cell, set()) >= {ast.Add, ast.Sub}}
        self.kept -= free
        self.ledgers = {name: cells - free for name, cells in self.ledgers.items() if cells - free}


def _drawn(program: Program) -> set[Cell]:
    """The fields that the world gives a random value whenever it makes a row, and then leaves."""
    blueprint, found, fixed = program.blueprint, set[Cell](), set[Cell]()
    if blueprint.world is None:
        return found
    for name in program.analysis.reached([blueprint.world.name]):
        for node in walk(blueprint.functions[name]):
            if isinstance(node, ast.Call) and (entity := callee(node) or "") in blueprint.entities:
                for option in node.keywords:
                    random = any(callee(part) == "choose" for part in walk(option.value))
                    (found if random else fixed).add((entity, option.arg or ""))
    return found - fixed - program.analysis.total(blueprint.world.name).writes


def _is_number(program: Program, cell: Cell) -> bool:
    field = program.blueprint.entities[cell[0]].fields.get(cell[1])
    return field is not None and field.type.bare.kind in NUMBERS
