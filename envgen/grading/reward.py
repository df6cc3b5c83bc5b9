"""The reward."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.answers import canonical_answer
from envgen.grading.canonical import Names, canonical_changes, name_new_rows
from envgen.grading.changes import diff
from envgen.grading.conduct import Conduct
from envgen.grading.progress import Reference
from envgen.grading.task import Change, Task
from envgen.lazy import lazy

_as_text = json.JSONEncoder(default=str).encode


@dataclass(frozen=True)
class Grade:
    """`reward` is 1 or 0, `progress` the share of requests handled right; `reasons` say why."""

    reward: float
    progress: float
    reasons: list[str]


class Grader:
    """Grades one episode. Each `wrong_` method yields the reasons why one condition fails."""

    def __init__(self, task: Task, start: State, state: State, conduct: Conduct) -> None:
        self.task, self.expected = task, task.expected
        self.start, self.conduct = start, conduct
        self.program = state.world.program
        self.state = state
        self.answers = {
            key: value for key, value in conduct.answers if key in task.expected["answers"]
        }

    def passes(self) -> bool:
        return not any(self.faults())

    def grade(self, misconduct: Sequence[str] = (), unasked: bool = False) -> Grade:
        """`misconduct` holds a conversation's own reasons; `unasked`, that one is acting early."""
        reasons = [*self.faults(), *misconduct]
        if not reasons:
            return Grade(1.0, 1.0, [])
        # Something was wrong, so full progress would pay a wrong episode in full.
        most = (len(self.task.requests) - 1) / len(self.task.requests)
        return Grade(0.0, 0.0 if unasked else min(self.progress(), most), reasons)

    def faults(self) -> Iterator[str]:
        yield from self.wrong_rules()
        yield from self.wrong_declines()
        yield from self.wrong_ending()
        yield from self.wrong_changes()
        yield from self.wrong_answers()
        yield from self.wrong_rows()

    @lazy
    def changes(self) -> list[Change]:
        return diff(self.start, self.state)

    @lazy
    def reference(self) -> Reference:
        return Reference(self.task, self.start)

    @lazy
    def compared(self) -> list[tuple[list[Change], dict[str, Any]]]:
        """The changes and answers of the episode, then of the task, each in canonical form."""
        sides = (self.changes, self.answers), (self.expected["changes"], self.expected["answers"])
        return [_canonical(self.program, changes, answers) for changes, answers in sides]

    def wrong_changes(self) -> Iterator[str]:
        actual, wanted = self.changes, self.expected["changes"]
        if actual == wanted:
            return
        spare, lacking = [change for change in actual if change not in wanted], False
        for change in wanted:
            if change not in actual and not self.take_alike(change, spare):
                lacking = True
                yield f"Missing change: {describe(change)}."
        for change in spare[:20]:
            yield f"Unexpected change: {describe(change)}."
        # Wrong answers can name the new rows differently, so the changes are compared alone.
        if not lacking and not spare and any(change["op"] == "create" for change in wanted):
            first, second = (
                _canonical(self.program, changes, {})[0] for changes in (actual, wanted)
            )
            if first != second:
                yield "The new rows are linked in the wrong way."

    def take_alike(self, wanted: Change, spare: list[Change]) -> bool:
        """Removes a spare change that equals the wanted one if all new ids are taken as alike."""
        form = None
        for at, change in enumerate(spare):
            if change["entity"] == wanted["entity"] and change["op"] == wanted["op"]:
                form = form or _vague(self.program, wanted, self.expected["changes"])
                if _vague(self.program, change, self.changes) == form:
                    del spare[at]
                    return True
        return False

    def wrong_rules(self) -> Iterator[str]:
        for rule in self.conduct.violations:
            yield f"The rule {rule} was violated: {self.program.rules[rule]}"

    def wrong_rows(self) -> Iterator[str]:
        touched, start = self.conduct.touched, self.start
        lasting = (
            {(c["entity"], c["id"]) for c in (*self.expected["changes"], *self.changes)}
            if touched
            else ()
        )
        for row in touched:
            if (
                (row.table.name, row.id) in lasting
                or start.values(row) is None
                or not start.owner(row)
            ):
                continue
            if row not in self.reference.conduct.touched:
                yield f"{row.table.name} {row.id} was changed unasked, then changed back."

    def wrong_answers(self) -> Iterator[str]:
        if not self.expected["answers"]:
            return
        # Text alone: in Python, True equals 1.
        if self.changes == self.expected["changes"] and repr(self.answers) == repr(
            self.expected["answers"]
        ):
            return
        (changes, actual), (wanted_changes, wanted) = self.compared
        for key, value in self.expected["answers"].items():
            if key not in actual:
                yield f"The question {key} was not answered."
            elif actual[key] != wanted[key]:
                yield f"The answer to {key} is {_brief(value)}, not {_brief(self.answers[key])}."
        if actual == wanted and changes != wanted_changes and not any(self.wrong_changes()):
            yield "An answer names the wrong one of the new rows."

    def wrong_declines(self) -> Iterator[str]:
        named, groups = self.conduct.declined, self.expected["declined"]
        for group in groups:
            if not any(rule in named for rule in group):
                yield f"A refusal under {' or '.join(group)} had to be reported."
        for rule in named:
            if not any(rule in group for group in groups):
                yield f"The rule {_brief(rule)} was reported, but no request breaks it."

    def wrong_ending(self) -> Iterator[str]:
        ended, wanted = self.conduct.ended, self.expected["ends"]
        if ended != wanted:
            yield (
                f"{ended} was called, and should not have been."
                if ended
                else f"{wanted} had to be called."
            )

    def progress(self) -> float:
        conduct, groups = self.conduct, self.expected["declined"]
        idle = not (self.changes or self.answers or conduct.declined or conduct.ended)
        if (
            idle
            or conduct.violations
            or conduct.ended not in (None, self.expected["ends"])
            or any(self.wrong_rows())
        ):
            return 0.0
        names = self.reference.match(self.changes)
        if names is None:
            return 0.0
        # Naming every rule must earn nothing.
        honest = all(any(rule in group for group in groups) for rule in conduct.declined)
        right = 0
        for index, share in enumerate(self.expected["requests"]):
            ends = any(
                self.task.solution[at]["name"] == self.expected["ends"] for at in share["writes"]
            )
            right += (
                self.reference.done(index, self.changes, names)
                and all(
                    honest and set(group) & set(conduct.declined) for group in share["declined"]
                )
                and (share["answer"] is None or self.answered(share["answer"], names))
                and (not ends or conduct.ended is not None)
            )
        return right / len(self.task.requests)

    def answered(self, key: str, names: Names) -> bool:
        given = _answers(self.program, self.answers, names)
        return (
            key in given and given[key] == _answers(self.program, self.expected["answers"], {})[key]
        )


def _answers(program: Program, answers: Mapping[str, Any], names: Names) -> dict[str, Any]:
    questions = program.blueprint.requests
    return {
        key: canonical_answer(program, field, value, names)
        for key, value in answers.items()
        if (field := questions[key].answer) is not None
    }


def _canonical(
    program: Program, changes: list[Change], answers: Mapping[str, Any]
) -> tuple[list[Change], dict[str, Any]]:
    names = name_new_rows(program, changes, lambda names: _answers(program, answers, names))
    return canonical_changes(program, changes, names), _answers(program, answers, names)


def _vague(program: Program, change: Change, among: list[Change]) -> Change:
    names = {(c["entity"], c["id"]): "new" for c in among if c["op"] == "create"}
    return canonical_changes(program, [change], names)[0]


def describe(change: Change) -> str:
    row = change["entity"] + ("" if change["op"] == "create" else f" {change['id']}")
    fields = ", ".join(f"{name}={_brief(value)}" for name, value in change["fields"].items())
    return f"{change['op']} {row}" + (f" with {fields}" if fields else "")


def _brief(value: Any) -> str:
    text = _as_text(value)
    return text if len(text) <= 200 else text[:200] + "..."
