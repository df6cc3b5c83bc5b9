"""The built-in functions, as blueprints have them. None is lazy, and each pays for its work."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from types import GeneratorType
from typing import Any

from envgen.runtime.guards import add, formatted, listed, sized, weigh
from envgen.runtime.run import current, spend
from envgen.runtime.stops import Crash


def ordering(pick: Callable[..., Any], /, *args: Any, key: Any = None, **options: Any) -> Any:
    """`sorted`, `min` or `max`."""
    items = listed(args[0] if len(args) == 1 else args)
    if current().flip == "ties":
        items.reverse()
    if pick is sorted:
        spend(len(items) * len(items).bit_length() // 8)
    return pick(items, key=weigh if key is None else lambda item: weigh(key(item)), **options)


def to_dict(source: Any = (), /, **named: Any) -> dict[Any, Any]:
    pairs = listed(source.items() if isinstance(source, dict) else source)
    return {weigh(key): value for key, value in pairs} | named


def to_decimal(value: Any = 0, /) -> Decimal:
    if not isinstance(value, int | str | Decimal) or (isinstance(value, str) and len(value) > 60):
        raise Crash("Decimal takes a whole number or a short text")
    number = Decimal(value)
    if not number.is_finite():
        raise Crash("a Decimal must be finite")
    return number


def _to_int(value: Any = 0, /) -> Any:
    if (isinstance(value, Decimal) and value.adjusted() > 19) or (
        isinstance(value, str) and len(value) > 60
    ):
        raise Crash("a whole number grew past 64 bits")
    return sized(int(value))


def _round(number: Any, ndigits: Any = None) -> Any:
    if isinstance(number, str) or not -28 <= (ndigits or 0) <= 28:
        raise Crash("round takes a number, and at most 28 places")
    rounded = to_decimal(number).quantize(Decimal(1).scaleb(-(ndigits or 0)), ROUND_HALF_UP)
    return _to_int(rounded) if ndigits is None or isinstance(number, int) else rounded


def _sum(values: Any, /, start: Any = 0) -> Any:
    for value in listed(values):
        start = add(start, value)
    return start


def _test(test: Callable[[Any], bool], values: Any, /) -> bool:
    # The compiler leaves a generator only here, and each of its turns pays for itself.
    return test(values if type(values) is GeneratorType else listed(values))


def _zip(*lists: Any, strict: bool = False) -> list[Any]:
    rows = list(zip(*map(listed, lists), strict=strict))
    spend(len(rows))
    return rows


BUILT_INS: dict[str, Any] = {
    "abs": abs,
    "all": partial(_test, all),
    "any": partial(_test, any),
    "bool": bool,
    "dict": to_dict,
    "enumerate": lambda values, start=0: _zip(range(start, start + len(values)), values),
    "int": _to_int,
    "len": len,
    "list": lambda values=(): listed(values),
    "max": partial(ordering, max),
    "min": partial(ordering, min),
    "range": range,
    "reversed": lambda values: listed(values)[::-1],
    "round": _round,
    "sorted": partial(ordering, sorted),
    "str": lambda value="": formatted(value),
    "sum": _sum,
    "tuple": lambda values=(): tuple(listed(values)),
    "zip": _zip,
    "date": date,
    "datetime": datetime,
    "timedelta": timedelta,
    "Decimal": to_decimal,
    "Money": to_decimal,
}
