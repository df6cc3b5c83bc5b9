"""What a criterion is given to read, and what it gives back."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from envgen.engine.program import Program
from envgen.grading.answers import canonical_answer
from envgen.grading.canonical import Names, canonical_changes, name_new_rows
from envgen.grading.changes import diff
from envgen.grading.reference import Reference
from envgen.grading.task import Change, Task
from envgen.grading.trace import Called, Heard, Report, Trace
from envgen.grading.waiting import agents_changes
from envgen.lazy import lazy

_as_text = json.JSONEncoder(default=str, ensure_ascii=False).encode
# No state in a trace is ever changed, and forks share most of theirs.
_changes = lru_cache(maxsize=16)(diff)
_reference = lru_cache(maxsize=2)(Reference)


class Fault(NamedTuple):
    """One reason for a 0."""

    reason: str
    at: int | None = None  # the entry of the trace that caused it
    harm: bool = False  # it leaves no progress either
    request: int | None = None  # the request that it spoils


class Case:
    """A task and a trace, with what several criteria work out from them."""

    def __init__(self, task: Task, trace: Trace, spoken: bool) -> None:
        self.spoken = spoken
        self.task, self.expected, self.trace = task, task.expected, trace
        self.served = trace.served()
        self.program = trace.state.world.program

    @lazy
    def changes(self) -> list[Change]:
        state, waits = self.trace.state, self.program.waits
        if waits and any(served.tool in waits for _, served in self.served):
            return agents_changes(self.task, self.trace)
        return _changes(self.trace.start, state)

    @lazy
    def report(self) -> Report:
        return (self.trace.notes(Report) or [Report()])[-1]

    @lazy
    def reports(self) -> list[tuple[int, Report]]:
        calls = ((at, e) for at, e in enumerate(self.trace.entries) if type(e) is Called)
        return [(at, note) for at, call in calls for note in call.notes if type(note) is Report]

    @lazy
    def answers(self) -> dict[str, Any]:
        """Those that were given to the task's questions."""
        given, names = dict(self.report.answers), self.task.requests
        for _, heard in self.heard if self.spoken else ():
            if heard.claim != "agreed":
                given.pop(names[heard.request], None)
            if heard.claim == "answered":
                given[names[heard.request]] = heard.value
        return {key: value for key, value in given.items() if key in self.expected["answers"]}

    @lazy
    def heard(self) -> list[tuple[int, Heard]]:
        return [(at, entry) for at, entry in enumerate(self.trace.entries) if type(entry) is Heard]

    @lazy
    def reference(self) -> Reference:
        return _reference(self.task, self.trace.start)

    @lazy
    def compared(self) -> list[tuple[list[Change], dict[str, Any]]]:
        """The changes and answers of the episode, then of the task, each in canonical form."""
        sides = (self.changes, self.answers), (self.expected["changes"], self.expected["answers"])
        return [canonical_outcome(self.program, changes, answers) for changes, answers in sides]


def canonical_answers(program: Program, answers: Mapping[str, Any], names: Names) -> dict[str, Any]:
    questions = program.blueprint.requests
    return {
        key: canonical_answer(program, field, value, names)
        for key, value in answers.items()
        if (field := questions[key].answer) is not None
    }


def canonical_outcome(
    program: Program, changes: list[Change], answers: Mapping[str, Any]
) -> tuple[list[Change], dict[str, Any]]:
    names = name_new_rows(program, changes, lambda n: canonical_answers(program, answers, n))
    return canonical_changes(program, changes, names), canonical_answers(program, answers, names)


def describe(change: Change) -> str:
    row = change["entity"] + ("" if change["op"] == "create" else f" {change['id']}")
    fields = ", ".join(f"{name}={brief(value)}" for name, value in change["fields"].items())
    return f"{change['op']} {row}" + (f" with {fields}" if fields else "")


def brief(value: Any) -> str:
    text = _as_text(value).encode(errors="backslashreplace").decode()  # half a surrogate pair
    return text if len(text) <= 200 else text[:200] + "..."
