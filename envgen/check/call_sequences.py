"""Random call sequences that get far into a blueprint's tools.

Hypothesis draws who calls and which tools. Arguments depend on the state that the earlier calls
leave, so a `SequencePlayer` picks them as the sequence runs, seeded by what Hypothesis drew.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

from hypothesis import strategies as st

from envgen.blueprint.model import Tool
from envgen.engine.calls import Outcome, call
from envgen.engine.state import State, World
from envgen.grading.task import Call
from envgen.runtime.shapes import Field, Type
from envgen.runtime.values import Record, Row, Table, parts, rows_in
from envgen.runtime.wire import shown

LENGTH = 12
_TRIES = 8  # sets of arguments for one step, until the tool accepts one
_NEAR = 12  # rows followed along each reference
_KINDS: dict[str, tuple[type, ...]] = {
    "str": (str,), "Note": (str,), "int": (int,), "Decimal": (Decimal, int),
    "Money": (Decimal, int), "date": (date,), "datetime": (datetime,), "record": (Record,),
}  # fmt: skip
_TEXTS = ("", " ", "x", "0", "-1", "a b c", 'O\'Neil; "Zoë" 100%', "x@example.com", "ab " * 100)
_WHOLES = (0, -1, 1, 2, 3, 7, 31, 100, -100, 1000, 10_000)
_FRACTIONS = (0.01, 0.004, 0.005, 0.5, 19.99, 33.333, -0.01)
_DAYS = (0, 1, 2, 3, 7, 14, 30, 90, 366, -1, -30, -366, 3650)


class CallSequence(NamedTuple):
    """A sequence before it has arguments. `seed` also decides the user."""

    seed: int
    tools: list[Tool]


def _bits(count: int) -> st.SearchStrategy[int]:
    # Hypothesis mixes constants from whichever modules are imported into its integers and text, and
    # caches them on disk. Booleans are free of that, so every process draws the same sequences.
    return st.tuples(*[st.booleans()] * count).map(
        lambda bits: sum(bit << place for place, bit in enumerate(bits))
    )


def sequences(world: World) -> st.SearchStrategy[CallSequence]:
    """Sequences in which tools that write come up more often than tools that read."""
    program = world.program
    tools = [t for t in program.tools.values() if t.node not in program.blueprint.refused]
    tools += 2 * [
        tool for tool in tools if tool.name in program.writers and not (tool.ends or tool.news)
    ]
    if not tools:
        return st.just(CallSequence(0, []))

    def made(seed: int, picks: tuple[int, ...]) -> CallSequence:
        order = Random(f"{seed}/{picks}").sample(tools, len(tools))  # zeros favour no tool
        return CallSequence(seed, [order[pick % len(order)] for pick in picks])

    return st.builds(made, _bits(16), st.tuples(*[_bits(len(tools).bit_length())] * LENGTH))


class SequencePlayer:
    """Plays one sequence on a state of its own."""

    def __init__(self, world: World, sequence: CallSequence) -> None:
        self.sequence = sequence
        self.program = world.program
        self.state = State(world)
        self.random = Random(f"{sequence.seed}/{[tool.name for tool in sequence.tools]}")
        users = self.state.users()
        self.user = self.random.choice(users) if users else None
        self._own = self._around([self.user] if self.user else [], 3)
        self._recent: list[Row] = []  # what earlier calls wrote
        self._picked: list[Row] = []  # the rows among this call's arguments so far
        self._numbers: list[int] = []

    def calls(self) -> Iterator[tuple[Call, Outcome]]:
        """Makes the calls one at a time, those that are refused included."""
        for tool in self.sequence.tools:
            self._numbers = self._numbers_in(tool)
            for _ in range(_TRIES if tool.parameters else 1):
                self._picked = []
                made = Call(name=tool.name, arguments=self._object(tool.parameters.values()))
                outcome = call(self.state, self.user, tool.name, made["arguments"])
                yield made, outcome
                if outcome.stop is None:
                    if outcome.run.before:
                        self._recent += [*self._picked, *outcome.run.before]
                    break

    def _numbers_in(self, tool: Tool) -> list[int]:
        """The numbers that the tool's code names, which is where its behaviour turns."""
        found: list[Any] = []
        for node in ast.walk(tool.node):
            if isinstance(node, ast.Constant):
                found.append(node.value)
            elif isinstance(node, ast.Name) and node.id in self.program.blueprint.constants:
                found.append(self.program.constant(node.id))
        return [int(n) for n in found if type(n) in (int, Decimal) and abs(n) <= max(_WHOLES)]

    def _around(self, rows: Sequence[Row], hops: int) -> list[Row]:
        """These rows, and some that they refer to or that refer to them."""
        found, level = dict.fromkeys(rows), list(rows)
        for _ in range(hops):
            near: list[Row] = []
            for row in self._few(level):
                for position in row.table.links:
                    near += rows_in(self.state.get(row, position))
                for table, position in row.table.referrers:
                    near += self._few(self.state.select(table, position, row))
            level = [row for row in dict.fromkeys(near) if row not in found]
            found |= dict.fromkeys(level)
        return list(found)

    def _few(self, rows: list[Row]) -> list[Row]:
        return rows if len(rows) <= _NEAR else self.random.sample(rows, _NEAR)

    def _chance(self, percent: int) -> bool:
        return self.random.random() * 100 < percent

    def _object(self, fields: Iterable[Field]) -> dict[str, Any]:
        given = [field for field in fields if field.default is None or self._chance(70)]
        # Rows come first, so that the other values can be taken from them.
        first = sorted(given, key=lambda field: field.type.bare.kind != "entity")
        values = {field: self._value(field.type, field.name) for field in first}
        return {field.wire: values[field] for field in given}

    def _value(self, type: Type, name: str) -> Any:
        pick = self.random.choice
        match type.kind:
            case "optional":
                return None if self._chance(25) else self._value(type.item, name)
            case "Literal":
                return pick(type.values)
            case "bool":
                return self._chance(50)
            case "entity":
                return self._row(self.program.tables[type.name])
            case "list":
                items = [self._value(type.item, name) for _ in range(pick((0, 1, 1, 1, 2, 2, 3)))]
                return items + items[:1] if self._chance(15) else items
            case "dict":
                count = pick((0, 1, 1, 2))
                return {self._key(): self._value(type.item, name) for _ in range(count)}
        if self._chance(55) and (known := self._known(type, name)):
            return shown(pick(known))
        if type.kind == "record":
            return self._object(self.program.tables[type.name].fields)
        return self._made_up(type.kind)

    def _row(self, table: Table) -> str:
        def of(rows: Iterable[Row]) -> list[Row]:
            return [row for row in rows if row.table is table]

        rows = (
            (self._chance(35) and of(self._recent))
            or (self._chance(70) and of(self._around(self._picked, 2)))
            or (self._chance(60) and of(self._own))
            or self.state.select(table)
        )
        if not rows:
            return "none"
        self._picked.append(self.random.choice(rows))
        return self._picked[-1].id

    def _key(self) -> str:
        held = [v for row in self._picked for v in self.state.values(row) or ()]
        keys = [key for value in held if isinstance(value, dict) for key in value]
        return str(self.random.choice(keys if keys and self._chance(70) else _TEXTS))

    def _known(self, wanted: Type, name: str) -> list[Any]:
        """Stored values of this type: those of a field with this name, or of the rows at hand."""
        tables = [t for t in self.program.entities.values() if name in t.position]
        if tables and self._chance(50 if self._picked else 85):
            table = self.random.choice(tables)
            rows = self._few(self.state.select(table))
            held = [self.state.get(row, table.position[name]) for row in rows]
        else:
            rows = self._around(self._picked, self._chance(40)) or self._few(self._own)
            held = [value for row in rows for value in self.state.values(row) or ()]
        return [
            part
            for part in parts(held)
            if type(part) in _KINDS.get(wanted.kind, ())
            or (isinstance(part, Record) and part.table.name == wanted.name)
        ]

    def _made_up(self, kind: str) -> Any:
        pick = self.random.choice
        if kind in ("str", "Note"):
            return pick(_TEXTS)
        if kind in ("date", "datetime"):
            days = pick(_DAYS) if self._chance(50) else self.random.randrange(21)
            now = self.program.now
            if not 11 < now.year < 9988:  # no room to step either way
                days = 0
            moment = now + timedelta(days=days)
            if kind == "date":
                return moment.date().isoformat()
            return moment.replace(hour=pick((now.hour, 0, 9, 14, 23))).isoformat()
        if self._numbers and self._chance(30):
            return pick(self._numbers) + pick((-1, 0, 1))
        if kind != "int" and self._chance(40):
            return pick(_FRACTIONS)
        return pick(_WHOLES) if self._chance(60) else pick((1, 2, 3))
