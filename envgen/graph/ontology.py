"""The entities of a blueprint, and how they refer to each other."""

from typing import Any

import networkx as nx

from envgen.blueprint.model import Blueprint
from envgen.runtime.shapes import Shape


def ontology(blueprint: Blueprint) -> "nx.MultiDiGraph[str]":
    """A node for each entity, and an edge for each field that refers to another."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.add_nodes_from(blueprint.entities)
    for shape in blueprint.entities.values():
        for field in shape.fields.values():
            for target in blueprint.held(field.type):
                graph.add_edge(
                    shape.name,
                    target,
                    field=field.name,
                    many=field.type.bare.kind in ("list", "dict"),
                )
    return graph


def ontology_json(blueprint: Blueprint) -> dict[str, Any]:
    return {
        "user": blueprint.service.user,
        "entities": [
            _shape(shape) | {"table": shape.table, "id": shape.pattern, "owner": list(shape.owner)}
            for shape in blueprint.entities.values()
        ],
        "records": [_shape(shape) for shape in blueprint.records.values()],
        "relations": [
            {"from": a, "to": b, **data} for a, b, data in ontology(blueprint).edges(data=True)
        ],
    }


def _shape(shape: Shape) -> dict[str, Any]:
    fields = [
        {
            "name": f.name,
            "wire": f.wire,
            "type": str(f.type),
            "description": f.description,
            "unique": f.unique,
            "ordered": f.ordered,
            "match": f.match,
        }
        for f in shape.fields.values()
    ]
    return {"name": shape.name, "description": shape.description, "fields": fields}
