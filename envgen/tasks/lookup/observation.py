"""What a call shows an agent."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from envgen.blueprint.model import Tool
from envgen.engine.calls import perform
from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.task import Call
from envgen.lazy import lazy
from envgen.runtime.run import Fact, Query, Read, Run
from envgen.runtime.syntax import walk
from envgen.runtime.values import Record, Row, Table, parts, rows_in
from envgen.runtime.wire import shown
from envgen.tasks.wording.matching import changes

MAX_PAGES = 6
_PAGES = ("page", "page_number", "page_num", "page_no", "page_index")
_OFFSETS = ("offset", "skip", "start", "start_at", "start_index")
_CACHED = 20_000


@dataclass(eq=False)
class Observation:
    """One call, or all the pages of one search."""

    calls: list[Call] = field(default_factory=list)
    results: list[Any] = field(default_factory=list)
    whole: set[Row] = field(default_factory=set)  # rows shown with all their fields
    facts: set[Fact] = field(default_factory=set)
    ids: set[Row] = field(default_factory=set)
    queries: list[Query] = field(default_factory=list)
    given: list[Row] = field(default_factory=list)
    keys: list[str | int] = field(default_factory=list)  # its arguments that could name a row
    # What it depends on: it holds for any state that changes none of these rows or tables.
    rows: set[Row] = field(default_factory=set)
    tables: set[Table] = field(default_factory=set)
    ok: bool = True

    @lazy
    def texts(self) -> list[str]:
        """Each call with its result, once all are made."""
        return [json.dumps(pair) for pair in zip(self.calls, self.results, strict=True)]

    def shows(self, fact: Fact) -> bool:
        return fact[0] in self.whole or fact in self.facts

    def take(self, value: Any, state: State, reads: Iterable[Read]) -> None:
        """Adds what a result shows. Outside rows, a fact is known by a value that was read."""
        loose: list[tuple[Any, Any]] = []
        self._walk(value, None, state, loose)
        self.rows |= self.whole
        facts = []
        for read in reads:
            if isinstance(read, Query):
                self.queries.append(read)
                self.tables.add(read.table)
            else:
                self.rows.add(read[0])
                facts.append(read)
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
        near += [
            other for row, position in facts for other in (row, *rows_in(state.get(row, position)))
        ]
        self.ids.update(
            row
            for row in near
            if (str, row.id) in values
            or (type(row), row) in values
            or (not row.id.isdigit() and _written(row.id, text))
        )
        listed = {row for query in self.queries for row in query.rows}

        def keyed(row: Row) -> bool:
            unique = (state.get(row, position) for position in row.table.unique)
            return any(value is not None and (type(value), value) in values for value in unique)

        links = []
        for fact in facts:
            row, position = fact
            value, name = state.get(row, position), row.table.fields[position]
            leaves = [p for p in parts(value) if not isinstance(p, Record | list | tuple | dict)]
            if isinstance(value, Row):
                links.append((fact, value))
            # In a list, a value says nothing of a row unless that row can be told from the others.
            if row in listed and not (row in self.ids or self._names(row, state) or keyed(row)):
                continue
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
        for fact, other in reversed(links):  # a result may say `vet_name` without the way there
            if other in self.whole or any(row is other for row, _ in self.facts):
                self.facts.add(fact)
        self.facts.update(self._parents(state))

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
        form in text and re.search(rf"(?<![\w.:-]){re.escape(form)}(?![\w-]|[.:,]\d)", text)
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


@lru_cache(maxsize=4096)
def pager(tool: Tool) -> str | None:
    """The parameter by which a tool's results are paged."""
    names = [
        n
        for n, f in tool.parameters.items()
        if f.type.bare.kind == "int" and n in _PAGES + _OFFSETS
    ]
    return names[0] if names else None


class Observations:
    """Makes read calls, and remembers those that do not depend on what a state has changed."""

    def __init__(self) -> None:
        self.cache: dict[Any, Observation] = {}

    def get(
        self, state: State, user: Row, tool: Tool, arguments: dict[str, Any], paged: bool = False
    ) -> Observation:
        effects = state.world.program.analysis.total(tool.name)
        personal = "caller" in effects.names
        values = repr(list(arguments.values()))
        key = tool.name, paged, user if personal else None, tuple(arguments), values
        observation = self.cache.get(key)
        if observation is None or changes(state, observation.rows, observation.tables):
            observation = _observe(state, user, tool, arguments, pager(tool) if paged else None)
            if not changes(state, observation.rows, observation.tables):
                if len(self.cache) >= _CACHED:
                    self.cache.clear()
                self.cache[key] = observation
        return observation


def _observe(
    state: State, user: Row, tool: Tool, arguments: dict[str, Any], page: str | None
) -> Observation:
    observation = Observation(given=rows_in(list(arguments.values())))
    observation.keys = [value for value in arguments.values() if type(value) in (str, int)]
    observation.rows.update(observation.given)
    arguments, position = dict(arguments), 0
    if page:
        field = tool.parameters[page]
        default = state.world.program.default(field) if field.default is not None else None
        position = int(page in _PAGES) if default is None else default
        arguments |= {page: position} if field.default is None else {}
    for _ in range(MAX_PAGES + 1):
        outcome = perform(Run(state, user, watch=1), tool, arguments)
        known, rows = len(observation.ids), len(observation.whole)
        observation.take(outcome.value, state, outcome.run.reads)
        if (
            outcome.stop
            or outcome.run.broken
            or (observation.calls and len(observation.ids) == known)
        ):
            observation.ok = bool(observation.calls)
            return observation
        wire = {tool.parameters[name].wire: shown(value) for name, value in arguments.items()}
        observation.calls.append(Call(name=tool.name, arguments=wire))
        observation.results.append(outcome.json)
        if not page:
            return observation
        position += (
            1 if page in _PAGES else len(observation.whole) - rows or len(observation.ids) - known
        )
        arguments[page] = position
    observation.ok = False
    return observation
