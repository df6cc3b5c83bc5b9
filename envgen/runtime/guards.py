"""Operators that compiled blueprints use in place of Python's, so that all work is paid for."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from envgen.runtime.run import spend
from envgen.runtime.stops import Crash
from envgen.runtime.values import FrozenDict, FrozenList, Record, Row

MAX_INT = 2**63
MAX_TEXT = 100_000
MAX_DEPTH = 20
LISTS = (list, tuple, FrozenList)
_FIXED = frozenset({bool, type(None), Decimal, date, datetime, time, timedelta})  # in size
_FLAT = _FIXED | {int}


def weigh(value: Any, depth: int = 0) -> Any:
    """Pays for one pass over `value`, such as comparing, hashing or printing it, and returns it.

    Lists that share their parts are small to build and vast to walk, so the walk is what costs.
    """
    kind = type(value)
    if kind is str:
        if len(value) > 64:
            spend(len(value) >> 4)
        return value
    if kind in _FLAT or isinstance(value, Row):
        return value
    if kind is range:
        spend(len(value))
        return value
    if kind in LISTS:
        items = value
    elif isinstance(value, Record):
        items = value.values
    elif isinstance(value, dict):
        items = [*value, *value.values()]
    else:
        raise Crash("a function or a class is not a value here. Call it")
    if depth >= MAX_DEPTH:
        raise Crash(f"a value is nested more than {MAX_DEPTH} deep")
    spend(1 + len(items) // 2)
    for item in items:
        kind = type(item)
        if len(item) > 64 if kind is str else kind not in _FLAT and not isinstance(item, Row):
            weigh(item, depth + 1)
    return value


def container(value: Any) -> Any:
    """The right side of `in`. A dict is searched by its hash, at no cost."""
    return value if isinstance(value, dict) else weigh(value)


def sized(value: Any) -> Any:
    """Pays for a fresh value, and holds it to the limits."""
    kind = type(value)
    if kind is int:
        if not -MAX_INT < value < MAX_INT:
            raise Crash("a whole number grew past 64 bits")
    elif kind is str:
        if len(value) > 64:
            room(len(value))
    elif kind in LISTS or kind is dict:
        spend(1 + len(value) // 2)
    return value


def room(characters: int) -> None:
    """Pays for text before it is built."""
    if characters > MAX_TEXT:
        raise Crash(f"a text grew past {MAX_TEXT:,} characters")
    spend(max(characters, 0) >> 4)


def listed(values: Any) -> list[Any]:
    """A fresh list of anything that a loop can take."""
    spend(1 + len(values) // 2 if isinstance(values, (list, tuple, dict)) else len(values))
    return list(values)


def prepaid(values: Any, steps: int) -> Any:
    """Pays for a loop over `values` before it begins."""
    iter(values)  # for its error, which says more than that of len
    spend(len(values) * steps)
    return values


def add(left: Any, right: Any) -> Any:
    value = left + right
    return value if type(value) in _FIXED else sized(value)


def add_to(left: Any, right: Any) -> Any:
    """`name += right`."""
    if type(left) is list:
        left += listed(right)
        return left
    return add(mutable(left) if type(left) is FrozenList else left, right)


def subtract(left: Any, right: Any) -> Any:
    value = left - right
    return value if type(value) in _FIXED else sized(value)


def multiply(left: Any, right: Any) -> Any:
    for repeated, times in (left, right), (right, left):
        if isinstance(times, int):
            if type(repeated) is str:
                room(len(repeated) * times)
            elif type(repeated) in LISTS:
                spend(max(len(repeated) * times, 0))
    return sized(left * right)


def divide(left: Any, right: Any) -> Any:
    """`/`, which never gives a float."""
    if type(left) is type(right) is timedelta:
        left, right = left // timedelta.resolution, right // timedelta.resolution
    return Decimal(left) / right if isinstance(left, int) else left / right


def floor_divide(left: Any, right: Any) -> Any:
    return sized(left // right)


def modulo(left: Any, right: Any) -> Any:
    if type(left) is str:
        raise Crash("% does not format text. Use an f-string")
    return left % right


def mutable(value: Any) -> Any:
    if type(value) in (FrozenList, FrozenDict):
        raise Crash(
            "a stored field, an argument or a constant cannot be changed in place. Assign a "
            "changed copy"
        )
    if type(value) not in (list, dict):
        raise Crash("only a list or a dict can be changed in place")
    spend(2)
    return value


def assignable(value: Any) -> Row:
    if not isinstance(value, Row):
        raise Crash("only the fields of a row can be assigned")
    return value


def frozen(value: Any) -> Any:
    """A constant, which no later code can change."""
    return _freeze(weigh(value) if type(value) is not range else value)


def _freeze(value: Any) -> Any:
    if isinstance(value, list):
        return FrozenList(map(_freeze, value))
    if isinstance(value, dict):
        return FrozenDict({key: _freeze(item) for key, item in value.items()})
    return tuple(map(_freeze, value)) if isinstance(value, tuple) else value


def strftime(value: Any, format: str) -> str:
    if len(format) > 200 or not re.fullmatch(
        r"(?:[^%]|%[aAbBdfHIjmMpSuUwWyYVG%]|%-[dHIm])*", format
    ):
        raise Crash(
            "a date format is short, and uses only %a %A %b %B %d %f %H %I %j %m %M %p %S %u %U "
            "%V %w %W %y %Y"
        )
    spend(20)
    return str(value.strftime(format))


def formatted(value: Any, conversion: int = -1, spec: str = "") -> str:
    """One pair of braces in an f-string."""
    if type(value) is str and len(value) <= 64 and conversion == -1 and not spec:
        return value
    weigh(value)
    if conversion != -1:
        value = sized({"s": str, "r": repr, "a": ascii}[chr(conversion)](value))
    if spec and isinstance(value, date | time):
        return strftime(value, spec)
    if spec and (len(spec) > 20 or re.search(r"\d{4}", spec) or spec.endswith("n")):
        raise Crash("this format is too wide, or depends on the locale")
    if spec and isinstance(value, Decimal):
        room(abs(value.adjusted()))
    return str(sized(format(value, spec)))


def joined(*pieces: str) -> str:
    room(sum(map(len, pieces)))
    return "".join(pieces)
