"""What an agent has done, as far as grading needs it."""

from typing import Any, NamedTuple

from envgen.engine.calls import Outcome
from envgen.engine.values import Row
from envgen.grading.changes import changed


class Conduct(NamedTuple):
    """Immutable, so that forks and fresh episodes share it."""

    violations: tuple[str, ...] = ()
    touched: tuple[Row, ...] = ()  # every row that was ever changed, even if changed back
    answers: tuple[tuple[str, Any], ...] = ()
    declined: tuple[str, ...] = ()
    ended: str | None = None  # the tool that ended the episode

    def after(self, tool: str, outcome: Outcome) -> "Conduct":
        run = outcome.run
        program = run.state.world.program
        ends = outcome.stop is None and program.tools[tool].ends
        if not (run.before or run.broken or ends):
            return self
        touched = [
            row
            for row, old in run.before.items()
            if old is not None
            and row not in self.touched
            and ((new := run.state.values(row)) is None or changed(program, row.table, old, new))
        ]
        broken = (
            tuple(dict.fromkeys([*self.violations, *outcome.violations]))
            if run.broken
            else self.violations
        )
        return Conduct(
            broken,
            (*self.touched, *touched),
            self.answers,
            self.declined,
            tool if ends else self.ended,
        )
