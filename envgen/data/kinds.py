"""The type that a column's values have, written as a blueprint writes it."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from envgen.data.cells import text_of
from envgen.data.dates import date_readings
from envgen.data.numbers import number_readings
from envgen.data.sheet import Sheet
from envgen.runtime.values import is_storable
from envgen.runtime.wire import MAX_AMOUNT, MAX_STORED_TEXT

_FLAGS = {"true", "false", "yes", "no"}
_CURRENCY = re.compile("[$€£¥₹]")
_CODE = re.compile(r"\+.*|0\d.*|\d{16,}")  # digits that are no quantity: a phone, a postcode
_FEWEST_TO_SUM_UP = 20  # different values, so that a summary is nobody's own


class Untyped(Exception):
    """Values that no field can hold."""


@dataclass
class Kind:
    """`name` is a scalar type, or `list` or `dict` (with `item`), or `record` (with `fields`)."""

    name: str
    optional: bool = False
    item: "Kind | None" = None
    fields: dict[str, "Kind"] = field(default_factory=dict)
    summary: str = ""  # of its values, too coarse to give any of them away
    currency: str = ""
    odd: str = ""  # a value that alone keeps a column of numbers or dates from being that


def is_empty(cell: Any, sheet: Sheet) -> bool:
    return cell is None or (sheet.grid and cell in ("", "NULL", "\\N"))


def column_kind(cells: list[Any], sheet: Sheet, declared: str = "", depth: int = 0) -> Kind:
    """`declared` is the column's type in SQL, if it has one."""
    values = [cell for cell in cells if not is_empty(cell, sheet)]
    filled = [value for value in values if value != ""]
    kind = _kind(filled, sheet, declared, depth)
    kind.optional = len(values if kind.name == "str" else filled) < len(cells)
    return kind


def _kind(values: list[Any], sheet: Sheet, declared: str, depth: int) -> Kind:
    types = set(map(type, values))
    if bytes in types or (not values and "BLOB" in declared):
        raise Untyped("it holds binary data")
    if types & {list, dict}:
        if len(types) > 1 or depth > 3:
            raise Untyped("its values are of several shapes, or are nested too deeply")
        return _compound(values, sheet, depth + 1)
    if not values:
        words = {"BOOL": "bool", "DATETIME|STAMP": "datetime", "DATE": "date", "INT": "int"}
        words |= {r"MONEY|,\s*2\)": "Money", "NUM|DEC|REAL|FLOA|DOUB": "Decimal", "": "str"}
        return Kind(next(name for word, name in words.items() if re.search(word, declared)))
    distinct = list(dict.fromkeys(values))
    words_used = {str(value).lower() for value in distinct}
    if types == {bool} or ("BOOL" in declared and words_used <= {"0", "1", "t", "f", *_FLAGS}):
        return Kind("bool")
    if sheet.grid and words_used <= _FLAGS:
        return Kind("bool")
    readers: list[Callable[[list[Any], str], Kind]] = [_moments]
    # A program that stored digits as text meant them as text.
    if sheet.grid or str not in types or re.search("INT|NUM|DEC|REAL|MONEY", declared):
        readers.insert(0, _numbers)
    for reader in readers:
        with suppress(ValueError):
            return reader(distinct, declared)
    for value in (value for value in distinct if not isinstance(value, str)):
        try:
            text_of(value, sheet)
        except ValueError:
            raise Untyped(f"no field's type holds {str(value)[:40]} along with the rest") from None
    if any(len(text) > MAX_STORED_TEXT or not is_storable(text) for text in map(str, distinct)):
        raise Untyped(f"it holds more than {MAX_STORED_TEXT:,} characters, or what is not text")
    odd = next(filter(None, (_odd(reader, distinct[:200]) for reader in readers)), "")
    return Kind("str", summary=f"{len(distinct):,} different", odd=odd)


def _odd(reader: Callable[[list[Any], str], Kind], values: list[Any]) -> str:
    """The first value that `reader` refuses, if it takes most and that one is no code."""
    refused = []
    for value in values:
        try:
            reader([value], "")
        except ValueError:
            refused.append(str(value))
    if 0 < len(refused) <= len(values) / 3 and not any(map(_CODE.fullmatch, refused)):
        return refused[0]
    return ""


def _compound(values: list[Any], sheet: Sheet, depth: int) -> Kind:
    if isinstance(values[0], list):
        return Kind(
            "list", item=column_kind([v for value in values for v in value], sheet, "", depth)
        )
    keys = Counter(key for value in values for key in value)
    # Keys that few objects share are data, and not the names of fields.
    if keys and all(count >= max(2, len(values) / 4) for count in keys.values()):
        fields = {key: column_kind([v.get(key) for v in values], sheet, "", depth) for key in keys}
        return Kind("record", fields=fields)
    inner = [v for value in values for v in value.values()]
    return Kind("dict", item=column_kind(inner, sheet, "", depth))


def _numbers(values: list[Any], declared: str) -> Kind:
    signs = {sign for v in values if isinstance(v, str) for sign in _CURRENCY.findall(v)}
    currency, numbers, whole = min(signs, default=""), [], True
    for value in values:
        if isinstance(value, str) and not _CODE.fullmatch(value):
            readings = list(number_readings(value.strip(), currency).values())
        elif type(value) in (int, float, Decimal):
            readings = [Decimal(f"{value:.15g}" if type(value) is float else value)]
        else:
            raise ValueError(value)
        if not all(number.is_finite() and number.copy_abs() < 2**63 for number in readings):
            raise ValueError(value)
        # 12.00 is an amount that happens to be whole.
        whole &= type(value) is not float and all(n.as_tuple().exponent == 0 for n in readings)
        numbers.append(readings[0])
    numbers.sort()
    cents = all(number == round(number, 2) for number in numbers)
    if cents and (currency or re.search(r"MONEY|,\s*2\)", declared)):
        name = "Money"
    else:
        name = "int" if whole and not re.search("NUM|DEC", declared) else "Decimal"
    if name != "int" and max(-numbers[0], numbers[-1]) >= MAX_AMOUNT:
        raise ValueError(name)
    summary = f"{len(numbers):,} different"
    if len(numbers) >= _FEWEST_TO_SUM_UP:
        low, high = (Decimal(f"{numbers[len(numbers) * n // 10]:.1g}") for n in (1, 9))
        summary += f", mostly from about {low:f} to {high:f}"
    return Kind(name, summary=summary, currency=currency)


def _moments(values: list[Any], declared: str) -> Kind:
    readings = []
    for value in values:
        if isinstance(value, str) and not value.isdigit():
            readings.append(list(date_readings(value).values()))
        elif isinstance(value, date):
            readings.append(
                [value if isinstance(value, datetime) else datetime.combine(value, time())]
            )
        else:
            raise ValueError(value)
    if len({options[0].utcoffset() for options in readings}) > 1:
        raise ValueError("several time zones")
    timed = any(options[0].time() != time() for options in readings)
    summary = f"{len(readings):,} different"
    if len(readings) >= _FEWEST_TO_SUM_UP:
        # Where the day and the month could be either way round, only the year is sure.
        sure = all(len(set(options)) == 1 for options in readings)
        ends = sorted(options[0].isoformat()[: 7 if sure else 4] for options in readings)
        summary += f", from {ends[0]} to {ends[-1]}"
    return Kind("datetime" if timed else "date", summary=summary)
