"""The read calls that could show something, with what it takes to be able to make each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import islice, product
from operator import itemgetter
from typing import Any, NamedTuple

from envgen.blueprint.model import Tool
from envgen.engine.state import State
from envgen.runtime.run import Fact, Query
from envgen.runtime.shapes import Field
from envgen.runtime.values import Row, Table, rows_in
from envgen.tasks.lookup.knowledge import Knowledge
from envgen.tasks.lookup.observation import pager
from envgen.tasks.wording.mentions import Stated

MAX_SIBLINGS = 8
_HOPS = 4
_PER_TOOL = 48
_FIELD_KINDS = {"Note": "str", "Money": "Decimal", "Literal": "str", "datetime": "date"}
_CURSOR = re.compile(r"cursor|(page|next|continuation)_token")  # nothing that a user says is one
Chain = tuple[Fact, ...]


class Argument(NamedTuple):
    """A value for a parameter. `chain` leads to it from what the agent has already placed.

    One that nothing leads to is `guessed`: the agent must try all its siblings.
    """

    value: Any
    chain: Chain = ()
    guessed: bool = False


class CandidateCall(NamedTuple):
    tool: Tool
    arguments: dict[str, Argument]


@dataclass
class Clues:
    """What an agent has to go on. `roots` are rows that it has placed, `anchors` those sought."""

    roots: Sequence[Row]
    stated: Sequence[Stated]
    anchors: Sequence[Row]
    cells: Sequence[Fact] = ()  # the facts that a mention states
    whole: Query | None = None  # the list that is sought in full
    chains: dict[Row, Chain] = field(default_factory=dict)


def reachable(state: State, roots: Sequence[Row]) -> dict[Row, Chain]:
    """The rows that references lead to, each with the facts on the way."""
    chains: dict[Row, Chain] = dict.fromkeys(roots, ())
    level = list(chains)
    for _ in range(_HOPS):
        following = []
        for row in level:
            values = state.changed.get(row) or row.base
            for position in row.table.links:
                held = values[position]
                for other in (held,) if isinstance(held, Row) else rows_in(held)[:MAX_SIBLINGS]:
                    if other not in chains:
                        chains[other] = (*chains[row], (row, position))
                        following.append(other)
        if not (level := following[:50]):
            break
    return chains


def candidate_calls(
    state: State, known: Knowledge, tools: Sequence[Tool], clues: Clues
) -> Iterator[CandidateCall]:
    """Cheapest first: by how much must be looked up before the call, then by how narrow it is."""
    clues.chains = reachable(state, clues.roots)
    near = reachable(state, clues.anchors)
    found, rows = [], _RowArguments(state, clues, near)
    for tool in tools:
        required, optional = _parameters(tool)
        needed = [_options(state, f, tool, clues, rows) for f in required.values()]
        if not all(needed):
            continue
        options = {f.name: _options(state, f, tool, clues, rows) for f in optional}
        extra = [name for name, some in options.items() if not all(o.guessed for o in some)]
        for more in dict.fromkeys([tuple(extra), *zip(extra), ()]):
            names = [*required, *more]
            filters = sum(3 * _narrows(name, clues.whole) - 1 for name in more) if more else 0
            for values in islice(product(*needed, *map(options.__getitem__, more)), _PER_TOOL):
                guesses = unknown = 0
                for value in values:
                    guesses += value.guessed
                    for fact in value.chain:
                        unknown += not known.knows(fact)
                if guesses <= 1:
                    found.append(((3 * guesses + unknown) * 4 + filters, tool, names, values))
    for _, tool, names, values in sorted(found, key=itemgetter(0)):
        yield CandidateCall(tool, dict(zip(names, values, strict=True)))


@lru_cache(maxsize=4096)
def _parameters(tool: Tool) -> tuple[dict[str, Field], list[Field]]:
    """Those that a call must have, and the filters that it may."""
    fields = [f for name, f in tool.parameters.items() if name != pager(tool)]
    filters = [f for f in fields if f.default is not None and not _CURSOR.search(f.name)]
    return {f.name: f for f in fields if f.default is None}, filters


def _narrows(filter: str, query: Query | None) -> bool:
    """Whether a filter is on a field that the query leaves open, and so may hide rows of it."""
    if query is None:
        return False
    alike = {p for p, column in enumerate(query.table.fields) if _alike(column.name, filter)}
    return bool(alike) and alike.isdisjoint(position for position, _ in query.terms)


class _RowArguments(dict[str, list[Argument]]):
    """The rows to try for a parameter, by entity. Many tools take the same ones."""

    def __init__(self, state: State, clues: Clues, near: dict[Row, Chain]) -> None:
        self.state, self.clues, self.near = state, clues, near

    def __missing__(self, entity: str) -> list[Argument]:
        table = self.state.world.program.entities[entity]
        self[entity] = _rows(self.state, table, self.clues, self.near)
        return self[entity]


@lru_cache(maxsize=4096)
def _sources(field: Field, table: Table) -> list[tuple[str, int | None]]:
    """The columns whose value could be given for a parameter. The id has no position."""
    type, found = field.type.bare, list[tuple[str, int | None]]()
    if re.search(r"(^|_)(id|number|ref|reference)$", field.name):
        found.append((f"{table.shape.table}_id", None))
    for position, column in enumerate(table.fields):
        kind = column.type.bare.kind
        if _FIELD_KINDS.get(kind, kind) == _FIELD_KINDS.get(type.kind, type.kind) and (
            _alike(column.name, field.name)
            or type.kind in ("date", "datetime")
            or (kind == "Literal" and column.type.bare == type)
        ):
            found.append((column.name, position))
    return found


def _options(
    state: State, field: Field, tool: Tool, clues: Clues, rows: _RowArguments
) -> list[Argument]:
    type = field.type.bare
    if type.kind == "entity":
        return rows[type.name]
    if type.kind == "list" and type.item.kind == "entity":
        return [row._replace(value=[row.value]) for row in rows[type.item.name] if not row.guessed]
    given = [(name, Argument(value)) for name, value in clues.stated]
    for row, chain in clues.chains.items():
        for name, at in _sources(field, row.table):
            if at is None:
                given.append((name, Argument(row.id, chain)))
            else:
                given.append((name, Argument(state.get(row, at), (*chain, (row, at)))))
    given.sort(key=lambda pair: (bool(pair[1].chain), not _alike(pair[0], field.name)))
    if field.default is not None and type.kind in ("int", "bool", "Decimal", "Money"):
        given = [pair for pair in given if _alike(pair[0], field.name)]
    spans = sum(f.type.bare.kind in ("date", "datetime") for f in tool.parameters.values()) > 1
    found: dict[Any, Argument] = {}
    for _, argument in given:
        for value in _converted(argument.value, field, spans):
            if value not in found:
                found[value] = Argument(value, argument.chain)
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
    chains, related = clues.chains, [row for row in near if row.table is table]
    for anchor in clues.anchors[:2]:
        for other, position in anchor.table.referrers:
            if other is table:
                holders = state.select(table, position, anchor)
                related += [*filter(chains.__contains__, holders)] or holders[:2]
    placed = [row for row in chains if row.table is table]
    rows = dict.fromkeys([*filter(chains.__contains__, related), *placed[:3], *related])
    return [Argument(r, chains.get(r, ()), r not in chains) for r in islice(rows, MAX_SIBLINGS)]
