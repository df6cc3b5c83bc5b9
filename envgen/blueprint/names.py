"""Signatures of the language's names, for editors and type checkers.

envgen never imports a blueprint: the engine gives these names their meaning. Under plain Python
a blueprint's declarations load, and anything that needs a world says so.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from decimal import Decimal
from typing import (
    Any,
    Literal,
    NoReturn,
    ParamSpec,
    Self,
    TypeAlias,
    TypeVar,
    dataclass_transform,
    overload,
)

T = TypeVar("T")
P = ParamSpec("P")
N = TypeVar("N", int, Decimal)
F = TypeVar("F", bound=Callable[..., Any])

Money: TypeAlias = Decimal
Note: TypeAlias = str


def _needs_world() -> NoReturn:
    raise RuntimeError("A blueprint runs only inside envgen. Use `envgen check FILE`.")


def field(
    *,
    default: Any = ...,
    description: str = "",
    unique: bool = False,
    ordered: bool = False,
    match: Literal["exact", "digits"] | None = None,
    label: str = "",
    final: Sequence[object] = ...,
    identity: str = "",
) -> Any:
    """Options of a stored field."""


def back(name: str, *, init: Literal[False] = False) -> Any:
    """The rows whose field `name` is, or holds, this row."""


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field, back))
class _Table:
    def __init_subclass__(cls, *, id: str = "", owner: str = "", label: str = "") -> None:
        """`id` is the pattern of ids, and `owner` the path of references to a row's user."""


class Entity(_Table):
    """A table."""

    id: str = ""

    @classmethod
    def all(cls) -> list[Self]:
        """Every row, in order of creation."""
        _needs_world()

    @classmethod
    def where(cls, **equal: object) -> list[Self]:
        """The rows whose fields equal these values, in order of creation."""
        _needs_world()


@dataclass_transform(field_specifiers=(field,))
class Record:
    """An immutable value with typed fields and no id."""

    def __init_subclass__(cls, *, label: str = "") -> None:
        """`label` is how a person says it, with each field in braces."""

    def __init__(self, *values: object, **named: object) -> None:
        vars(self).update(zip(type(self).__annotations__, values, strict=False), **named)


@dataclass(frozen=True, kw_only=True)
class Service:
    """The service's name, its frozen clock, and the entity of its users.

    Fusion sets `people`: an entity whose fields are one person's accounts, `user` among them.
    `phrases` are what envgen says in a `language` that it does not come with.
    """

    name: str
    now: datetime
    user: type[Entity]
    currency: str = "$"
    signed_in: bool = False
    people: type[Entity] | None = None
    language: str = "en"
    phrases: dict[str, Any] | None = None
    edition: dict[str, Any] | None = None  # written by `envgen generate --edition`


@dataclass(frozen=True)
class Rule:
    """One line of the policy.

    `figure` names what users must agree to, and `verifies` a field that they must give.
    """

    text: str
    enforced: bool = False
    _: KW_ONLY
    figure: str = ""
    verifies: str = ""

    def consent(self, figure: object) -> None:
        """The user must have heard this figure, and agreed. Zero and None need no consent."""
        _needs_world()

    def check(self, condition: object) -> None:
        """The same line as code: the rule is broken when `condition` is false."""
        _needs_world()


@dataclass(frozen=True)
class Mention:
    """A phrase for a row that is also a query for it."""

    text: str
    _: KW_ONLY
    when: object = True
    least: object = None
    most: object = None


@dataclass(frozen=True)
class Wire:
    """The name that agents see for a parameter or field."""

    name: str


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    ends: bool = False,
    name: str = "",
    user: Sequence[str] = (),
    pages: str = "",
    news: str = "",
    hours: int = 0,
) -> Callable[[F], F]: ...
def tool(
    function: Any = None,
    /,
    *,
    ends: bool = False,
    name: str = "",
    user: Sequence[str] = (),
    pages: str = "",
    news: str = "",
    hours: int = 0,
) -> Any:
    """Marks a function that agents can call, under its own name or under `name`.

    With `user` it is the user's own, and those are the phrases by which an agent asks for it.
    With `news` it is a happening, which an agent can only wait for, and which takes `hours`.
    """
    return function or tool


