"""What a user must be told before a request is carried out, and the limit that they keep to."""

from decimal import Decimal
from typing import Any, NamedTuple

from envgen.runtime.stops import Crash, Discarded
from envgen.runtime.wire import exact


class Limit(NamedTuple):
    """What `prefer` sets."""

    bound: str  # at_most or at_least
    value: Any

    def allows(self, figure: Any) -> bool:
        try:
            return bool(figure <= self.value if self.bound == "at_most" else figure >= self.value)
        except TypeError:
            raise Crash("prefer takes a limit of the same type as the figure") from None


def to_tell(limit: Limit | None, objected: list[Any], agreed: list[Any]) -> list[Any]:
    """The figures that the reference agent tells, in order. Several amounts are told as one."""
    if limit and (len(objected) > 1 or len(agreed) > 1):
        raise Discarded("a preference bears on several calls, so its limit could mean their total")
    if len(agreed) > 1 and all(type(figure) is Decimal for figure in agreed):
        agreed = [sum(agreed)]
    return list(exact([*objected, *dict.fromkeys(agreed)]))
