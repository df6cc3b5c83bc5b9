"""What the host keeps of an episode, beside its trace."""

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
    graded: bool = False
    count: int = 0
    size: int = 0
    """About how many bytes its steps, their results and its states take."""
    keys: dict[str, int] = field(default_factory=dict)
    """For each idempotency key, the position of its step in the trace."""

    def add(self, key: str | None, at: int, size: int) -> None:
        """Counts a step."""
        if key is not None:
            self.keys[key] = at
        self.count += 1
        self.size += size
