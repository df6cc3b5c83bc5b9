"""Values as a person would write them."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from envgen.engine.program import Program
from envgen.languages.language import Language
from envgen.runtime.shapes import Field
from envgen.runtime.values import Record, Row, Table

_UNITS = ("day", "hour", "minute", "second")


def noun(language: Language, table: Table) -> str:
    """A class's name serves in English alone."""
    if table.shape.label and table.shape.pattern:
        return table.shape.label
    if not language.english:
        return str(language["common"]["thing"])
    return table.shape.table.rpartition("__")[2].strip("_").replace("_", " ")


def field_name(field: Field) -> str:
    """A label that is a whole sentence serves for claims alone."""
    return field.label if field.label and "{" not in field.label else field.name.replace("_", " ")


def that(language: Language, table: Table) -> str | None:
    """Such as "that order", if there is a word for it."""
    if not (language.english or table.shape.label):
        return None
    return str(language["wording"]["message"]["that"]).format(noun=noun(language, table))


def series(language: Language, items: Sequence[str]) -> str:
    if len(items) < 2:
        return items[0] if items else _filled(language, "none")
    if not language.english:
        return language.series(items)
    if any("," in item for item in items):
        return _filled(language, "series_with_commas", most="; ".join(items[:-1]), last=items[-1])
    return _filled(language, "series", most=", ".join(items[:-1]), last=items[-1])


def _filled(language: Language, phrase: str, **values: object) -> str:
    return str(language["wording"]["values"][phrase]).format(**values)


class ValueFormatter:
    def __init__(self, program: Program) -> None:
        self.language, self.words = program.language, program.language["wording"]["values"]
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
                return str(self.words["booleans"][value])
            case int() | Decimal() if money:
                return self.amount(Decimal(value))
            case Decimal():
                plain = abs(value.adjusted()) < 30
                return self.language.figures(f"{value.normalize():f}" if plain else str(value))
            case datetime():
                return _filled(
                    self.language, "moment", day=self.day(value), time=self.clock(value.time())
                )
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
                    self.language,
                    [
                        f"{self.say(k, False, mention)}: {self.say(v, money, mention)}"
                        for k, v in value.items()
                    ],
                )
            case list() | tuple() | range():
                return series(self.language, [self.say(item, money, mention) for item in value])
        return str(self.words["none"] if value is None else value)

    def amount(self, value: Decimal) -> str:
        places = -int(value.normalize().as_tuple().exponent)
        places = max(2, places) if places > 0 else 0
        return self.language.amount(value, min(places, 30), self.currency)

    def day(self, value: date) -> str:
        if not self.language.english:
            return self.language.day(value, year=value.year != self.year)
        weekday, month = (
            self.words["weekdays"][value.weekday()],
            self.words["months"][value.month - 1],
        )
        phrase = "day" if value.year == self.year else "day_of_another_year"
        return _filled(
            self.language, phrase, weekday=weekday, day=value.day, month=month, year=value.year
        )

    def clock(self, value: time) -> str:
        return value.isoformat("auto" if value.second or value.microsecond else "minutes")

    def span(self, value: timedelta) -> str:
        if value < timedelta(0):
            return _filled(self.language, "negative_time", time=self.span(-value))
        counts = value.days, value.seconds // 3600, value.seconds // 60 % 60, value.seconds % 60
        if self.language.english:
            units = zip(counts, self.words["units"], strict=True)
            said = [(one if n == 1 else many).format(count=n) for n, (one, many) in units if n]
        else:
            said = [self.language.duration(n, u) for n, u in zip(counts, _UNITS, strict=True) if n]
        return series(self.language, said or [self.words["no_time"]])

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
            _filled(self.language, "record_field", field=field_name(fields[name]), value=text)
            for name, text in said.items()
        )
        return (
            _filled(self.language, "record", first=lead, rest=rest)
            if lead and rest
            else lead or rest
        )