@overload
def request(function: F, /) -> F: ...
@overload
def request(
    *, alone: bool = False, setup: Callable[[Any, int], None] | None = None
) -> Callable[[F], F]: ...
def request(function: Any = None, /, *, alone: bool = False, setup: Any = None) -> Any:
    """Marks one thing that a user may want, with its correct handling.

    `setup(user, size)` adds about `size` rows to the world for the one task, as the world would.
    """
    return function or request


def duty(rule: Rule, /, *, after: object) -> Callable[[F], F]:
    """Marks what `rule` obliges an agent to do after each call of a tool, or of any in a list."""
    return lambda function: function


def world(function: F, /) -> F:
    """Marks the function that fills the database."""
    return function


def varies(first: N, /, *others: N) -> N:
    """The value of a top-level constant: `first` as written, and any of them in an edition."""
    return first


def now() -> datetime:
    """The service's frozen time."""
    _needs_world()


def caller() -> Any:
    """The task's user."""
    _needs_world()


def account_in(user: Entity, entity: type[T]) -> T:
    """The same person's row in another service of a fused blueprint."""
    _needs_world()


def require(condition: object, message: str) -> None:
    """Ends the call with `message` and no change unless `condition` holds."""
    _needs_world()


def delete(row: Entity) -> None:
    """Removes a row that nothing refers to."""
    _needs_world()


def say(wording: str, /, *others: str) -> None:
    """What the agent is told. Draws come before it, and the handling after."""
    _needs_world()


def attempt(call: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> bool:
    """Makes the call if the rules allow it, and says whether they did."""
    _needs_world()


def best(
    xs: Iterable[T],
    /,
    *,
    when: Callable[[T], object] | None = None,
    least: Callable[[T], Any] | None = None,
    most: Callable[[T], Any] | None = None,
) -> T:
    """The agent's choice among those that qualify. Every one that ties is right."""
    _needs_world()


def faulty(rows: Iterable[T], /, *, when: Callable[[T], object]) -> list[T]:
    """The rows that an investigation must find."""
    _needs_world()


def in_any_order(*needs: Callable[[], object]) -> None:
    """Meets needs, which are given as the user tells them. Every order that works is right."""
    _needs_world()


def prefer(wording: str, /, *, at_most: object = None, at_least: object = None) -> None:
    """The user's limit on a figure that needs their consent. It stands straight after `say`."""
    _needs_world()


def assume(condition: object) -> None:
    """Discards the draw unless `condition` holds."""
    _needs_world()


def chance(percent: int) -> bool:
    """True `percent` times in a hundred."""
    _needs_world()


@overload
def choose(xs: Iterable[T], *, mentions: Callable[[T], Sequence[str | Mention]] = ...) -> T: ...
@overload
def choose(xs: object) -> Any: ...
def choose(xs: object, *, mentions: object = None) -> Any:
    """One of a list, a range or a `Literal`."""
    _needs_world()


@overload
def some(
    xs: Iterable[T],
    least: int,
    most: int,
    *,
    mentions: Callable[[T], Sequence[str | Mention]] = ...,
) -> list[T]: ...
@overload
def some(xs: object, least: int, most: int) -> list[Any]: ...
def some(xs: object, least: int, most: int, *, mentions: object = None) -> list[Any]:
    """From `least` to `most` of `xs`, as far as there are any."""
    _needs_world()


def shuffled(xs: Iterable[T]) -> list[T]:
    """`xs` in a random order."""
    _needs_world()


class _Fake:
    def __getattr__(self, provider: str) -> Any:
        raise AttributeError(f"fake.{provider} runs only inside envgen.")


fake = _Fake()
