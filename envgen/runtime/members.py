"""The attributes that blueprint code can reach on anything but a row or a record."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from operator import attrgetter
from typing import Any

from envgen.runtime.built_ins import ordering, to_dict
from envgen.runtime.guards import divide, listed, mutable, room, sized, strftime, weigh
from envgen.runtime.run import spend
from envgen.runtime.stops import Crash
from envgen.runtime.values import FrozenDict, FrozenList, Row
from envgen.runtime.vocabulary import CLASS_METHODS, METHODS, MUTATORS, PROPERTIES


def _text(name: str, text: str, /, *args: Any, **kwargs: Any) -> Any:
    if not args and not kwargs and len(text) <= 64:
        return sized(getattr(text, name)())
    if name == "join":
        args = (listed(*args),)
        room(sum(map(len, args[0])) + len(text) * len(args[0]))
    elif name == "replace":
        room(len(text) + text.count(args[0]) * len(args[1]))
    elif name in ("center", "ljust", "rjust", "zfill"):
        room(args[0])
    elif len(text) > 64:  # searching may take the product of the two lengths
        sought = [arg for arg in [*args, *kwargs.values()] if isinstance(arg, str | tuple)]
        spend(len(text) * max([16, *map(len, sought)]) >> 8)
    if args:
        weigh(args)
    return sized(getattr(text, name)(*args, **kwargs))


def _sequence(name: str, items: Any, /, *args: Any, **kwargs: Any) -> Any:
    if name in MUTATORS:
        mutable(items)
    if name == "sort":
        items[:] = ordering(sorted, items, *args, **kwargs)
        return None
    if name == "extend":
        args = (listed(*args),)
    elif name in ("count", "index", "remove"):
        weigh(items), weigh(args)
    elif name != "append" and (args or name != "pop"):
        spend(len(items) // (2 if name == "copy" else 64))
    return getattr(items, name)(*args, **kwargs)


def _mapping(name: str, items: Any, /, *args: Any, **kwargs: Any) -> Any:
    if name in MUTATORS:
        mutable(items)
    if name == "update":
        return items.update(to_dict(*args, **kwargs))
    if name in ("items", "keys", "values", "copy"):
        spend(len(items))
        return dict(items) if name == "copy" else list(getattr(items, name)())
    weigh(args[:1])
    return getattr(items, name)(*args, **kwargs)


def _plain(name: str, value: Any, /, *args: Any, **kwargs: Any) -> Any:
    if name == "strftime":
        return strftime(value, *args, **kwargs)
    if name == "total_seconds":
        return divide(value, timedelta(seconds=1))
    result = getattr(value, name)(*args, **kwargs)
    if getattr(result, "tzinfo", None) is not None:
        raise Crash("times have no zone in a blueprint")
    return tuple(result) if isinstance(result, tuple) else result


def _members(kind: str, guard: Callable[..., Any]) -> dict[str, Callable[[Any], Any]]:
    found: dict[str, Callable[[Any], Any]] = {n: attrgetter(n) for n in PROPERTIES.get(kind, ())}
    for name in METHODS[kind]:
        # The methods that are left alone take no arguments, and give a small value.
        free = name in ("date", "time", "weekday", "isoweekday", "toordinal")
        found[name] = attrgetter(name) if free else partial(partial, guard, name)
    return found


_MEMBERS: dict[type, dict[str, Callable[[Any], Any]]] = {
    str: _members("str", _text),
    list: _members("list", _sequence),
    FrozenList: _members("list", _sequence),
    tuple: _members("tuple", _sequence),
    dict: _members("dict", _mapping),
    FrozenDict: _members("dict", _mapping),
    **{
        kind: _members(kind.__name__, _plain) for kind in (date, datetime, time, timedelta, Decimal)
    },
}
_TIDYING = {n: getattr(str, n) for n in ("capitalize", "casefold", "lower", "strip", "upper")}


def ask(value: Any, name: str) -> Any:
    """`value.name()`. A short text, even with every letter tripled, is too small to pay for."""
    if type(value) is str and name in _TIDYING and len(value) <= 21:
        return _TIDYING[name](value)
    return attribute(value, name)()


def attribute(value: Any, name: str) -> Any:
    if isinstance(value, Row):
        return getattr(value, "$" + name)
    members = _MEMBERS.get(type(value))
    if members is not None and name in members:
        return members[name](value)
    if (value is date or value is datetime) and name in CLASS_METHODS[value.__name__]:
        return partial(_plain, name, value)
    if value is to_dict and name == "fromkeys":
        return lambda keys, item=None: dict.fromkeys(weigh(listed(keys)), item)
    return getattr(value, f"${name}")
