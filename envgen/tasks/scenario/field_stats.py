"""The values that each field takes in a world."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from random import Random
from typing import Any, NamedTuple

from envgen.engine.state import State
from envgen.runtime.values import Row, Table

TIMES = ("date", "datetime")
NUMBERS = ("int", "Decimal", "Money")
_SAMPLE = 400


class Scale(NamedTuple):
    """The values that a field plausibly takes, and the fields that move with it."""

    low: Any
    high: Any
    unit: Any
    companions: tuple[int, ...]
    listed: bool = False  # a catalogue's figure, which is implausible far from where it is


def _moment(value: Any) -> Any:
    return datetime.combine(value, time()) if type(value) is date else value


class FieldStats:
    def __init__(self, untouched: State) -> None:
        self.state = untouched
        self.program = untouched.world.program
        self.sample = cache(self._sample)
        self.values = cache(self._values)
        self.scale = cache(self._scale)
        self.distinct = cache(self._distinct)

    def _sample(self, table: Table) -> list[Row]:
        """In a random order: every nth row would fall in step with the loops that made them."""
        rows = self.state.select(table)
        return Random(table.name).sample(rows, min(len(rows), _SAMPLE))

    def _values(self, table: Table, position: int) -> list[Any]:
        """A scalar field's different values."""
        return list(
            dict.fromkeys(v for row in self.sample(table) if (v := row.base[position]) is not None)
        )

    def _scale(self, table: Table, position: int) -> Scale | None:
        """None for a field that is no quantity, or that may be derived from others."""
        field = table.fields[position]
        kind = field.type.bare.kind
        if kind not in TIMES + NUMBERS or len(values := self.values(table, position)) < 2:
            return None
        low, high = min(values), max(values)
        if kind in TIMES:
            unit: Any = timedelta(days=1) if kind == "date" else timedelta(hours=1)
            close = [
                p
                for p in self.peers(table, kind)
                if p != position and self.travels_with(table, position, p)
            ]
            return Scale(low, high, unit, tuple(close))
        written = any(
            (table.name, field.name) in self.program.analysis.total(t).writes
            for t in self.program.tools
        )
        if not written and len(self.peers(table, kind)) > 1:
            return None
        unit = next(
            (u for u in (1, Decimal("0.1")) if all(value % u == 0 for value in values)),
            Decimal("0.01"),
        )
        listed = not (written or table.shape.owner or table in self.program.accounts)
        return Scale(low, high, unit, (), listed)

    def peers(self, table: Table, kind: str) -> list[int]:
        family = TIMES if kind in TIMES else NUMBERS
        return [p for p, field in enumerate(table.fields) if field.type.bare.kind in family]

    def travels_with(self, table: Table, position: int, other: int) -> bool:
        """Whether two times of a row are always close, as a stay's first and last day are."""
        pairs = [(row.base[position], row.base[other]) for row in self.sample(table)]
        return all(abs(_moment(a) - _moment(b)) <= timedelta(days=31) for a, b in pairs if a and b)

    def _distinct(self, table: Table, parent: int) -> list[int] | None:
        """The fields in which rows with one parent always differ; None if none has a sibling."""
        rows = self.state.select(table)
        if max(Counter(row.base[parent] for row in rows).values(), default=0) < 2:
            return None
        return [
            position
            for position, codec in enumerate(table.codecs)
            if not codec.compound
            and len({(r.base[parent], r.base[position]) for r in rows}) == len(rows)
        ]
