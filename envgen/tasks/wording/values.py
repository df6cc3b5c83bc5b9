"""Values as a person would write them."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from envgen.engine.program import Program
from envgen.runtime.shapes import Field
from envgen.runtime.values import Record, Row, Table
from envgen.tasks.wording import PHRASES

_WORDS = PHRASES["values"]


def noun(table: Table) -> str:
    if table.shape.label and table.shape.pattern:
        return table.shape.label
    return table.shape.table.rpartition("__")[2].strip("_").replace("_", " ")


def field_name(field: Field) -> str:
    """A label that is a whole sentence serves for claims alone."""
    return field.label if field.label and "{" not in field.label else field.name.replace("_", " ")


def series(items: Sequence[str]) -> str:
    if len(items) < 2:
        return items[0] if items else str(_WORDS["none"])
    if any("," in item for item in items):
        return _filled("series_with_commas", most="; ".join(items[:-1]), last=items[-1])
    return _filled("series", most=", ".join(items[:-1]), last=items[-1])


def _filled(phrase: str, **values: object) -> str:
    return str(_WORDS[phrase]).format(**values)


class ValueFormatter:
    def __init__(self, program: Program) -> None:
        self.year = program.now.year
        self.currency = program.service.currency
        fields = [f for table in program.tables.values() for f in table.fields]
        fields += [f for tool in program.tools.values() for f in tool.parameters.values()]
        self.options = {value for f in fields for part in f.type.walk() for value in part.values}
        for alias in program.blueprint.aliases:
            self.options.update(program.constant(alias))

    def say(self, value: Any, money: bool, mention: Callable[[Any], str | None]) -> str:
        """`mention` words a row, and a record if it has a phrase."""
        match value:
            case str():
                return value.replace("_", " ") if value in self.options else value
            case bool():
                return str(_WORDS["booleans"][value])
            case int() | Decimal() if money:
                return self.amount(Decimal(value))
            case Decimal():
                return f"{value.normalize():f}" if abs(value.adjusted()) < 30 else str(value)
            case datetime():
                return _filled("moment", day=self.day(value), time=self.clock(value.time()))
            case date():
                return self.day(value)
            case time():
                return self.clock(value)
            case timedelta():
                return self.span(value)
            case Row():
                return mention(value) or value.id
            case Record():
                return mention(value) or self.record(value, mention)
            case dict():
                return series(
                    [
                        f"{self.say(k, False, mention)}: {self.say(v, money, mention)}"
                        for k, v in value.items()
                    ]
                )
            case list() | tuple() | range():
                return series([self.say(item, money, mention) for item in value])
        return str(_WORDS["none"] if value is None else value)

    def amount(self, value: Decimal) -> str:
        places = -int(value.normalize().as_tuple().exponent)
        places = max(2, places) if places > 0 else 0
        digits = f"{abs(value):,.{min(places, 30)}f}"
        space = " " if self.currency[-1:].isalpha() else ""
        return f"{'-' if value < 0 else ''}{self.currency}{space}{digits}"

    def day(self, value: date) -> str:
        weekday, month = _WORDS["weekdays"][value.weekday()], _WORDS["months"][value.month - 1]
        phrase = "day" if value.year == self.year else "day_of_another_year"
        return _filled(phrase, weekday=weekday, day=value.day, month=month, year=value.year)

    def clock(self, value: time) -> str:
        return value.isoformat("auto" if value.second or value.microsecond else "minutes")

    def span(self, value: timedelta) -> str:
        if value < timedelta(0):
            return _filled("negative_time", time=self.span(-value))
        counts = value.days, value.seconds // 3600, value.seconds // 60 % 60, value.seconds % 60
        units = zip(counts, _WORDS["units"], strict=True)
        said = [(one if n == 1 else many).format(count=n) for n, (one, many) in units if n]
        return series(said or [_WORDS["no_time"]])

    def record(self, value: Record, mention: Callable[[Any], str | None]) -> str:
        """By its label, or else with its fields named, as an agent must tell what goes where."""
        said, fields = {}, value.table.shape.fields
        for field, item in zip(fields.values(), value.values, strict=True):
            if item is not None:
                money = any(part.kind == "Money" for part in field.type.walk())
                text = self.say(item, money, mention)
                quoted = field.type.bare.kind == "str" and ("," in text or not text)
                text = f'"{text}"' if quoted else f"({text})" if isinstance(item, Record) else text
                said[field.name] = text
        if value.table.shape.label and len(said) == len(fields):
            return re.sub(r"\{(\w+)\}", lambda name: said[name[1]], value.table.shape.label)
        first = value.table.fields[0]
        lead = said.pop(first.name, "") if first.type.kind in ("str", "entity") else ""
        rest = ", ".join(
            _filled("record_field", field=field_name(fields[name]), value=text)
            for name, text in said.items()
        )
        return _filled("record", first=lead, rest=rest) if lead and rest else lead or rest
