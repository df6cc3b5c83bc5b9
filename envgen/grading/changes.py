"""The difference between two states, and its reverse."""

from itertools import compress
from operator import is_not, itemgetter
from typing import Any

from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.errors import EnvgenError
from envgen.grading.canonical import canonical, is_note
from envgen.grading.task import Change
from envgen.runtime.shapes import Field, Type
from envgen.runtime.values import Row, Table, Values
from envgen.runtime.wire import exact, load_fields, shown


def differing(program: Program, table: Table, old: Values, new: Values) -> list[int]:
    """The fields whose change counts in grading."""
    found, fields = [], table.fields
    for position in compress(range(len(old)), map(is_not, old, new)):
        field = fields[position]
        if _differs(program, field, field.type, old[position], new[position]):
            found.append(position)
    return found


def changed(program: Program, table: Table, old: Values, new: Values) -> bool:
    """Whether `differing` finds any field."""
    for field, before, after in zip(table.fields, old, new, strict=True):
        if before is not after and _differs(program, field, field.type, before, after):
            return True
    return False


def _differs(program: Program, field: Field, type: Type, before: Any, after: Any) -> bool:
    """Whether two values have different canonical forms, found without spelling out the whole."""
    if before == after or type.note:
        return False
    bare = type.bare
    if bare.kind not in ("str", "list", "dict", "record"):  # no other has two spellings
        return True
    if bare.kind != "str" and (before is None or after is None):
        return True
    if bare.kind == "record":
        return changed(program, before.table, before.values, after.values)
    if bare.kind == "list" and len(before) != len(after):
        return True
    if bare.kind == "list" and field.ordered:
        pairs = zip(before, after, strict=True)
        return any(_differs(program, field, bare.item, first, second) for first, second in pairs)
    first = canonical(program, field, exact(before), {}, type)
    return bool(first != canonical(program, field, exact(after), {}, type))


def diff(start: State, end: State, graded: bool = True) -> list[Change]:
    """How `end`, which was forked from `start`, differs from it.

    Unless `graded` is off, notes and mere changes of spelling are left out.
    """
    program, found = end.world.program, []
    for row, new in end.changed.items():
        old, table = start.values(row), row.table
        if old is new:
            continue
        change: Change = {"entity": table.name, "id": row.id, "op": "delete", "fields": {}}
        if new is not None:
            if old is None:
                positions = [
                    p for p, f in enumerate(table.fields) if not (graded and is_note(f.type))
                ]
            elif graded:
                positions = differing(program, table, old, new)
            else:
                positions = [p for p in range(len(new)) if old[p] != new[p]]
            if old is not None and not positions:
                continue
            change["op"] = "create" if old is None else "update"
            change["fields"] = {table.wires[p]: shown(new[p], str) for p in positions}
        found.append((table.name, row.seq, change))
    return [entry[2] for entry in sorted(found, key=itemgetter(0, 1))]


def apply(state: State, changes: list[Change]) -> None:
    """Makes changes that are the environment's own, such as a task's setup."""
    program = state.world.program

    def find(table: Table, id: Any) -> Row:
        if (row := state.find(table, id)) is None:
            raise ValueError(f"there is no {table.name} {id}")
        return row

    try:
        for change in changes:
            if change["op"] == "create":
                table = program.entities[change["entity"]]
                if state.ever(table, change["id"]):
                    raise ValueError(f"{change['id']} exists already")
                state.create(table, change["id"], ())
        for change in changes:
            table = program.entities[change["entity"]]
            row, given = find(table, change["id"]), change["fields"]
            if change["op"] == "create":
                row.base = load_fields(program, table, given, find)
                state.put(row, row.base)
            elif change["op"] == "update":
                slots = zip(table.fields, table.codecs, state.values(row) or (), strict=True)
                state.put(
                    row,
                    tuple(
                        c.load(given[f.wire], find) if f.wire in given else v for f, c, v in slots
                    ),
                )
            else:
                state.put(row, None)
    except (ValueError, KeyError, TypeError) as error:
        raise EnvgenError(f"The task's setup does not fit this pack's world: {error}.") from None


def altered(change: Change, start: State, state: State) -> bool:
    """Whether the agent has deleted the change's row, or changed one of the same fields."""
    program = state.world.program
    table = program.entities[change["entity"]]
    row = start.find(table, change["id"])
    old, new = (start.values(row), state.values(row)) if row else (None, None)
    if old is None or new is None:
        return old is not new
    return any(
        table.fields[at].wire in change["fields"] for at in differing(program, table, old, new)
    )
