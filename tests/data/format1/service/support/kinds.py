"""The types of fields and parameters, read from their annotations, and their values as JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Any, Literal, NamedTuple, NewType, get_args, get_origin

from support.run import spend
from support.values import FrozenDict, FrozenList, Record, Row
from support.guards import weigh
from support.errors import suggest

Money = NewType("Money", Decimal)  # rounded half up to cents when it is stored
Note = NewType("Note", str)
Find = Callable[[Any, str], Any]

REQUIRED: Any = object()
MAX_STORED_TEXT = 20_000
MAX_AMOUNT = 10**13
_NATIVE = {"int": int, "bool": bool, "date": date, "datetime": datetime, "str": str, "Note": str}


class Wire(NamedTuple):
    """`Annotated[T, Wire("from")]` gives the name that agents see."""

    name: str


@dataclass(frozen=True)
class Kind:
    """`name` is a scalar's, or else Literal, entity, record, list, dict or optional."""

    name: str
    of: Any = None  # the values of a Literal, the class, or the Kind of what is inside

    @classmethod
    def read(cls, annotation: Any) -> Kind:
        origin, args = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return cls.read(args[0])
        if origin is Literal:
            return cls("Literal", args)
        if origin in (list, dict):
            return cls(origin.__name__, cls.read(args[-1]))
        if origin is not None:
            return cls("optional", cls.read(next(a for a in args if a is not type(None))))
        if isinstance(annotation, type) and issubclass(annotation, Row | Record):
            return cls("entity" if issubclass(annotation, Row) else "record", annotation)
        return cls(annotation.__name__)

    def __str__(self) -> str:
        match self.name:
            case "Literal":
                return f"Literal[{', '.join(map(repr, self.of))}]"
            case "entity" | "record":
                return str(self.of.__name__)
            case "optional":
                return f"{self.of} | None"
            case "list" | "dict":
                return f"{self.name}[{'str, ' * (self.name == 'dict')}{self.of}]"
        return self.name

    @property
    def bare(self) -> Kind:
        return self.of if self.name == "optional" else self

    @property
    def compound(self) -> bool:
        return self.bare.name in ("list", "dict", "record")

    def entities(self) -> Iterator[Any]:
        """The entities that such a value can refer to."""
        if self.name == "entity":
            yield self.of
        elif self.name == "record":
            for inner in self.of.__shape__.fields.values():
                yield from inner.kind.entities()
        elif isinstance(self.of, Kind):
            yield from self.of.entities()

    def store(self, value: Any) -> Any:
        """A tool's value as a field holds it. Raises ValueError if it does not fit."""
        match self.name:
            case "optional":
                return None if value is None else self.of.store(value)
            case "list" if isinstance(value, list | tuple):
                spend(len(value))
                return FrozenList(map(self.of.store, value))
            case "dict" if isinstance(value, dict) and all(type(key) is str for key in value):
                spend(len(value))
                return FrozenDict({key: self.of.store(item) for key, item in value.items()})
            case "entity" | "record" if type(value) is self.of:
                return weigh(value)
            case "Literal" if isinstance(value, str | int):
                if value not in self.of:
                    hint = suggest(str(value), map(str, self.of))
                    raise ValueError(f'cannot be "{str(value)[:80]}". {hint}'.rstrip("."))
                return self.of[self.of.index(value)]
            case "Decimal" | "Money" if type(value) in (Decimal, int):
                number = Decimal(value)
                if not number.is_finite() or abs(number) >= MAX_AMOUNT or number.adjusted() < -100:
                    raise ValueError(f"takes a number below {MAX_AMOUNT:,}")
                if self.name == "Money":
                    number = number.quantize(Decimal("0.01"), ROUND_HALF_UP)
                return number or abs(number)
            case "int" if type(value) is Decimal and value.adjusted() < 18 and value % 1 == 0:
                return int(value)
            case name if type(value) is _NATIVE.get(name):
                if type(value) is str and (len(value) > MAX_STORED_TEXT or not is_plain(value)):
                    raise ValueError(f"takes at most {MAX_STORED_TEXT:,} characters of plain text")
                if type(value) is int and abs(value) >= 2**63:
                    raise ValueError("takes a number that fits in 64 bits")
                return value
        given = "None" if value is None else f"a {type(value).__name__.removeprefix('Frozen')}"
        raise ValueError(f"takes {self}, and was given {given if value is None else given.lower()}")

    def load(self, raw: Any, find: Find) -> Any:
        """What a tool sees of a column's content or of a validated argument."""
        match self.name:
            case "optional":
                return None if raw is None else self.of.load(raw, find)
            case "list":
                return FrozenList(self.of.load(item, find) for item in raw)
            case "dict":
                return FrozenDict({key: self.of.load(item, find) for key, item in raw.items()})
            case "entity":
                return find(self.of, raw)
            case "record":
                fields = self.of.__shape__.fields.values()
                return self.of(**{
                    f.attribute: f.kind.load(raw[f.wire], find) if f.wire in raw else f.default
                    for f in fields
                })  # fmt: skip
            case "Literal" if raw not in self.of:  # a number in a column of text
                raw = next((v for v in self.of if type(v) is not str and str(int(v)) == raw), raw)
            case "Decimal" | "Money" if type(raw) is Decimal:
                return raw  # pydantic or the column has read it
            case "Decimal" | "Money":
                raw = Decimal(str(raw))
            case "date" | "datetime" if type(raw) is str:
                raw = (date if self.name == "date" else datetime).fromisoformat(raw)
        return self.store(raw)


@dataclass(frozen=True, eq=False)
class Slot:
    """A field or a parameter: `name` to tools, `wire` to agents and `attribute` to Python."""

    name: str
    wire: str
    attribute: str
    kind: Kind
    default: Any = REQUIRED

    @classmethod
    def read(cls, name: str, attribute: str, annotation: Any, default: Any) -> Slot:
        kind, wire = Kind.read(annotation), name
        if get_origin(annotation) is Annotated:
            wire = get_args(annotation)[1].name
        elif kind.bare.name == "entity":
            wire = f"{name}_id"
        elif kind.bare.name == "list" and kind.bare.of.bare.name == "entity":
            wire = (name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")) + "_ids"
        return cls(name, wire, attribute, kind, default)


@dataclass(eq=False)
class Shape:
    """What is known of an entity or a record. `backs` and `referrers` are an entity's."""

    fields: dict[str, Slot] = field(default_factory=dict)
    backs: dict[str, tuple[Any, str]] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)  # the fields that can hold rows
    referrers: list[tuple[Any, str]] = field(default_factory=list)
    valid: Callable[[Any], Any] | None = None
    depends: frozenset[Any] = frozenset()  # the entities whose other rows `valid` reads


def is_plain(text: str) -> bool:
    """Whether text survives UTF-8 and SQLite."""
    return "\0" not in text and (text.isascii() or not any("\ud800" <= c <= "\udfff" for c in text))


def shown(value: Any, number: Callable[[Decimal], Any] = float) -> Any:
    """A stored value as JSON, with rows as their ids."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Row):
        return value.id  # type: ignore[attr-defined]
    if isinstance(value, Decimal):
        return number(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Record):
        pairs = zip(value.__shape__.fields.values(), value.values, strict=True)
        return {slot.wire: shown(item, number) for slot, item in pairs}
    if isinstance(value, dict):
        return {key: shown(item, number) for key, item in value.items()}
    return [shown(item, number) for item in value]
