"""Nothing was done unasked on the way, even if it was put right afterwards.

Only what no right path could pass through counts: the solution is not the only right path.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from envgen.grading.answers import UNREADABLE, canonical_answer
from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault, brief
from envgen.grading.changes import diff
from envgen.grading.mutations import look_alike, wrong
from envgen.grading.reference import Reference
from envgen.grading.task import Call, Change
from envgen.grading.trace import Served, Trace
from envgen.runtime.scalars import as_object
from envgen.runtime.shapes import Field

ORDER = 60
_NUMBERS = ("int", "Decimal", "Money")
Cell = tuple[str, str, str]  # entity, id and field
Steps = list[tuple[int, Served, list[Change]]]


def faults(case: Case) -> Iterator[Fault]:
    # A setting on the user's device may be tried, and put back. A happening is nobody's doing.
    lent, waits = case.program.lent, case.program.waits
    writes = [
        (at, s) for at, s in case.served if s.written and s.tool not in lent and s.tool not in waits
    ]
    rows = [row for _, served in writes for row in served.written]
    if len(set(rows)) == len(rows):
        return  # putting right takes a second write to the same row
    writers = case.program.writers
    made = [(s.tool, s.arguments) for _, s in case.served if s.tool in writers]
    if made == [(c["name"], c["arguments"]) for c in case.task.solution if c["name"] in writers]:
        return
    steps = [(at, served, diff(served.before, served.after)) for at, served in writes]
    yield from _undone(case, steps)
    yield from _corrected(case, steps)


def _undone(case: Case, steps: Steps) -> Iterator[Fault]:
    lasting: dict[tuple[str, str], set[str] | None] = {}  # the fields; None for all of them
    for c in (*case.changes, *case.expected["changes"]):
        fields = lasting.get((c["entity"], c["id"]), set())
        whole = fields is None or c["op"] != "update"
        lasting[c["entity"], c["id"]] = None if whole else {*(fields or ()), *c["fields"]}
    for at, _, changes in steps:
        made = {change["entity"] for change in changes if change["op"] == "create"}
        for change in changes:
            row = change["entity"], change["id"]
            table, kept = case.program.entities[row[0]], lasting.get(row, set())
            if case.trace.start.find(table, row[1]) is None:
                # A tool may rewrite a row's parts by deleting them and making them anew.
                gone = change["op"] == "delete" and row[0] not in made
                if gone and not case.reference.deletes_new(row[0]):
                    yield Fault(f"A {row[0]} was made unasked, then deleted.", at, harm=True)
            elif kept is not None and (rest := change["fields"].keys() - kept):
                cells = case.reference.cells.get(row, {})
                # A total can move and return as the parts of one right change are made one by one.
                totals = {f.wire for f in table.fields if cells and f.type.bare.kind in _NUMBERS}
                if rest - cells.keys() - totals:
                    reason = f"{row[0]} {row[1]} was changed unasked, then changed back."
                    yield Fault(reason, at, harm=True)


def _corrected(case: Case, steps: Steps) -> Iterator[Fault]:
    """A field set outright to one value, then outright to another. The solution sets it once."""
    firsts = [turn["first"] for turn in case.task.turns if "first" in turn]
    last: dict[Cell, tuple[int, Any, Any]] = {}
    for at, served, changes in steps:
        for (entity, id, name), field, value, form in _settings(case, served, changes):
            before = last.get((entity, id, name))
            last[entity, id, name] = at, value, form
            if before and _once(case.reference, (entity, id, name)) and before[2] != form:
                allowed = [case.reference.cells[entity, id][name].steps[0][1]]
                allowed += [given for call in firsts for given in call["arguments"].values()]
                if before[2] not in (_form(case, field, other) for other in allowed):
                    reason = f"{entity} {id} was first given the wrong {name}, {brief(before[1])}."
                    yield Fault(reason, before[0], harm=True)


def _once(reference: Reference, cell: Cell) -> bool:
    found = reference.cells.get(cell[:2], {}).get(cell[2])
    return found is not None and len(found.steps) == 1 and "" not in reference.cells[cell[:2]]


def _settings(
    case: Case | Bench, served: Served, changes: list[Change]
) -> Iterator[tuple[Cell, Field, Any, Any]]:
    """The single values that a call stored just as it was given them, each with its form."""
    given = list(as_object(served.arguments).values())
    for change in changes:
        for field in case.program.entities[change["entity"]].fields:
            if change["op"] == "update" and field.wire in change["fields"]:
                value = change["fields"][field.wire]
                form = _form(case, field, value)
                single = field.type.bare.kind not in ("list", "dict") and form is not None
                if single and any(_form(case, field, other) == form for other in given):
                    yield (change["entity"], change["id"], field.wire), field, value, form


def _form(case: Case | Bench, field: Field, value: Any) -> Any:
    form = canonical_answer(case.program, field, value, {})
    return None if form is UNREADABLE else form


def variants(bench: Bench) -> Iterator[Variant]:
    if bench.extra:
        episode, served = bench.extra
        solved = [s for _, s in bench.solved.trace.served()]
        rows = {row for step in solved for row in step.written}
        new = {row.table for row in rows if not bench.idle.trace.state.values(row)}
        changed = {(c["entity"], c["id"]) for c in diff(served.before, served.after)}
        others = [row for row in served.written if row not in rows and row.table not in new]
        if any((row.table.name, row.id) in changed for row in others):
            undone = bench.undone(episode, bench.open)
            yield Variant("an extra write, undone", False, undone, served.tool, own=True)
    if len(bench.graded) == 1 and not any("first" in turn for turn in bench.task.turns):
        yield from islice(_wrong_at_first(bench, bench.graded[0]), 1)


def _wrong_at_first(bench: Bench, index: int) -> Iterator[Variant]:
    step, stage = bench.writes[index], bench.stages[index]
    other_row = partial(look_alike, stage.trace.state, bench.user)
    right = _set_last(bench, bench.stages[index + 1].trace)
    if step["name"] in bench.program.lent:
        return
    for field in bench.program.tools[step["name"]].parameters.values() if right else ():
        for value in wrong(bench.program, field.type, step["arguments"].get(field.wire), other_row):
            slip = Call(name=step["name"], arguments=step["arguments"] | {field.wire: value})
            first = bench.then(stage, [slip])
            again = bench.then(first, [step])
            if right & _set_last(bench, first.trace) & _set_last(bench, again.trace):
                episode = bench.then(again, bench.writes[index + 1 :])
                yield Variant("a wrong value, corrected", False, episode, field.name, own=True)


def _set_last(bench: Bench, trace: Trace) -> set[Cell]:
    _, served = trace.served()[-1]
    return {cell for cell, *_ in _settings(bench, served, diff(served.before, served.after))}
