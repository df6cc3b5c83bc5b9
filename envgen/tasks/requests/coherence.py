"""Whether one person could mean a request after those that they have already made."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from envgen.engine.state import State
from envgen.grading.waiting import moves_clock
from envgen.lazy import lazy
from envgen.runtime.run import Fact, Query
from envgen.runtime.stops import Discarded
from envgen.runtime.values import Row, Values, parts, rows_in
from envgen.tasks.requests.finality import Finality
from envgen.tasks.requests.handling import Draw, Handling


@dataclass
class Intent:
    """What a request is about and would change, whether or not the policy lets it."""

    drawn: Draw
    handling: Handling
    state: State
    finality: Finality

    @property
    def name(self) -> str:
        return self.drawn.script.request.name

    @property
    def closes(self) -> bool:
        """Whether no request can follow it."""
        return bool(self.handling.ends) or moves_clock(self.state.world.program, self.name)

    @lazy
    def subjects(self) -> list[Row]:
        rows = rows_in(list(self.drawn.locals.values()))
        return [row for row in dict.fromkeys(rows) if row is not self.drawn.user]

    @lazy
    def edits(self) -> dict[Row, tuple[Values | None, Values | None]]:
        found: dict[Row, tuple[Values | None, Values | None]] = {}
        for step in self.handling.steps:
            for row, (old, new) in step.edits.items():
                found[row] = found.get(row, (old, new))[0], new
        return found

    @lazy
    def cells(self) -> dict[Fact, tuple[object, object]]:
        return {
            (row, position): (old[position], new[position])
            for row, (old, new) in self.edits.items()
            if old and new
            for position in range(len(old))
            if old[position] != new[position]
        }

    @property
    def choices(self) -> list[Fact]:
        """Its cells, but for counts and amounts."""
        return [cell for cell, (_, new) in self.cells.items() if not _counts(new)]

    def replaces(self, other: "Intent") -> bool:
        """Whether it makes a row between the same rows as one that the other ends."""
        for row, (old, new) in self.edits.items():
            links = [at for at in row.table.links if new and old is None and new[at] is not None]
            for ended in other.closed if new and len(links) > 1 else ():
                if (
                    ended.table is row.table
                    and new
                    and all(ended.base[at] == new[at] for at in links)
                ):
                    return True
        return False

    @lazy
    def closed(self) -> set[Row]:
        rows = {row for row, (_, new) in self.edits.items() if new is None}
        return rows | {
            c[0] for c, values in self.cells.items() if self.finality.closes(*c, *values)
        }

    @lazy
    def concerns(self) -> set[Row]:
        """Its subjects and the rows that it changes, with the rows that they belong to."""
        state, rows = self.handling.state, set()
        for row in [*self.subjects, *self.edits]:
            for step in row.table.shape.owner:
                rows.add(row)
                row = state.get(row, row.table.position[step])
                if row is None:
                    break
            rows.add(row)
        return rows | {self.drawn.user}

    def might_excuse(self, other: "Intent") -> bool:
        """Whether a plan's leave to do what it takes could be read into a refused call."""
        refused = {step.tool.name for step in other.handling.steps if step.refused}
        used = (step.tool.name for step in self.handling.steps)
        return "plan" in self.handling.kinds and not refused.isdisjoint(used)

    def sets(self, value: object) -> bool:
        """Whether a value is one that its calls give outright."""
        given = [part for step in self.handling.steps for part in parts(step.arguments)]
        return any(type(part) is type(value) and part == value for part in given)

    @lazy
    def write_calls(self) -> set[tuple[object, ...]]:
        """Each write tool that it calls, with the rows that it calls it on."""
        writers = self.state.world.program.writers
        steps = [step for step in self.handling.steps if step.tool.name in writers]
        steps += self.handling.futile
        return {
            (s.tool.name, *rows) for s in steps if (rows := rows_in(list(s.arguments.values())))
        }


def _counts(value: object) -> bool:
    return type(value) in (int, Decimal)


def check_coherent(earlier: Sequence[Intent], later: Intent, alone: Handling | None) -> None:
    """`alone` is how `later` would go without the earlier requests. Raises `Discarded`."""
    for first in earlier:
        if fault := _conflict(first, later, alone):
            raise Discarded(f"it {fault} an earlier request")


def _conflict(first: Intent, later: Intent, alone: Handling | None) -> str | None:
    if first.handling.ends or first.drawn.script.request.alone or later.drawn.script.request.alone:
        return "cannot be joined with"
    if first.handling.broken & later.handling.broken:
        return "is declined under the same rule as"
    if first.might_excuse(later) or later.might_excuse(first):
        return "blurs what is allowed in"
    if first.write_calls & later.write_calls:
        return "repeats"
    if first.name == later.name and (
        later.drawn.script.request.answer or set(first.subjects) >= set(later.subjects)
    ):
        return "repeats"
    if first.closed & later.concerns or later.closed & first.concerns:
        return "contradicts"
    if later.replaces(first) or first.replaces(later):
        return "undoes"
    # Only a condition of the user's own makes sense of a request that an earlier one has emptied.
    if later.handling.idle and not later.handling.conditional and not (alone and alone.idle):
        return "is left with nothing to do by"
    for cell, (old, new) in later.cells.items():
        row = cell[0]
        # A count or a list can be built on. Anything else that is set again was set in vain.
        builds = (_counts(new) or _extends(old, new)) and not later.sets(new)
        if cell in first.cells:
            shared = later.state.owner(row) is None and not (
                row in first.subjects and row in later.subjects
            )
            regardless = alone is not None and alone.changed and alone.state.get(*cell) == new
            if _counts(new) and (regardless or new == first.cells[cell][0]):
                return "undoes"
            if _puts_back(first.cells[cell][0], old, new):
                return "undoes"
            if not builds and not (shared and not _counts(new) and not later.sets(new)):
                return "undoes"
        elif row in first.edits and first.edits[row][0] is None and first.sets(old) and not builds:
            return "revises"
    for step in later.handling.steps:
        for check in step.outcome.run.checks:
            for read in () if check.held else step.outcome.run.reads[check.start : check.end]:
                if (
                    not isinstance(read, Query)
                    and read in first.cells
                    and read[0] in later.subjects
                    and not _counts(first.cells[read][1])
                ):
                    return "contradicts"
    return None


def _puts_back(original: object, old: object, new: object) -> bool:
    """Whether a list or a mapping regains an item that it had lost."""
    had, has, gets = (
        list(value.items()) if isinstance(value, dict) else value if isinstance(value, list) else []
        for value in (original, old, new)
    )
    return any(item in gets and item not in has for item in had)


def _extends(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() <= new.keys()
    return isinstance(old, list) and isinstance(new, list) and new[: len(old)] == old
