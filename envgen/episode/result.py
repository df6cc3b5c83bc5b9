"""The answer to a call."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Result:
    """What an agent gets from a call: `value` as JSON if it is `ok`, and otherwise `error`."""

    ok: bool
    value: Any = None
    error: str | None = None
