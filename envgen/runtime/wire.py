"""Values as they are stored, as agents see them, and as JSON that loses nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import compress
from operator import is_not
from typing import Any

from envgen.errors import suggest
from envgen.runtime.guards import weigh
from envgen.runtime.run import Run, current, spend
from envgen.runtime.shapes import Type
from envgen.runtime.stops import Crash
from envgen.runtime.values import (
    Catalog,
    Codec,
    Find,
    FrozenDict,
    FrozenList,
    Record,
    Row,
    Table,
    Template,
    is_storable,
)

MAX_STORED_TEXT = 20_000
MAX_AMOUNT = 10**13  # with cents, the 15 digits that a JSON number keeps
CENT = Decimal("0.01")
_JSON = frozenset({str, int, bool, type(None)})
_TIMES = frozenset({date, datetime, time})


def shown(value: Any, number: Callable[[Decimal], Any] = float) -> Any:
    """A stored value as JSON, with rows as their ids."""
    kind = type(value)
    if kind in _JSON:
        return value
    if isinstance(value, Row):
        return value.id
    if kind is Decimal:
        return number(value)
    if kind in _TIMES:
        return value.isoformat()
    if isinstance(value, Record):
        pairs: Iterable[tuple[str, Any]] = zip(value.table.wires, value.values)  # noqa: B905
    elif isinstance(value, dict):
        pairs = value.items()
    else:
        return [item.id if isinstance(item, Row) else shown(item, number) for item in value]
    found = {}
    for key, item in pairs:
        if type(item) not in _JSON:
            item = item.id if isinstance(item, Row) else shown(item, number)
        found[key] = item
    return found


def exact(value: Any) -> Any:
    """As `shown`, with decimals as text."""
    return shown(value, str)


def result(value: Any, run: Run) -> Any:
    """What a tool returned, as JSON: a row is its id and stored fields."""
    if isinstance(value, Row):
        values = run.changed.get(value, value.base) or run.gone.get(value, value.base)
        run.steps -= len(values)
        if run.steps < 0:
            run.refill()
        kept = value.shown
        if kept is None:
            found = {"id": value.id}
            for wire, item in zip(value.table.wires, values, strict=True):
                found[wire] = item if type(item) in _JSON else shown(item)
            if values is not value.base or value.seq >= run.state.world.size:
                return found
            kept = value.shown = values, _template(found)
        base, (found, nested) = kept
        found = found.copy()
        for wire, inner in nested:
            found[wire] = _fresh(inner) if inner[1] else inner[0].copy()
        if base is not values:  # only what has changed is worked out again
            for at in compress(range(len(values)), map(is_not, base, values)):
                wire = value.table.wires[at]
                found[wire] = _reshown(values[at], base[at], found[wire])
        return found
    if type(value) in _JSON:
        return value
    if isinstance(value, (list, tuple, range)):
        return [result(item, run) for item in value]
    if isinstance(value, dict):
        return {k if type(k) is str else str(shown(k)): result(v, run) for k, v in value.items()}
    if isinstance(value, timedelta):
        raise Crash("a timedelta is not a result. Return a number of days or minutes")
    if isinstance(value, Decimal) and value.adjusted() > 30:
        raise Crash("a number in the result is too large")
    return shown(value)


def _reshown(new: Any, old: Any, json: Any) -> Any:
    """`shown(new)`, given `json` for `old`. Most changes to a list leave most items in place."""
    if type(new) is not FrozenList or type(old) is not FrozenList:
        return shown(new)
    return [json[at] if at < len(old) and old[at] is v else shown(v) for at, v in enumerate(new)]


def _template(value: Any) -> Template:
    """A JSON list or object, with the places in it that hold others."""
    pairs = value.items() if type(value) is dict else enumerate(value)
    return value, tuple((at, _template(item)) for at, item in pairs if type(item) in (list, dict))


def _fresh(template: Template) -> Any:
    """A deep copy, since the caller may change it."""
    value = template[0].copy()
    for at, inner in template[1]:
        value[at] = _fresh(inner) if inner[1] else inner[0].copy()
    return value


def _wrong(value: Any, type: Type) -> ValueError:
    kind = (
        "None" if value is None else f"a {value.__class__.__name__.removeprefix('Frozen').lower()}"
    )
    return ValueError(f"takes {type}, and was given {kind}")


def _scalar(wanted: Type) -> Codec:
    kind = wanted.kind
    native = {"int": int, "bool": bool, "date": date, "datetime": datetime}.get(kind)

    def text(value: Any) -> Any:
        if type(value) is not str:
            raise _wrong(value, wanted)
        if len(value) > MAX_STORED_TEXT or not is_storable(value):
            raise ValueError(f"takes at most {MAX_STORED_TEXT:,} characters of plain text")
        return value

    def plain(value: Any) -> Any:
        if kind == "int" and type(value) is Decimal and value.adjusted() < 18 and value % 1 == 0:
            return int(value)
        if type(value) is not native:
            raise _wrong(value, wanted)
        if isinstance(value, int) and abs(value) >= 2**63:
            raise ValueError("takes a number that fits in 64 bits")
        return value

    def number(value: Any) -> Decimal:
        if type(value) not in (Decimal, int):
            raise _wrong(value, wanted)
        found = Decimal(value)
        if not found.is_finite() or abs(found) >= MAX_AMOUNT or found.adjusted() < -100:
            raise ValueError(f"takes a number below {MAX_AMOUNT:,}")
        if kind == "Money":
            found = found.quantize(CENT, ROUND_HALF_UP)
        return found or abs(found)

    def load_number(value: Any, find: Find) -> Decimal:
        try:
            return number(Decimal(str(value)))
        except ArithmeticError:
            raise _wrong(value, wanted) from None

    def load(value: Any, find: Find) -> Any:
        if type(value) is str and kind in ("date", "datetime"):
            value = (date if kind == "date" else datetime).fromisoformat(value)
        return plain(value)

    if kind in ("Decimal", "Money"):
        return Codec(number, load_number)
    return Codec(plain, load) if native else Codec(text, lambda value, find: text(value))


def codec(wanted: Type, program: Catalog) -> Codec:
    kind = wanted.kind
    if kind == "Literal":

        def option(value: Any) -> Any:
            if not isinstance(value, (str, int)):
                raise _wrong(value, wanted)
            if value not in wanted.values:
                hint = suggest(str(value), map(str, wanted.values))
                raise ValueError(f'cannot be "{str(value)[:80]}". {hint}'.rstrip("."))
            return wanted.values[wanted.values.index(value)]

        return Codec(option, lambda value, find: option(value))
    if kind in ("entity", "record"):
        return _shaped(wanted, program)
    if kind == "optional":
        inner = codec(wanted.item, program)
        return Codec(
            lambda value: None if value is None else inner.store(value),
            lambda value, find: None if value is None else inner.load(value, find),
            inner.compound,
        )
    if kind in ("list", "dict"):
        return _collection(wanted, codec(wanted.item, program))
    return _scalar(wanted)


def _collection(wanted: Type, inner: Codec) -> Codec:
    def each(value: Any, convert: Callable[[Any], Any]) -> Any:
        if wanted.kind == "list" and isinstance(value, (list, tuple)):
            return FrozenList(map(convert, value))
        if wanted.kind == "dict" and isinstance(value, dict) and all(type(k) is str for k in value):
            return FrozenDict({key: convert(item) for key, item in value.items()})
        raise _wrong(value, wanted)

    def store(value: Any) -> Any:
        if isinstance(value, (list, tuple, dict)):
            spend(len(value))
        return each(value, inner.store)

    return Codec(
        store, lambda value, find: each(value, lambda item: inner.load(item, find)), compound=True
    )


def _shaped(wanted: Type, program: Catalog) -> Codec:
    table = program.tables[wanted.name]

    def store(value: Any) -> Any:
        if type(value) is not table.cls:
            raise _wrong(value, wanted)
        return value

    def store_record(value: Any) -> Any:
        if type(value) is not table.cls:
            raise _wrong(value, wanted)
        if value.weight:
            spend(value.weight)
        else:
            run = current()
            before = run.spent
            weigh(value)
            value.weight = run.spent - before
        return value

    def load(value: Any, find: Find) -> Any:
        if wanted.kind == "entity" and type(value) is str:
            return find(table, value)
        if wanted.kind == "record" and isinstance(value, dict):
            return table.cls(load_fields(program, table, value, find))
        raise _wrong(value, wanted)

    return Codec(store_record, load, True) if wanted.kind == "record" else Codec(store, load)


def load_fields(
    program: Catalog, table: Table, given: Mapping[str, Any], find: Find
) -> tuple[Any, ...]:
    """A row's or a record's values from JSON under their wire names."""
    values = []
    for field, reader in zip(table.fields, table.codecs, strict=True):
        if field.wire in given:
            values.append(reader.load(given[field.wire], find))
        elif field.default is not None:
            values.append(program.default(field))
        else:
            raise ValueError(f"lacks {field.wire}")
    return tuple(values)
