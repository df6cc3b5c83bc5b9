"""A cache that goes when its owner does.

`lru_cache` on a module's function keeps its arguments alive, and so would keep closed packs.
"""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, Protocol, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
Caches = dict[Callable[..., Any], Callable[..., Any]]


class _Owner(Protocol):
    caches: Caches


def owned_cache(maxsize: int | None = None) -> Callable[[F], F]:
    """Like `lru_cache`, but each first argument keeps its own results, in its `caches`."""

    def decorate(function: F) -> F:
        @wraps(function)
        def cached(owner: _Owner, *arguments: Any) -> Any:
            if (own := owner.caches.get(function)) is None:
                own = owner.caches[function] = lru_cache(maxsize)(partial(function, owner))
            return own(*arguments)

        return cast(F, cached)

    return decorate
