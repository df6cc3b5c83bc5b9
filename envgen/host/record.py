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
    stored: list[str] = field(default_factory=list)
    """Steps from the journal that are still to be replayed. The rest are in the trace."""
    count: int = 0
    keys: dict[str, int] = field(default_factory=dict)
    """For each idempotency key, the number of its step."""
    graded: bool = False

    def add(self, key: str | None) -> None:
        """Counts a step."""
        if key is not None:
            self.keys[key] = self.count
        self.count += 1
