"""The two names that only a bridge imports. Fusion turns them into ordinary blueprint code."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from envgen.blueprint.names import Entity, F, _needs_world

A = TypeVar("A", bound=Entity)
B = TypeVar("B", bound=Entity)


def same(
    first: type[A], second: type[B], /, *, by: str, copy: Sequence[str] = ()
) -> Callable[[A], list[B]]:
    """Rows of one person that agree in the field `by` are the same thing. Gives their look-up.

    When the world is filled, rows of `second` take `by` and `copy` from rows of `first`.
    """
    return lambda row: _needs_world()


def before(tool: Callable[..., Any], /) -> Callable[[F], F]:
    """Runs a function at the start of a service's tool, with the arguments that it names."""
    return lambda function: function
