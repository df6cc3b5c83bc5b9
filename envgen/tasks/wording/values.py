"""Values as a person would write them."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from envgen.engine.program import Program
from envgen.engine.values import Record, Row, Table

# Spelled out here because strftime follows the locale.
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip


def noun(table: Table) -> str:
    return table.shape.table.rpartition("__")[2].strip("_").replace("_", " ")


def series(items: Sequence[str]) -> str:
    if len(items) < 2:
        return items[0] if items else "none"
    comma = "; " if any("," in item for item in items) else ", "
    return f"{comma.join(items[:-1])}{'; and ' if comma == '; ' else ' and '}{items[-1]}"


def attach(before: str, text: str) -> str:
    """Joins a value to the words before it, and mends "a" and "an"."""
    if re.search(r"(^|\s)[Aa] $", before) and re.match(
        r"(?!u[bcfhjkqrst][aeiou]|uni|eu|one)[aeiou]|(8|11\b|18\b)", text
    ):
        return f"{before[:-1]}n {text}"
    return before + text


class Speech:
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
                return "yes" if value else "no"
            case int() | Decimal() if money:
                return self.amount(Decimal(value))
            case Decimal():
                return f"{value.normalize():f}" if abs(value.adjusted()) < 30 else str(value)
            case datetime():
                return f"{self.day(value)} at {self.clock(value.time())}"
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
        return "none" if value is None else str(value)

    def amount(self, value: Decimal) -> str:
        places = max(2, -int(value.normalize().as_tuple().exponent))
        digits = f"{abs(value):,.{min(places, 30)}f}"
        space = " " * self.currency[-1:].isalpha()
        return f"{'-' * (value < 0)}{self.currency}{space}{digits}"

    def day(self, value: date) -> str:
        year = "" if value.year == self.year else f" {value.year}"
        return f"{_DAYS[value.weekday()]} {value.day} {_MONTHS[value.month - 1]}{year}"

    def clock(self, value: time) -> str:
        return value.isoformat("auto" if value.second or value.microsecond else "minutes")

    def span(self, value: timedelta) -> str:
        sign, value = "minus " * (value < timedelta(0)), abs(value)
        counts = value.days, value.seconds // 3600, value.seconds // 60 % 60, value.seconds % 60
        units = zip(counts, ("day", "hour", "minute", "second"), strict=True)
        return sign + series(
            [f"{n} {unit}{'s' * (n != 1)}" for n, unit in units if n] or ["0 minutes"]
        )

    def record(self, value: Record, mention: Callable[[Any], str | None]) -> str:
        """Each field is named, since an agent must tell which value goes where."""
        said = []
        for field, item in zip(value.table.fields, value.values, strict=True):
            if item is not None:
                money = any(part.kind == "Money" for part in field.type.walk())
                text = self.say(item, money, mention)
                quoted = field.type.bare.kind == "str" and ("," in text or not text)
                text = f'"{text}"' if quoted else f"({text})" if isinstance(item, Record) else text
                said.append(f"{field.name.replace('_', ' ')}: {text}")
        return ", ".join(said)
