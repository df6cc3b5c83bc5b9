"""All that must be kept of an episode: replaying it gives the episode back."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Origin(NamedTuple):
    pack: str
    task: str | None
    options: str
    """The options of `Pack.start`, as JSON."""


@dataclass(slots=True)
class Record:
    id: str
    origin: Origin
    steps: list[str] = field(default_factory=list)
    """JSON: `[name, arguments]` for a call, and a string for a reply."""
    keys: list[str | None] = field(default_factory=list)
    """The idempotency key of each step."""
    graded: bool = False
