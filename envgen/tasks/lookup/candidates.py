"""The read calls that could show something, with what it takes to be able to make each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import combinations, count, islice, product
from typing import Any, NamedTuple

from envgen.blueprint.effects import ROWS
from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.lazy import lazy
from envgen.runtime.run import Fact, Query
from envgen.runtime.shapes import Field
from envgen.runtime.values import Row, Table, rows_in
from envgen.tasks.lookup.knowledge import Knowledge
from envgen.tasks.lookup.parameters import paging, use
from envgen.tasks.wording.mentions import Stated

MAX_SIBLINGS = 8
_LOOK_UP = 8  # the cost of one that a call needs before it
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


class CandidateCall(NamedTuple):
    tool: Tool
    arguments: dict[str, Argument]


@dataclass
class Clues:
    """What an agent has to go on. `roots` are rows that it has placed, `anchors` those sought."""

    table: Table  # that is to be shown
    roots: Sequence[Row]
    stated: Sequence[Stated]
    anchors: Sequence[Row]
    cells: Sequence[Fact] = ()  # the facts that a mention states
    whole: Query | None = None  # the list that is sought in full
    chains: dict[Row, Chain] = field(default_factory=dict)
    sought: Sequence[Row] = ()  # rows that the result must have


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


Passes = Callable[[Tool, dict[str, Any], Row], bool]  # whether a call lets a row through


def candidate_calls(
    state: State, known: Knowledge, tools: Sequence[Tool], clues: Clues, passes: Passes
) -> Iterator[CandidateCall]:
    """Cheapest first: by how much must be looked up before the call, then by how narrow it is.

    A tool's calls are worked out only once all that are cheaper than its cheapest have failed.
    """
    clues.chains = reachable(state, clues.roots)
    rows, found = _RowArguments(state, clues), list[tuple[int, int, Tool, Any]]()
    order = count()
    for tool in tools:
        heappush(found, (_floor(state.world.program, tool, clues.table), next(order), tool, None))
    while found:
        floor, _, tool, arguments = heappop(found)
        if arguments is not None:
            yield CandidateCall(tool, dict(zip(*arguments, strict=True)))
            continue
        for cost, *arguments in _calls(state, known, tool, clues, rows, passes):
            heappush(found, (floor + cost, next(order) - 10**9, tool, arguments))


@lru_cache(maxsize=65536)
def _floor(program: Program, tool: Tool, table: Table) -> int:
    """A search costs more than a plain call, and far more if it lists some other table."""
    required, optional = _parameters(program, tool)
    taken = [field.type.bare.name for field in required.values()]
    lists = (table.name, ROWS) in program.analysis.total(tool.name).reads
    direct = lists or table.name in (*_returned(tool), *taken)
    searches = bool(optional or paging(program, tool))
    return searches * _LOOK_UP // 2 + (not direct) * (3 if searches else 1) * _LOOK_UP


def _calls(
    state: State, known: Knowledge, tool: Tool, clues: Clues, rows: "_RowArguments", passes: Passes
) -> Iterator[tuple[int, list[str], tuple[Argument, ...]]]:
    program = state.world.program
    required, optional = _parameters(program, tool)
    needed = [_options(state, f, tool, clues, rows) for f in required.values()]
    if not all(needed):
        return
    options = {f.name: _options(state, f, tool, clues, rows) for f in optional}
    astray = _floor(program, tool, clues.table) > 2 * _LOOK_UP
    if len(options) > 1 and not astray and all(len(some) == 1 for some in needed):
        # Each filter is tried alone, so that their combinations need not be.
        given = {name: some[0].value for name, some in zip(required, needed, strict=True)}
        sought = dict.fromkeys([*clues.sought[:1], *clues.sought[-1:]])
        examples = sought or islice(state.world.rows[clues.table].values(), 1)
        astray = not all(passes(tool, given, row) for row in examples)
        for name, some in () if astray else options.items():
            fit = (o for o in some if all(passes(tool, given | {name: o.value}, r) for r in sought))
            options[name] = [*islice(fit, 2)]
    if astray:
        options = {name: some[:2] for name, some in options.items()}
    extra = [name for name, some in options.items() if not all(o.guessed for o in some)]
    free = [name for name in extra if any(_cost([o], known) == 0 for o in options[name])]
    several = [] if astray else [tuple(extra), tuple(free), *combinations(extra[:6], 2)]
    for more in dict.fromkeys([*several, *zip(extra), ()]):
        narrowing = sum(_narrows(program, tool, name, clues.whole) for name in more)
        filters = 6 * narrowing + min(len(optional), 3) - min(len(more), 3)
        for values in islice(product(*needed, *map(options.__getitem__, more)), _PER_TOOL):
            if sum(value.guessed for value in values) <= 1:
                cost = _LOOK_UP * (_cost(values, known) + astray) + filters
                yield cost, [*required, *more], values


def _cost(values: Sequence[Argument], known: Knowledge) -> int:
    cost = 0
    for value in values:
        cost += 3 * value.guessed
        for fact in value.chain:
            cost += not known.knows(fact)
    return cost


@lru_cache(maxsize=4096)
def _parameters(program: Program, tool: Tool) -> tuple[dict[str, Field], list[Field]]:
    """Those that a call must have, and the filters that it may."""
    pages = paging(program, tool)
    fields = [f for name, f in tool.parameters.items() if not pages or name != pages.parameter]
    filters = [f for f in fields if f.default is not None]
    return {f.name: f for f in fields if f.default is None}, filters


def _narrows(program: Program, tool: Tool, filter: str, query: Query | None) -> bool:
    """Whether a filter is on a field that the query leaves open, and so may hide rows of it."""
    if query is None:
        return False
    fields = enumerate(query.table.fields)
    alike = {p for p, column in fields if _about(program, tool, filter, column.name)}
    return bool(alike) and alike.isdisjoint(position for position, _ in query.terms)


@lru_cache(maxsize=65536)
def _about(program: Program, tool: Tool, parameter: str, name: str) -> bool:
    """Whether a parameter takes the values of fields with this name."""
    alike = bool(name) and (name in parameter or parameter in name)
    return alike or name in use(program, tool, parameter).fields


class _RowArguments(dict[str, list[Argument]]):
    """The rows to try for a parameter, by entity. Many tools take the same ones."""

    def __init__(self, state: State, clues: Clues) -> None:
        self.state, self.clues = state, clues

    @lazy
    def near(self) -> dict[Row, Chain]:
        return reachable(self.state, self.clues.anchors)

    def __missing__(self, entity: str) -> list[Argument]:
        table = self.state.world.program.entities[entity]
        self[entity] = _rows(self.state, table, self.clues, self.near)
        return self[entity]


@lru_cache(maxsize=4096)
def _sources(
    program: Program, tool: Tool, field: Field, table: Table
) -> list[tuple[str, int | None]]:
    """The columns whose value could be given for a parameter. The id has no position."""
    type, found = field.type.bare, list[tuple[str, int | None]]()
    if "id" in use(program, tool, field.name).fields:
        own = table.shape.table in field.name or table.name in _returned(tool)
        found.append((field.name if own else "", None))
    for position, column in enumerate(table.fields):
        kind = column.type.bare.kind
        if _FIELD_KINDS.get(kind, kind) == _FIELD_KINDS.get(type.kind, type.kind) and (
            _about(program, tool, field.name, column.name)
            or type.kind in ("date", "datetime")
            or (kind == "Literal" and column.type.bare == type)
        ):
            found.append((column.name, position))
    return found


def _options(
    state: State, field: Field, tool: Tool, clues: Clues, rows: _RowArguments
) -> list[Argument]:
    type, program = field.type.bare, state.world.program
    if type.kind == "entity":
        return rows[type.name]
    if type.kind == "list" and type.item.kind == "entity":
        return [row._replace(value=[row.value]) for row in rows[type.item.name] if not row.guessed]
    given = [(name, Argument(value)) for name, value in clues.stated]
    for row, chain in clues.chains.items():
        if field.default is not None and row.table is clues.table and row not in clues.anchors:
            continue  # another row's own values are no filter for this one
        for name, at in _sources(program, tool, field, row.table):
            if at is None:
                given.append((name, Argument(row.id, chain)))
            else:
                given.append((name, Argument(state.get(row, at), (*chain, (row, at)))))
    about = partial(_about, program, tool, field.name)
    given.sort(key=lambda pair: (bool(pair[1].chain), not about(pair[0])))
    if field.default is not None and type.kind in ("int", "bool", "Decimal", "Money"):
        given = [pair for pair in given if about(pair[0])]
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


def _returned(tool: Tool) -> list[str]:
    return [part.name for part in tool.returns.walk()]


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
    found = [Argument(r, chains.get(r, ()), r not in chains) for r in islice(rows, MAX_SIBLINGS)]
    # A row that only the sought one points to may still be one of a few that can all be tried.
    circular = (one.value for one in found if one.chain and one.chain[0][0] in clues.sought[:1])
    return found + [Argument(row, (), True) for row in circular]
