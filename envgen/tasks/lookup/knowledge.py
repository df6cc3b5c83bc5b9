"""What an agent that has followed a solution so far has seen."""

from dataclasses import dataclass, field

from envgen.blueprint.effects import Cell
from envgen.engine.state import State
from envgen.grading.task import Call
from envgen.runtime.run import Fact
from envgen.runtime.stops import Discarded
from envgen.runtime.values import Row
from envgen.tasks.lookup.observation import Observation

MAX_CALLS = 500


@dataclass
class Knowledge:
    ids: set[Row] = field(default_factory=set)
    whole: set[Row] = field(default_factory=set)
    facts: set[Fact] = field(default_factory=set)
    observations: list[Observation] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    made: set[str] = field(default_factory=set)  # each read with its result
    keyed: set[Row] = field(default_factory=set)  # known by a unique field, and not by their ids

    def copy(self) -> "Knowledge":
        return Knowledge(*[part.copy() for part in vars(self).values()])

    def knows(self, fact: Fact) -> bool:
        return fact[0] in self.whole or fact in self.facts

    def learn(self, observation: Observation, again: bool = False) -> None:
        """Makes its calls, but for those that would show nothing new, unless `again`."""
        if observation not in self.observations:
            self.observations.append(observation)
            for call, key in zip(observation.calls, observation.texts, strict=True):
                if again or key not in self.made:
                    self.made.add(key)
                    self.calls.append(call)
        if len(self.calls) > MAX_CALLS:
            raise Discarded(f"the solution needs more than {MAX_CALLS} calls")
        self.ids |= observation.ids
        self.whole |= observation.whole
        self.facts |= observation.facts

    def outdate(self, cells: set[Cell]) -> None:
        """After a happening, any of the cells may have changed, and any call may show news."""
        entities = {entity for entity, _ in cells}
        for row in [row for row in self.whole if row.table.name in entities]:
            self.whole.remove(row)
            self.facts.update((row, position) for position in range(len(row.table.fields)))
        self.facts = {
            (row, at)
            for row, at in self.facts
            if (row.table.name, row.table.fields[at].name) not in cells
        }
        self.observations, self.made = [], set()

    def forget(self, before: State, after: State, rows: list[Row]) -> None:
        """Drops what a write has outdated."""
        for row in rows:
            old, new = before.values(row), after.values(row)
            if row in self.whole:
                self.whole.remove(row)
                self.facts.update((row, position) for position in range(len(row.table.fields)))
            if old and new:
                self.facts.difference_update((row, p) for p in range(len(old)) if old[p] != new[p])
