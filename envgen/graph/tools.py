"""The tool-dependency graph, derived from the code.

An edge of kind `provides` says that one tool's result can hold an id that another takes. One of
kind `affects` says that one tool writes what another's checks read.
"""

import ast
from functools import cached_property
from typing import Any

import networkx as nx

from envgen.blueprint.effects import ROWS, Cell, Effects, checked_rule
from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.runtime.syntax import callee, walk


class ToolGraph:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        held = program.blueprint.held
        for name, tool in program.tools.items():
            effects = program.analysis.total(name)
            self.graph.add_node(
                name,
                read_only=name not in program.writers,
                ends=tool.ends,
                needs=sorted({e for field in tool.parameters.values() for e in held(field.type)}),
                provides=sorted(self._provided(tool)),
                checks=sorted(self._checked(tool.node.name)),
                writes=sorted(effects.writes),
                rules=sorted(rule.lower() for rule in effects.rules),
            )
        nodes = self.graph.nodes
        for first in nodes:
            for second in nodes:
                ids = set(nodes[first]["provides"]) & set(nodes[second]["needs"])
                if ids and first != second:
                    self.graph.add_edge(first, second, "provides", via=sorted(ids))
                if cells := set(nodes[first]["writes"]) & set(nodes[second]["checks"]):
                    self.graph.add_edge(first, second, "affects", via=_named(sorted(cells)))

    def _provided(self, tool: Tool) -> set[str]:
        """The entities whose rows or ids the result can hold."""
        blueprint = self.program.blueprint
        parts = list(tool.returns.walk())
        found = set(blueprint.held(tool.returns))
        for name in [part.name for part in parts if part.kind == "entity"]:
            for field in blueprint.entities[name].fields.values():
                found.update(blueprint.held(field.type))
        if any(part.kind in ("Any", "dict", "str", "record") for part in parts):
            # Such a result may be made of anything that the tool reads.
            for name in self.program.analysis.reached([tool.node.name]):
                for node in walk(blueprint.functions[name]):
                    if node in blueprint.types:
                        found.update(blueprint.held(blueprint.types[node]))
            found |= {entity for entity, _ in self.program.analysis.total(tool.name).reads}
            for name in sorted(found) if any(part.kind == "Any" for part in parts) else ():
                for field in blueprint.entities[name].fields.values():
                    found.update(blueprint.held(field.type))
        return found

    def _checked(self, tool: str) -> set[Cell]:
        analysis, blueprint = self.program.analysis, self.program.blueprint
        cells: set[Cell] = set()
        for name in analysis.reached([tool]):
            function = blueprint.functions[name]
            checks: list[ast.AST] = [
                node
                for node in walk(function)
                if checked_rule(blueprint, node) or callee(node) == "require"
            ]
            cells |= analysis.of(
                [*checks, *analysis.feeding(function, requires=True)], function
            ).reads
        return cells

    def providers(self, entity: str) -> list[Tool]:
        """The read tools that can show rows of an entity, or their ids."""
        nodes = self.graph.nodes
        return [
            self.program.tools[n]
            for n in nodes
            if nodes[n]["read_only"] and entity in nodes[n]["provides"]
        ]

    @cached_property
    def _handlings(self) -> tuple[dict[str, Effects], dict[str, set[Cell]]]:
        """For each request, all that its handling does, and what it reads by itself."""
        analysis, requests = self.program.analysis, self.program.blueprint.requests.items()
        return (
            {name: analysis.of(r.handling, r.node) for name, r in requests},
            {name: analysis.own(r.handling, r.node).reads for name, r in requests},
        )

    def followers(self, request: str) -> list[str]:
        """The requests whose outcome this one can change, or that can use a row that it creates."""
        requests = self.program.blueprint.requests
        effects, own_reads = self._handlings
        tools = {
            name: [
                t.name for t in self.program.tools.values() if t.node.name in effects[name].names
            ]
            for name in requests
        }
        mine = effects[request]

        def follows(other: str) -> bool:
            if mine.writes & own_reads[other]:
                return True
            if requests[other].answer and mine.writes & effects[other].reads:
                return True
            return any(
                self.graph.has_edge(first, second, "affects")
                or mine.creates & set(self.graph.nodes[second]["needs"])
                for first in tools[request]
                for second in tools[other]
            )

        return [other for other in requests if follows(other)]

    def to_json(self) -> dict[str, Any]:
        return {
            "tools": [
                {
                    "name": name,
                    **data,
                    "checks": _named(data["checks"]),
                    "writes": _named(data["writes"]),
                }
                for name, data in self.graph.nodes(data=True)
            ],
            "edges": [
                {"from": first, "to": second, "kind": kind, **data}
                for first, second, kind, data in self.graph.edges(keys=True, data=True)
            ],
        }


def _named(cells: list[Cell]) -> list[str]:
    return [entity if field == ROWS else f"{entity}.{field}" for entity, field in cells]
