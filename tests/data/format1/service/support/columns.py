"""Column types, for values that SQLite has no exact type for."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import JSON, Numeric, Text, TypeDecorator


class _Converted(TypeDecorator[Any]):
    impl: Any = Text

    def process_bind_param(self, value: Any, dialect: Any) -> Any:
        return None if value is None else self.write(value)

    def process_result_value(self, value: Any, dialect: Any) -> Any:
        return None if value is None else self.read(value)

    write: Any
    read: Any


class Day(_Converted):
    """A date, as ISO text."""

    cache_ok = True
    write, read = staticmethod(date.isoformat), date.fromisoformat


class Moment(_Converted):
    """A local time, as ISO text."""

    cache_ok = True
    write, read = staticmethod(datetime.isoformat), datetime.fromisoformat


class Exact(_Converted):
    """A decimal, as text."""

    cache_ok = True
    write, read = str, Decimal


class Cents(_Converted):
    """An amount of money, as a number of at most 15 digits."""

    cache_ok = True
    impl = Numeric(15, 2, asdecimal=False)
    write, read = float, staticmethod(lambda number: Decimal(f"{number:.2f}"))


class Json(TypeDecorator[Any]):
    """A list, a dict or a record, with rows as their ids and decimals as text."""

    cache_ok = True
    impl = JSON(none_as_null=True)
