"""Writes `server.py`: the blueprint's tools, with what they use and nothing else."""

import ast
import copy
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from envgen.blueprint.annotations import loose_type
from envgen.emit.models import assembled, standard_imports
from envgen.emit.spelling import Spelling, bracketed, fresh, quoted
from envgen.engine.state import World
from envgen.runtime.shapes import Shape
from envgen.runtime.state import STEPS, STEPS_PER_ROW
from envgen.runtime.syntax import free, parameters

_HEADER = '''"""The {name} service: an MCP server whose tools keep their state in SQLite.

    python server.py [--http PORT] [--db FILE] [--reset] [--user ID]

Each call is a transaction. In the functions below `/` gives a Decimal and `round` rounds a half up:
support/runtime runs them, and gives them nothing but the names of this file.
"""

from __future__ import annotations
'''
_PART = '''"""The {name} service alone. It has the options of server.py, and shares its state."""

from fastmcp import FastMCP

from server import {service} as SERVICE
from support.serve import POLICY, add_tools, main

mcp = FastMCP("{name}", instructions=POLICY.read_text("utf-8"))
add_tools(mcp, SERVICE, prefix="{name}__")

if __name__ == "__main__":
    main(mcp, SERVICE)
'''
_INERT = (ast.Name, ast.Subscript, ast.Tuple, ast.BinOp, ast.BitOr, ast.Constant, ast.Load)


def server_source(spelling: Spelling, world: World) -> str:
    program, own = spelling.program, spelling.own
    blueprint = program.blueprint
    checked = [shape for shape in blueprint.shapes.values() if "valid" in shape.methods]
    methods = [shape.methods["valid"] for shape in checked]
    used = {name for node in methods for name in program.analysis.own(node.body, node).names}
    reached = set(program.analysis.reached(used | blueprint.tools.keys()))
    writer = _Writer(spelling)
    functions = [writer.function(name) for name in blueprint.functions if name in reached]
    functions += [writer.invariant(shape) for shape in checked]
    settings = {
        "module": "globals()" if "globals" not in spelling.taken else "(lambda: 0).__globals__",
        "models": own["MODELS"],
        "user": blueprint.service.user,
        "now": spelling.value(program.now),
        "seed": str(world.seed),
        "steps": f"{2 * (STEPS + STEPS_PER_ROW * world.size):_}",  # whatever the engine can finish
    }
    if blueprint.service.people:
        settings["people"] = blueprint.service.people
    if (edition := blueprint.service.edition).number:
        settings["envelope"] = spelling.value((edition.results, edition.errors))
    server = f"{own['mcp']}, {own['SERVICE']}"
    ending = [
        bracketed(f"{own['SERVICE']} = Service(", map("=".join, settings.items()), ")"),
        f"{own['mcp']} = {own['FastMCP']}({quoted(blueprint.service.name)}, "
        f'instructions={own["POLICY"]}.read_text("utf-8"))',
        f"{own['add_tools']}({server})",
        f'\nif __name__ == "__main__":\n    {own["main"]}({server})',
    ]
    code = "\n\n\n".join(filter(None, [writer.definitions(), *functions, "\n".join(ending)]))
    literals = [name for name, type in spelling.aliases.items() if type.kind == "Literal"]
    language = ["Money", "Note", "Rule", "Wire", "invariant", "tool"]
    builtin = ["account_in", "caller", "now", "require"]
    groups = [
        standard_imports(spelling, code),
        spelling.imports("fastmcp", ["FastMCP"], code),
        spelling.imports("models", [own["MODELS"], *sorted([*blueprint.shapes, *literals])], code)
        + spelling.imports("support.language", language, code)
        + spelling.imports("support.runtime.language", builtin, code)
        + spelling.imports("support.runtime.rows", ["delete"], code)
        + spelling.imports("support.serve", ["POLICY", "add_tools", "main"], code)
        + spelling.imports("support.service", ["Service"], code),
    ]
    return assembled(_HEADER.format(name=blueprint.service.name), groups, code)


def part_servers(spelling: Spelling) -> dict[str, str]:
    """For a fused blueprint, the file name and the source of each service's own server."""
    blueprint = spelling.program.blueprint
    names = dict.fromkeys(blueprint.service_of(tool) for tool in blueprint.tools if "__" in tool)
    template = _PART.replace("{service} as ", "") if spelling.own["SERVICE"] == "SERVICE" else _PART
    return {
        f"{name}_server.py": template.format(name=name, service=spelling.own["SERVICE"])
        for name in names
        if name
    }


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


