"""The names that models.py and server.py import to declare things, as a blueprint does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, NewType, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
Money = NewType("Money", Decimal)  # rounded half up to cents when it is stored
Note = NewType("Note", str)


class Wire(NamedTuple):
    """`Annotated[T, Wire("from")]` gives the name that agents see."""

    name: str


@dataclass(frozen=True)
class Rule:
    """A line of the policy. Unless it is `enforced`, the service lets an agent break it."""

    text: str
    enforced: bool = False


def tool(
    read_only: bool = False, ends: bool = False, name: str = "", waits: int | None = None
) -> Callable[[F], F]:
    """Marks a function that agents can call. After one that `ends`, calls fail until a reset.

    One that `waits` is what happens while the clock moves on by that many hours.
    """

    def mark(function: F) -> F:
        vars(function).update(read_only=read_only, ends=ends, name=name or function.__name__)
        vars(function).update(waits=waits)
        return function

    return mark


def invariant(model: Any, reads: Sequence[Any] = ()) -> Callable[[F], F]:
    """Marks a test that holds after every call. A change to rows that it `reads` reruns it."""

    def mark(function: F) -> F:
        vars(function).update(model=model, reads=reads)
        return function

    return mark
