"""Diagnostics."""

from collections.abc import Iterable
from dataclasses import dataclass

from envgen.errors import EnvgenError


@dataclass(frozen=True, order=True)
class Problem:
    """An `error` or a `warning`. `definition` names the top-level definition at that line."""

    file: str
    line: int
    severity: str
    message: str
    definition: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.message}"


class BlueprintError(EnvgenError):
    """A blueprint has errors."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(
            ["The blueprint has errors.", *(str(p) for p in self.problems if p.severity != "note")]
        )