class _Writer(ast.NodeTransformer):
    """Functions, such that importing them runs none of the blueprint's code."""

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.program = spelling.program
        self.blueprint = spelling.program.blueprint
        self.lines = self.blueprint.source.split("\n")
        self.used: set[str] = set()

    def definitions(self) -> str:
        """The constants that the functions written so far use, by their values, and the rules."""
        spelling, blueprint = self.spelling, self.blueprint
        constants = [
            f"{name} = {spelling.value(self.program.constant(name), len(name) + 3)}"
            for name in blueprint.constants
            if name in self.used
        ]
        rules = [
            bracketed(
                f"{rule.name} = Rule(",
                [quoted(self.program.rules[rule.id]), *["enforced=True"] * rule.enforced],
                ")",
            )
            for rule in blueprint.rules.values()
            if rule.name in self.used
        ]
        return "\n\n".join("\n".join(lines) for lines in (constants, rules) if lines)

    def function(self, name: str) -> str:
        node = self.blueprint.functions[name]
        code = self.written(node, name, self.program.functions[name])
        if (tool := self.blueprint.tools.get(name)) is None:
            return code
        options = [f"name={quoted(tool.name)}"] if tool.name != name else []
        if tool.ends:
            options.append("ends=True")
        elif tool.news:
            options.append(f"waits={tool.hours}")
        elif tool.name not in self.program.writers:
            options.append("read_only=True")
        return f"@tool({', '.join(options)})\n{code}"

    def invariant(self, shape: Shape) -> str:
        table = self.program.tables[shape.name]
        read = sorted(t.name for t in self.program.entities.values() if table in t.dependants)
        reads = f", reads=[{', '.join(read)}]" if read else ""
        name = fresh(f"valid_{shape.table}", self.spelling.taken)
        code = self.written(shape.methods["valid"], name, table.methods["valid"])
        return f"@{self.spelling.own['invariant']}({shape.name}{reads})\n{code}"

    def written(self, original: ast.FunctionDef, name: str, compiled: Callable[..., Any]) -> str:
        node = copy.deepcopy(original)
        node.name, node.decorator_list, node.returns = name, [], None
        self.generic_visit(node)
        spec, tool = node.args, self.blueprint.tools.get(name)
        node.returns = original.returns and self.annotation(original.returns)
        for arg, _ in parameters(node):
            if tool:
                arg.annotation = _expression(self.spelling.annotation(tool.parameters[arg.arg]))
        named = compiled.__kwdefaults__ or {}
        spec.defaults = list(map(self.default, spec.defaults, compiled.__defaults__ or ()))
        spec.kw_defaults = [
            default and self.default(default, named[arg.arg])
            for arg, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
        ]
        self.used |= {found.id for found in free(node)}
        # The author's layout and comments are kept only if they parse to exactly this function.
        lines = self.lines[original.lineno - 1 : original.end_lineno]
        text = "\n".join(line.removeprefix(" " * original.col_offset) for line in lines)
        text = text.replace(original.name, name, 1) if name != original.name else text
        with suppress(SyntaxError), warnings.catch_warnings():
            warnings.simplefilter("error")
            if ast.dump(ast.parse(text)) == ast.dump(ast.Module([node], [])):
                return text
        return ast.unparse(node)

    def default(self, node: ast.expr, value: Any) -> ast.expr:
        if isinstance(node, ast.Name) and node.id in self.blueprint.constants:
            return node
        return _expression(self.spelling.value(value))

    def annotation(self, node: ast.expr) -> ast.expr:
        """The checker does not look inside annotations, so only plain ones are kept."""
        others = {name for name, type in self.spelling.aliases.items() if type.kind != "Literal"}
        if all(
            isinstance(part, _INERT) and getattr(part, "id", None) not in others
            for part in ast.walk(node)
        ):
            return node
        return _expression(self.spelling.type(loose_type(self.blueprint, node)))

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = node.annotation and self.annotation(node.annotation)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AnnAssign:
        node.annotation = self.annotation(node.annotation)
        node.target = self.visit(node.target)
        node.value = node.value and self.visit(node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id == "Literal":  # used for its values
            return _expression(self.spelling.value(loose_type(self.blueprint, node).values))
        return self.generic_visit(node)
