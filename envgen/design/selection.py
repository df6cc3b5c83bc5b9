"""`--only`: choosing a part of an API or of a database."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from typing import TypeVar

from envgen.errors import UsageError, suggest

T = TypeVar("T")


def chosen(
    things: Sequence[T], patterns: Sequence[str], labels: Callable[[T], Iterable[str]], what: str
) -> list[T]:
    """The things of which a label fits a pattern, or all of them if there is no pattern."""
    kept: set[int] = set()
    for pattern in patterns:
        fits = re.compile(translate(pattern.replace("[", "[[]")), re.IGNORECASE).match
        found = {at for at, thing in enumerate(things) for label in labels(thing) if fits(label)}
        if not found:
            known = dict.fromkeys(label for thing in things for label in labels(thing) if label)
            raise UsageError(f'--only "{pattern}" matches no {what}. {suggest(pattern, known)}')
        kept |= found
    return [thing for at, thing in enumerate(things) if at in kept or not patterns]
