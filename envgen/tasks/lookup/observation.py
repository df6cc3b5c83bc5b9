"""What a call shows an agent."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from operator import is_not
from typing import Any

from envgen.blueprint.model import Tool
from envgen.engine.calls import Outcome, perform
from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.task import Call
from envgen.languages.boundaries import parted
from envgen.lazy import lazy
from envgen.runtime.run import Fact, Query, Read, Run
from envgen.runtime.syntax import walk
from envgen.runtime.values import Record, Row, Table, parts, rows_in
from envgen.runtime.wire import result, shown
from envgen.tasks.lookup.parameters import Paging, paging

MAX_PAGES = 6  # besides those that show a row which the task planted
_CACHED = 20_000


@dataclass(eq=False)
class Observation:
    """One call, or all the pages of one search."""

    calls: list[Call] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    whole: set[Row] = field(default_factory=set)  # rows shown with all their fields
    facts: set[Fact] = field(default_factory=set)
    ids: set[Row] = field(default_factory=set)
    queries: list[Query] = field(default_factory=list)
    given: list[Row] = field(default_factory=list)
    keys: list[str | int] = field(default_factory=list)  # its arguments that could name a row
    # What it depends on: whole rows, facts, and the fields by which each table was queried.
    shown: set[Row] = field(default_factory=set)
    read: set[Fact] = field(default_factory=set)
    tables: dict[Table, set[int]] = field(default_factory=dict)
    ok: bool = False

    @lazy
    def texts(self) -> list[str]:
        """Each call with its result, once all are made."""
        results = [one.run.do(result, one.value, one.run) for one in self.outcomes]
        return [json.dumps(pair) for pair in zip(self.calls, results, strict=True)]

    def bearing(self, state: State) -> dict[Row, Any]:
        """The changes of a state that could have made it otherwise."""
        found = {}
        for row, values in state.changed.items():
            terms = self.tables.get(row.table)
            if row in self.shown:
                found[row] = values
            elif values is None or row.seq >= state.world.size:
                if terms is not None or any((row, p) in self.read for p in range(len(row.base))):
                    found[row] = values
            else:
                for at in compress(range(len(values)), map(is_not, values, row.base)):
                    if (row, at) in self.read or (terms and at in terms):
                        found[row] = values
        return found

    def depend(self, reads: Iterable[Read]) -> list[Fact]:
        """Gives the facts among the reads."""
        facts: list[Any] = []
        for read in reads:
            if type(read) is Query:
                self.tables.setdefault(read.table, set()).update(p for p, _ in read.terms)
            else:
                facts.append(read)
        self.read.update(facts)
        return facts

    def shows(self, fact: Fact) -> bool:
        return fact[0] in self.whole or fact in self.facts

    def take(self, value: Any, state: State, reads: Sequence[Read]) -> None:
        """Adds what a result shows. Outside rows, a fact is known by a value that was read."""
        loose: list[tuple[Any, Any]] = []
        self._walk(value, None, state, loose)
        self.shown |= self.whole
        self.queries += [read for read in reads if type(read) is Query]
        facts = self.depend(reads)
        if loose:
            self._recognise(dict.fromkeys(facts), state, loose)

    def _walk(self, value: Any, key: Any, state: State, loose: list[tuple[Any, Any]]) -> None:
        if isinstance(value, Row):
            self.whole.add(value)
            self.ids.add(value)
            for position in value.table.links:
                self.ids.update(rows_in(state.get(value, position)))
        elif isinstance(value, dict):
            for name, item in value.items():
                loose.append((None, name))
                self._walk(item, name, state, loose)
        elif isinstance(value, list | tuple):
            if not value and key is not None:
                loose.append((key, ()))
            for item in value:
                self._walk(item, key, state, loose)
        elif isinstance(value, Record):
            self.ids.update(rows_in(value))
            loose += [
                (key, part) for part in parts(value) if not isinstance(part, Record | list | dict)
            ]
        else:
            loose.append((key, value))

    def _names(self, row: Row, state: State) -> bool:
        """Whether the arguments single out this row."""
        return row in self.given or any(
            key == row.id or any(key == state.get(row, position) for position in row.table.unique)
            for key in self.keys
        )

    def _recognise(self, facts: Iterable[Fact], state: State, loose: list[tuple[Any, Any]]) -> None:
        values = {(type(value), value) for _, value in loose}
        keys = {key for key, _ in loose}
        text = "\n".join(value for _, value in loose if isinstance(value, str))
        aliases = _aliases(state.world.program)
        near = [*self.given, *(row for query in self.queries for row in query.rows)]
        for row, position in facts if text else ():
            near += (row, *rows_in(state.get(row, position)))
        self.ids.update(
            row
            for row in set(near)
            if (str, row.id) in values
            or (row.id in text and not row.id.isdigit() and _written(row.id, text))
        )
        listed = {row for query in self.queries for row in query.rows}

        def keyed(row: Row) -> bool:
            unique = (state.get(row, position) for position in row.table.unique)
            return any(value is not None and (type(value), value) in values for value in unique)

        # In a list, a value says nothing of a row unless that row can be told from the others.
        hidden = listed - self.ids
        hidden -= {row for row in hidden if self._names(row, state) or keyed(row)}
        links = []
        for fact in facts:
            row, position = fact
            if row in hidden:
                continue
            value, name = state.get(row, position), row.table.fields[position]
            if isinstance(value, Row):
                links.append((fact, value))
            leaves = [p for p in parts(value) if not isinstance(p, Record | list | tuple | dict)]
            if value is None or isinstance(value, bool) or not leaves:  # too common to go by value
                seen = name.name in keys or name.wire in keys or len(loose) == 1
                seen &= not leaves or (type(value), value) in values
                seen |= not keys.isdisjoint(aliases.get(name.name, ()))
            else:
                seen = all(
                    p in self.ids
                    if isinstance(p, Row)
                    else (type(p), p) in values or _written(p, text)
                    for p in leaves
                )
            if seen:
                self.facts.add(fact)
        told = {row for row, _ in self.facts} | self.whole
        for fact, other in reversed(links):  # a result may say `vet_name` without the way there
            if other in told:
                self.facts.add(fact)
                told.add(fact[0])
        self.facts.update(self._parents(state))
        self.facts.update(self._filtered(state, listed - hidden))

    def _filtered(self, state: State, rows: set[Row]) -> Iterator[Fact]:
        """Where all that a search lists was compared with an argument and has it, that is known."""
        given = [*self.given, *(key for key in self.keys if isinstance(key, str))]
        for table in {row.table for row in rows} if given else ():
            own = [row for row in rows if row.table is table]
            for at in range(len(table.fields)):
                value = state.get(own[0], at)
                if value in given and all(
                    (r, at) in self.read and state.get(r, at) == value for r in own
                ):
                    yield from ((row, at) for row in own)

    def _parents(self, state: State) -> Iterator[Fact]:
        """What is listed under the one row that a call names belongs to it, without saying so."""
        for query in self.queries:
            if any(q.table is query.table and q.terms != query.terms for q in self.queries):
                continue
            for position, parent in query.terms:
                values = state.values(parent) if isinstance(parent, Row) else None
                if values and (parent in self.given or any(value in self.keys for value in values)):
                    yield from ((row, position) for row in query.rows if row in self.ids)


def _written(value: Any, text: str) -> bool:
    """Whether a value stands in a text, as `str`, `isoformat` or an amount in cents spells it."""
    forms = [str(value)]
    if isinstance(value, date):
        forms.append(value.isoformat())
    elif isinstance(value, Decimal) and not value.scaleb(2) % 1:
        forms += [f"{value:.2f}", f"{value:,.2f}"]
    return any(
        form in text
        and re.search(
            rf"(?<![\w.:-]){re.escape(form)}(?![\w-]|[.:,]\d)",
            parted(text) if form.isascii() else text,
        )
        for form in forms
        if form
    )


@lru_cache(maxsize=8)
def _aliases(program: Program) -> dict[str, set[str]]:
    """The keys under which dicts show each field, such as `{"available": slot.free}`."""
    found: dict[str, set[str]] = {}
    for node in walk(*program.blueprint.functions.values()):
        for key, value in (
            zip(node.keys, node.values, strict=True) if type(node) is ast.Dict else ()
        ):
            if isinstance(key, ast.Constant) and (name := field_shown(value)):
                found.setdefault(name, set()).add(str(key.value))
    return found


def field_shown(node: ast.expr | None) -> str | None:
    """The one field that decides an expression: `x.f`, `not x.f`, `a if x.f is None else b`."""
    match node:
        case ast.Attribute(attr=name):
            return name
        case (
            ast.UnaryOp(operand=inner)
            | ast.IfExp(test=inner)
            | ast.Compare(left=inner, ops=[ast.Is() | ast.IsNot()])
        ):
            return field_shown(inner)
    return None


class Observations:
    """Makes read calls, and remembers each for the states in which it would be the same."""

    def __init__(self, untouched: State) -> None:
        self.untouched = untouched
        self.cache: dict[Any, list[tuple[dict[Row, Any], Observation]]] = {}
        self.passing: dict[Any, bool] = {}

    def get(
        self, state: State, user: Row, tool: Tool, arguments: dict[str, Any], paged: bool = False
    ) -> Observation:
        pages = paging(state.world.program, tool) if paged else None
        if state.hours:  # what is remembered was seen at another time
            return _observe(state, user, tool, arguments, pages)
        if pages and state is not self.untouched:  # a few changes do not shorten a list by pages
            old = all(row.seq < state.world.size for row in rows_in([*arguments.values()]))
            usual = self.get(self.untouched, user, tool, arguments, paged) if old else None
            if usual and len(usual.calls) > MAX_PAGES:
                return usual
        if len(self.cache) >= _CACHED:
            self.cache.clear()
        kept = self.cache.setdefault((_key(state, user, tool, arguments), pages), [])
        for changed, observation in kept:
            if observation.bearing(state) == changed:
                return observation
        observation = _observe(state, user, tool, arguments, pages)
        kept[:] = [*(entry for entry in kept if not entry[0]), *kept[-1:]][:2]
        kept.append((observation.bearing(state), observation))
        return observation

    def lets_through(
        self, state: State, user: Row, tool: Tool, arguments: dict[str, Any], row: Row
    ) -> bool:
        """Whether a search would show a row on any page. It is run with no others in the table."""
        rows = [row, *rows_in([*arguments.values()])]
        if state.hours or any(each in state.changed for each in rows):
            return _lets_through(state, user, tool, arguments, row)
        key = _key(state, user, tool, arguments), row
        if key not in self.passing:
            if len(self.passing) >= 5 * _CACHED:
                self.passing.clear()
            self.passing[key] = _lets_through(self.untouched, user, tool, arguments, row)
        return self.passing[key]


def _key(state: State, user: Row, tool: Tool, arguments: dict[str, Any]) -> Any:
    personal = "caller" in state.world.program.analysis.total(tool.name).names
    values = list(arguments.values())
    new = [row for row in rows_in(values) if row.seq >= state.world.size] if state.born else ()
    return tool, user if personal else None, tuple(arguments), repr(values), *new


class _AllBut:
    def __init__(self, row: Row) -> None:
        self.row = row

    def __contains__(self, other: Any) -> bool:
        return other.table is self.row.table and other is not self.row


def _lets_through(state: State, user: Row, tool: Tool, arguments: dict[str, Any], row: Row) -> bool:
    run, observation = Run(state, user, watch=1), Observation()
    run.hidden = _AllBut(row)
    pages = paging(state.world.program, tool)
    outcome = perform(run, tool, _first_page(state, tool, arguments, pages), show=False)
    observation.take(outcome.value, state, run.reads)
    return row in observation.ids or bool(observation.facts)


def _first_page(
    state: State, tool: Tool, arguments: dict[str, Any], pages: Paging | None
) -> dict[str, Any]:
    if pages is None or tool.parameters[pages.parameter].default is not None:
        return arguments
    first = {"number": 1, "offset": 0, "cursor": ""}[pages.by]
    optional = tool.parameters[pages.parameter].type.kind == "optional"
    return arguments | {pages.parameter: None if optional else first}


def _observe(
    state: State, user: Row, tool: Tool, arguments: dict[str, Any], pages: Paging | None
) -> Observation:
    observation = Observation(given=rows_in(list(arguments.values())))
    observation.keys = [value for value in arguments.values() if type(value) in (str, int)]
    observation.shown.update(observation.given)
    ways, seen = [_first_page(state, tool, arguments, pages)], set[str]()
    items: list[Any] = []
    planted = allowed = 0
    while ways:
        arguments = ways.pop(0)
        # Every page reads the same rows, so it is traced again only to make out its summaries.
        traced = not (observation.calls and all(isinstance(item, Row) for item in items))
        run = Run(state, user, watch=1) if traced else Run(state, user)
        outcome = perform(run, tool, arguments, show=False)
        items = _items(outcome.value) if pages else []
        if outcome.stop or run.broken or (observation.calls and seen.issuperset(map(repr, items))):
            observation.depend(run.reads)
            continue
        observation.take(outcome.value, state, run.reads)
        wire = {tool.parameters[name].wire: shown(value) for name, value in arguments.items()}
        observation.calls.append(Call(name=tool.name, arguments=wire))
        observation.outcomes.append(outcome)
        run.reads = []
        if pages and state.born:
            count = sum(row.seq >= state.world.size for row in observation.ids)
            planted, allowed = count, allowed + (count > planted)
        if len(observation.calls) > MAX_PAGES + allowed:
            return observation
        if pages and items:
            seen.update(map(repr, items))
            positions = _next(state, tool, pages, arguments, outcome.value)
            ways = [arguments | {pages.parameter: position} for position in positions]
    observation.ok = bool(observation.calls)
    return observation


def _items(value: Any) -> list[Any]:
    """The longest list in a result, which is taken to be the page."""
    lists = [part for part in parts(value) if isinstance(part, list | tuple)]
    return list(max(lists[:1] if isinstance(value, list) else lists, key=len, default=()))


def _next(state: State, tool: Tool, pages: Paging, given: dict[str, Any], value: Any) -> list[Any]:
    """The values that might give the next page."""
    field, items = tool.parameters[pages.parameter], _items(value)
    if pages.by != "cursor":
        at = given[field.name] if field.name in given else state.world.program.default(field)
        return [(1 if at is None else at) + 1 if pages.by == "number" else (at or 0) + len(items)]
    last = [p.id if isinstance(p, Row) else p for p in parts(items[-1]) if isinstance(p, Row | str)]
    if field.type.bare.kind == "entity":
        table = state.world.program.entities[field.type.bare.name]
        return [row for id in last if (row := state.find(table, id))][:1]
    beside = Counter(part for part in parts(value) if type(part) is str and part)
    beside -= Counter(part for part in parts(items) if type(part) is str)
    return [*beside, *last[:1]]
