"""The names that tools use, and what they can do with a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from support.kinds import REQUIRED
from support.run import Crash, Refused, current, spend
from support.transaction import stored
from support.values import Record, Row
from support import guards, members

F = TypeVar("F", bound=Callable[..., Any])


def tool(read_only: bool = False, ends: bool = False) -> Callable[[F], F]:
    """Marks a function that agents can call. After one that `ends`, calls fail until a reset."""

    def mark(function: F) -> F:
        vars(function).update(read_only=read_only, ends=ends)
        return function

    return mark


def invariant(model: Any, reads: Sequence[Any] = ()) -> Callable[[F], F]:
    """Marks a test that holds after every call. A change to rows that it `reads` reruns it."""

    def mark(function: F) -> F:
        vars(function).update(model=model, reads=frozenset(reads))
        return function

    return mark


@dataclass(frozen=True)
class Rule:
    """A line of the policy. Unless it is `enforced`, the service lets an agent break it."""

    text: str
    enforced: bool = False

    def applies(self) -> bool:
        return self.enforced or current().user is not None

    def check(self, condition: Any) -> None:
        if self.enforced and not condition:
            raise Refused(self.text)


def now() -> datetime:
    return current().transaction.service.now


def caller() -> Any:
    user = current().user
    if user is None:
        raise Refused("No user is signed in.")
    return user


def account_in(user: Any, entity: "Maker") -> Any:
    """The same person's row in another service."""
    transaction = current().transaction
    if type(user) is entity.cls:
        return user
    people = transaction.service.people
    links = {slot.kind.of: name for name, slot in people.__shape__.fields.items()}
    if type(user) not in links:
        raise Crash("account_in takes a user")
    for person in transaction.where(people, {links[type(user)]: user}):
        return transaction.read(person, links[entity.cls])
    raise Refused(f"{type(user).__name__} {user.id} has no linked {entity.cls.__name__}.")


def require(condition: Any, message: Any) -> None:
    if not condition:
        raise Refused(guards.formatted(message))


def delete(row: Any) -> None:
    if not isinstance(row, Row):
        raise Crash("delete takes a row")
    current().transaction.delete(row)


class Maker:
    """What the name of an entity or a record means in a tool, which never holds the class."""

    def __init__(self, cls: Any) -> None:
        self.cls = cls

    def __call__(self, /, *listed: Any, **given: Any) -> Any:
        cls, run = self.cls, current()
        shape, entity = cls.__shape__, issubclass(cls, Row)
        if len(listed) > (0 if entity else len(shape.fields)):
            raise Crash(f"{cls.__name__}(...) takes keywords")
        given.update(zip(shape.fields, listed, strict=False))
        id = given.pop("id", None) if entity else None
        spend(4 + len(shape.fields) + len(run.transaction.before) // 8)
        values = {}
        for name, slot in shape.fields.items():
            if name not in given and slot.default is REQUIRED:
                raise Crash(f"{cls.__name__}(...) lacks {name}")
            values[name] = stored(cls, slot, given.pop(name)) if name in given else slot.default
        if given:
            raise Crash(f'{cls.__name__} has no field "{next(iter(given))}"')
        if not entity:
            record = cls(**{shape.fields[name].attribute: v for name, v in values.items()})
            if shape.valid and not shape.valid(record):
                raise Crash(f"{record} breaks its invariant")
            return record
        if not run.writable:
            raise Crash("only a tool or the world may create a row")
        if id is not None:
            raise Crash("only the world may give a row its id")
        return run.transaction.create(cls, values)

    def all(self) -> list[Any]:
        return self.where()

    def where(self, /, **equal: Any) -> list[Any]:
        for name, value in equal.items():
            if name != "id" and name not in self.cls.__shape__.fields:
                raise Crash(f'{self.cls.__name__} has no field "{name}"')
            guards.weigh(value)
        return current().transaction.where(self.cls, equal)


def attribute(value: Any, name: str) -> Any:
    """`value.name`. It gives fields and the language's methods, and never one of Python's own."""
    if isinstance(value, Record) and name in value.__shape__.fields:
        return getattr(value, value.__shape__.fields[name].attribute)
    if isinstance(value, Row):
        row: Any = value
        if name == "id":
            return row.id
        if name in row.__shape__.fields:
            return current().transaction.read(row, name)
        if name in row.__shape__.backs:
            return current().transaction.holders(row, *row.__shape__.backs[name])
    if type(value) is Maker and issubclass(value.cls, Row) and name in ("all", "where"):
        return getattr(value, name)
    return members.attribute(value, name)


class Fields:
    """`row.name = value` runs as `Fields(row)["name"] = value`."""

    def __init__(self, row: Any) -> None:
        self.row: Any = guards.assignable(row)

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in self.row.__shape__.fields:
            raise Crash(f'{type(self.row).__name__} has no field "{name}"')
        spend(1)
        current().transaction.write(self.row, name, value)
