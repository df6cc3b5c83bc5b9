"""Wordings and mentions, kept in pieces so that each pair of braces can be evaluated alone."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Brace(NamedTuple):
    """`value` takes the request's locals called `names`; in a mention it takes nothing."""

    value: Callable[..., Any]
    names: tuple[str, ...]
    alone: bool  # it is just one local
    money: bool


class Phrase(NamedTuple):
    pieces: tuple[str | Brace, ...]
    when: Callable[[], Any] | None = None
    least: Callable[[], Any] | None = None
    most: Callable[[], Any] | None = None

    @property
    def braces(self) -> list[Brace]:
        return [piece for piece in self.pieces if not isinstance(piece, str)]
