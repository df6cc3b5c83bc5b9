"""The same rows under a blueprint in which some literals are different."""

import ast
from collections.abc import Mapping
from copy import copy

from envgen.blueprint.model import Blueprint
from envgen.engine.compiler import Compiler
from envgen.engine.state import State, World
from envgen.runtime.run import Run

Literals = Mapping[ast.Constant, int | str]


class _Altering(Compiler):
    def __init__(self, blueprint: Blueprint, literals: Literals) -> None:
        super().__init__(blueprint)
        self.literals = literals

    def rewrite(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant) and node in self.literals:
            return ast.copy_location(ast.Constant(self.literals[node]), node)
        return super().rewrite(node)


def altered(world: World, literals: Literals) -> World:
    """It shares the rows, tables and indexes of `world`, which is left as it is. Raises `Stop`."""
    other, compiler = copy(world), _Altering(world.program.blueprint, literals)
    other.program = Run(State(world)).do(world.program.recompiled, compiler)
    return other


def moved(state: State, world: World) -> State:
    """A state of one such world, in the other."""
    other = state.fork()
    other.world = world
    return other
