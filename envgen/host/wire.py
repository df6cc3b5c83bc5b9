"""Requests and responses as plain data, so that any worker can hand one to an episode's owner."""

import json
from typing import Any, NamedTuple

ENDED_HEADER = "envgen-ended"
PAST_LIMIT = ("envgen-past-limit", "true")
"""Marks a refusal as the agent's own doing. A proxy's 413 or 429 is not."""

to_json = json.JSONEncoder(separators=(",", ":")).encode


class Request(NamedTuple):
    route: str
    target: str
    """The episode or the pack that the request is about."""
    headers: dict[str, str]
    query: bytes
    body: bytes
    base_url: str


class Response(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


class Refusal(Exception):
    """A request that changed nothing. The message goes to whoever sent it."""

    def __init__(self, status: int, message: str, *headers: tuple[str, str]) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers

    def response(self) -> Response:
        return respond({"error": str(self)}, self.status, self.headers)


TRY_AGAIN = ("retry-after", "1")
JSON = ("content-type", "application/json")


def respond(
    value: object, status: int = 200, headers: tuple[tuple[str, str], ...] = ()
) -> Response:
    return Response(status, to_json(value).encode(), (JSON, *headers))


def parse(body: bytes, depth: int) -> Any:
    """The JSON in a body that nests no deeper than `depth`."""
    try:
        value = json.loads(body)
    except RecursionError:
        raise _too_deep(depth) from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise Refusal(400, f"The body is not JSON: {str(error)[:200]}.") from None
    except ValueError:
        raise Refusal(400, "The body has a number with too many digits.", PAST_LIMIT) from None
    if body.count(b"[") + body.count(b"{") > depth and _deeper(value, depth):
        raise _too_deep(depth)
    return value


def _deeper(value: object, depth: int) -> bool:
    level = [value]
    for _ in range(depth):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return any(isinstance(item, dict | list) for item in level)


def _too_deep(depth: int) -> Refusal:
    message = f"The body nests deeper than the limit of {depth} levels (--max-depth)."
    return Refusal(422, message, PAST_LIMIT)
