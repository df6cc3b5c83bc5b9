"""The shapes in which a service gives its results and errors."""

from collections.abc import Callable
from typing import Any, NamedTuple

RESULTS: dict[str, Callable[[Any], Any]] = {
    "plain": lambda value: value,
    "data": lambda value: {"data": value},
    "success": lambda value: {"success": True, "response": value},
    # It is no total, since a tool may show only part of a list.
    "counted": lambda value: (
        {"returned": len(value), "items": value} if isinstance(value, list) else value
    ),
}
ERRORS = {
    "plain": "{}",
    "http": "400 Bad Request: {}",
    "coded": "[REQUEST_FAILED] {}",
    "exception": "ServiceError: {}",
}


class Envelope(NamedTuple):
    """A key of `RESULTS`, and one of `ERRORS`."""

    results: str = "plain"
    errors: str = "plain"

    def result(self, value: Any) -> Any:
        return RESULTS[self.results](value)

    def error(self, message: object) -> str:
        return ERRORS[self.errors].format(message)
