"""A layered layout for the ontology's picture."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

import networkx as nx

Slot = tuple[str, str, int]  # an entity is (name, "", 0); a link passing a column has its number
_SWEEPS = 6


def layered(names: Sequence[str], links: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Columns of slots, with what is referred to on the left, and each link's way through them.

    A link that spans columns has a slot of its own in each, so it never runs behind a box.
    """
    pairs = list(dict.fromkeys(links))
    depth = _depths(names, pairs)
    columns: list[list[Slot]] = [[] for _ in range(max(depth.values(), default=0) + 1)]
    for name in names:
        columns[depth[name]].append((name, "", 0))
    ways: dict[tuple[str, str], list[Slot]] = {}
    near: dict[Slot, list[Slot]] = defaultdict(list)
    for source, target in pairs:
        step = 1 if depth[target] > depth[source] else -1
        between = [(source, target, at) for at in range(depth[source] + step, depth[target], step)]
        for slot in between:
            columns[slot[2]].append(slot)
        ways[source, target] = way = [(source, "", 0), *between, (target, "", 0)]
        for first, second in pairwise(way):
            near[first].append(second)
            near[second].append(first)
    _untangle(columns, near)
    place = {slot: [x, y] for x, column in enumerate(columns) for y, slot in enumerate(column)}
    return {
        "columns": [[None if slot[1] else slot[0] for slot in column] for column in columns],
        "links": [
            {"source": source, "target": target, "way": [place[slot] for slot in way]}
            for (source, target), way in ways.items()
        ],
    }


def _depths(names: Sequence[str], pairs: list[tuple[str, str]]) -> dict[str, int]:
    """Only an entity that refers to itself has a link within a column."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(names)
    for source, target in pairs:
        if source != target:
            closes_cycle = nx.has_path(graph, source, target)
            graph.add_edge(*((source, target) if closes_cycle else (target, source)))
    depth = {name: x for x, level in enumerate(nx.topological_generations(graph)) for name in level}
    for name in names:  # one that refers to nothing stands next to its first referrer
        if not graph.in_degree(name) and graph.out_degree(name):
            depth[name] = min(depth[other] for other in graph.successors(name)) - 1
    return depth


def _untangle(columns: list[list[Slot]], near: dict[Slot, list[Slot]]) -> None:
    """Moves each slot towards its neighbours in the column before, then the one after."""
    for sweep in range(_SWEEPS):
        for fixed, free in pairwise(columns[:: -1 if sweep % 2 else 1]):
            height = {slot: (y + 0.5) / len(fixed) for y, slot in enumerate(fixed)}
            pull = {
                slot: fmean(
                    [height[n] for n in near[slot] if n in height] or [(y + 0.5) / len(free)]
                )
                for y, slot in enumerate(free)
            }
            free.sort(key=pull.__getitem__)
