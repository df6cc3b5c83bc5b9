"""One thing that a repair should put right."""

from dataclasses import dataclass
from typing import Literal

# An error stops the pack from being built. "review", "lesson" and "plan" are opinions, raised once.
Kind = Literal["error", "shallow", "review", "lesson", "plan"]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    definition: str
    message: str

    def __str__(self) -> str:
        return f"{self.kind}{f' in {self.definition}' if self.definition else ''}: {self.message}"
