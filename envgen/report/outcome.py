"""A task's expected outcome, and an episode's beside it, as the rows of a table."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from envgen.engine.state import State
from envgen.grading.canonical import canonical_changes
from envgen.grading.case import Case
from envgen.grading.task import Change, Task, nameable
from envgen.runtime.wire import exact


class Line(NamedTuple):
    """One value. None stands for no value at all; a null is spelled out."""

    field: str
    before: str | None
    expected: str | None
    actual: str | None = None
    same: bool = True


Group = tuple[str, list[Line]]


def spelled(value: Any) -> str:
    if isinstance(value, str) and value:
        return value
    return json.dumps(value, ensure_ascii=False, default=str)


def expected(task: Task, start: State) -> list[Group]:
    wanted = task.expected
    report = [Line(f"answer {key}", None, spelled(v)) for key, v in wanted["answers"].items()]
    report += [Line("decline under", None, " or ".join(rules)) for rules in wanted["declined"]]
    shares = zip(task.requests, wanted["requests"], strict=True)
    report += [Line("leave alone", None, name) for name, share in shares if share.get("idle")]
    report += [Line("end with", None, wanted["ends"])] if wanted["ends"] else []
    return changed(wanted["changes"], start) + ([("report", report)] if report else [])


def changed(changes: list[Change], start: State) -> list[Group]:
    groups = []
    for change in changes:
        before = _before(start, change)
        lines = [Line(name, before.get(name), text) for name, text in _cells(change).items()]
        groups.append((_title(change), lines))
    return groups


def compared(case: Case) -> list[Group]:
    """What differs comes first. Values are equal if the reward takes them as equal."""
    wanted, actual = _Side(case, case.expected["changes"]), _Side(case, case.changes)
    groups = []
    for first, second in _paired(wanted, actual):
        left, left_form = wanted.at(first)
        right, right_form = actual.at(second)
        change = actual.changes[second or 0] if first is None else wanted.changes[first]
        before = _before(case.trace.start, change)
        lines = [
            Line(
                name,
                before.get(name),
                left.get(name),
                right.get(name),
                name in left and name in right and left_form.get(name) == right_form.get(name),
            )
            for name in left | right
        ]
        groups.append((_title(change), lines))
    if report := list(_reported(case)):
        groups.append(("said" if case.spoken else "report", report))
    return sorted(groups, key=lambda group: all(line.same for line in group[1]))


class _Side:
    """Changes, each with its canonical fields. All new ids are taken as alike."""

    def __init__(self, case: Case, changes: list[Change]) -> None:
        self.changes = changes
        names = {(c["entity"], c["id"]): "new" for c in changes if c["op"] == "create"}
        self.forms = [canonical_changes(case.program, [c], names)[0] for c in changes]

    def at(self, index: int | None) -> tuple[dict[str, str], dict[str, Any]]:
        if index is None:
            return {}, {}
        return _cells(self.changes[index]), self.forms[index]["fields"]


def _paired(wanted: _Side, actual: _Side) -> list[tuple[int | None, int | None]]:
    """Each expected change with the actual one that is most like it, then those left over."""
    options = sorted(
        (sum(a["fields"].get(k) != v for k, v in w["fields"].items()), first, second)
        for first, w in enumerate(wanted.forms)
        for second, a in enumerate(actual.forms)
        if (w["entity"], w["id"], w["op"]) == (a["entity"], a["id"], a["op"])
    )
    pairs: dict[int, int] = {}
    spare = set(range(len(actual.forms)))
    for _, first, second in options:
        if first not in pairs and second in spare:
            pairs[first] = second
            spare.remove(second)
    found: list[tuple[int | None, int | None]] = [
        (first, pairs.get(first)) for first in range(len(wanted.forms))
    ]
    return found + [(None, second) for second in sorted(spare)]


def _reported(case: Case) -> Iterator[Line]:
    wanted, declined, ended = case.expected, case.report.declined, case.trace.ended
    for key, value in wanted["answers"].items():
        (_, given), (_, right) = case.compared
        answer = spelled(case.answers[key]) if key in given else None
        same = key in given and given[key] == right[key]
        yield Line(f"answer {key}", None, spelled(value), answer, same)
    for rules in () if case.spoken else wanted["declined"]:  # a user who listens needs no rule
        named = ", ".join(rule for rule in declined if rule in rules)
        yield Line("decline under", None, " or ".join(rules), named or None, bool(named))
    for rule in declined:
        if rule not in nameable(wanted):
            yield Line("decline under", None, None, spelled(rule), False)
    if wanted["ends"] or ended:
        yield Line("end with", None, wanted["ends"], ended, wanted["ends"] == ended)


def _title(change: Change) -> str:
    row = "" if change["op"] == "create" else f" {change['id']}"
    return f"{change['op']} {change['entity']}{row}"


def _cells(change: Change) -> dict[str, str]:
    cells = {name: spelled(value) for name, value in change["fields"].items()}
    return cells or {"the row": f"{change['op']}d"}


def _before(start: State, change: Change) -> dict[str, str]:
    fields = fields_of(start, change["entity"], change["id"]) if change["op"] == "update" else {}
    return {name: spelled(value) for name, value in fields.items()}


def fields_of(state: State, entity: str, id: str) -> dict[str, Any]:
    """Empty if there is no such row."""
    table = state.world.program.entities[entity]
    row = state.find(table, id)
    values = state.values(row) if row is not None else None
    return {f.wire: exact(v) for f, v in zip(table.fields, values or (), strict=False)}
