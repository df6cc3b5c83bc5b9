"""The read calls that could show something, with what it takes to be able to make each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice, product
from typing import Any, NamedTuple

from envgen.blueprint.model import Field, Tool
from envgen.engine.run import Fact
from envgen.engine.state import State
from envgen.engine.values import Row, Table, rows_in
from envgen.tasks.knowledge import Knowledge
from envgen.tasks.looks import pager
from envgen.tasks.mentions import Stated

MAX_SIBLINGS = 8
_HOPS = 4
_PER_TOOL = 48
_FIELD_KINDS = {"Note": "str", "Money": "Decimal", "Literal": "str", "datetime": "date"}
Chain = tuple[Fact, ...]


class Argument(NamedTuple):
    """A value for a parameter. `chain` leads to it from what the agent has already placed.

    One that nothing leads to is `guessed`: the agent must try all its siblings.
    """

    value: Any
    chain: Chain = ()
    guessed: bool = False


class Route(NamedTuple):
    cost: int
    tool: Tool
    arguments: dict[str, Argument]


@dataclass
class Clues:
    """What an agent has to go on. `roots` are rows that it has placed, `anchors` those sought."""

    roots: Sequence[Row]
    stated: Sequence[Stated]
    anchors: Sequence[Row]
    cells: Sequence[Fact] = ()  # the facts that a mention states
    chains: dict[Row, Chain] = field(default_factory=dict)


def reachable(state: State, roots: Sequence[Row]) -> dict[Row, Chain]:
    """The rows that references lead to, each with the facts on the way."""
    chains: dict[Row, Chain] = dict.fromkeys(roots, ())
    level = list(chains)
    for _ in range(_HOPS):
        following = []
        for row in level:
            for position in row.table.links:
                for other in rows_in(state.get(row, position))[:MAX_SIBLINGS]:
                    if other not in chains:
                        chains[other] = (*chains[row], (row, position))
                        following.append(other)
        level = following[:50]
    return chains


def routes(state: State, known: Knowledge, tools: Sequence[Tool], clues: Clues) -> list[Route]:
    """Cheapest first: by how much must be looked up before the call, then by how narrow it is."""
    clues.chains = reachable(state, clues.roots)
    near = reachable(state, clues.anchors)
    found = []
    for tool in tools:
        fields = [f for name, f in tool.parameters.items() if name != pager(tool)]
        options = {f.name: _options(state, f, tool, clues, near) for f in fields}
        needed = [f.name for f in fields if f.default is None]
        extra = [
            f.name
            for f in fields
            if f.default is not None and any(not o.guessed for o in options[f.name])
        ]
        for more in dict.fromkeys([tuple(extra), *((name,) for name in extra), ()]):
            names = [*needed, *more]
            for values in islice(product(*(options[name] for name in names)), _PER_TOOL):
                if sum(value.guessed for value in values) <= 1:
                    cost = sum(_cost(value, known) for value in values) * 4 - len(more)
                    found.append(Route(cost, tool, dict(zip(names, values, strict=True))))
    return sorted(found, key=lambda route: route.cost)


def _cost(argument: Argument, known: Knowledge) -> int:
    return 3 * argument.guessed + sum(not known.knows(fact) for fact in argument.chain)


def _options(
    state: State, field: Field, tool: Tool, clues: Clues, near: dict[Row, Chain]
) -> list[Argument]:
    type = field.type.bare
    if type.kind == "entity":
        return _rows(state, state.world.program.entities[type.name], clues, near)
    if type.kind == "list" and type.item.kind == "entity":
        rows = _rows(state, state.world.program.entities[type.item.name], clues, near)
        return [row._replace(value=[row.value]) for row in rows if not row.guessed]
    given = [(name, Argument(value)) for name, value in clues.stated]
    for row, chain in clues.chains.items():
        if re.search(r"(^|_)(id|number|ref|reference)$", field.name):
            given.append((f"{row.table.shape.table}_id", Argument(row.id, chain)))
        for position, column in enumerate(row.table.fields):
            kind = column.type.bare.kind
            if _FIELD_KINDS.get(kind, kind) == _FIELD_KINDS.get(type.kind, type.kind) and (
                _alike(column.name, field.name)
                or type.kind in ("date", "datetime")
                or (kind == "Literal" and column.type.bare == type)
            ):
                given.append(
                    (column.name, Argument(state.get(row, position), (*chain, (row, position))))
                )
    given.sort(key=lambda pair: (bool(pair[1].chain), not _alike(pair[0], field.name)))
    if field.default is not None and type.kind in ("int", "bool", "Decimal", "Money"):
        given = [pair for pair in given if _alike(pair[0], field.name)]
    spans = sum(f.type.bare.kind in ("date", "datetime") for f in tool.parameters.values()) > 1
    found: dict[Any, Argument] = {}
    for _, argument in given:
        for value in _converted(argument.value, field, spans):
            found.setdefault(value, argument._replace(value=value))
    choices = (
        type.values if type.kind == "Literal" else (True, False) if type.kind == "bool" else ()
    )
    guesses = [
        Argument(value, guessed=True) for value in choices[:1] if len(choices) <= MAX_SIBLINGS
    ]
    return [*islice(found.values(), 6), *guesses]


def _alike(first: str, second: str) -> bool:
    return bool(first) and (first in second or second in first)


def _converted(value: Any, field: Field, spans: bool) -> Iterator[Any]:
    kind, day = field.type.bare.kind, timedelta(days=1)
    if kind == "Literal":
        yield from [option for option in field.type.bare.values if option == value]
    elif kind in ("date", "datetime") and isinstance(value, date) and value.year < 9999:
        if kind == "datetime" and isinstance(value, datetime):
            yield value
        start = datetime.combine(value, time())
        for moment in (start, start + day) if spans else (start,):
            yield moment if kind == "datetime" else moment.date()
    elif kind in ("Decimal", "Money") and type(value) in (Decimal, int):
        yield Decimal(value)
    elif type(value).__name__ == {"Note": "str"}.get(kind, kind):
        yield value


def _rows(state: State, table: Table, clues: Clues, near: dict[Row, Chain]) -> list[Argument]:
    related = [row for row in near if row.table is table]
    for anchor in clues.anchors[:2]:
        for other, position in anchor.table.referrers:
            if other is table:
                holders = state.select(table, position, anchor)
                related += [row for row in holders if row in clues.chains] or holders[:2]
    placed = [row for row in clues.chains if row.table is table]
    rows = dict.fromkeys([*(row for row in related if row in clues.chains), *placed[:3], *related])
    return [Argument(row, clues.chains.get(row, ()), row not in clues.chains) for row in rows][
        :MAX_SIBLINGS
    ]
