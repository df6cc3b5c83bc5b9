"""Values that are wrong, or right, because of how they were made."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from envgen.engine.program import Program
from envgen.engine.state import State, own_rows
from envgen.grading.canonical import is_note
from envgen.grading.task import Change
from envgen.runtime.shapes import Field, Type
from envgen.runtime.values import Row


def look_alike(state: State, user: Row, entity: str, id: str) -> str | None:
    """The nearest other row: one of the same user's, or else a neighbour in the table."""
    table = state.world.program.entities[entity]
    row = state.find(table, id)
    if row is None:
        return None
    near = own_rows(state, user, table) if state.owner(row) is user else []
    for position in table.links if len(near) < 2 else ():
        if isinstance(parent := state.get(row, position), Row):
            near += state.select(table, position, parent)[:3]
    near += islice(state.world.rows[table].values(), 2)
    return next((other.id for other in near if other is not row and state.values(other)), None)


def wrong(program: Program, type: Type, value: Any, other_row: Any) -> Iterator[Any]:
    """JSON values that differ from `value` in something graded. `other_row` maps entity and id."""
    type = type.bare
    if value is None:
        return
    match type.kind:
        case "entity":
            yield from filter(None, [other_row(type.name, value)])
        case "Literal":
            yield from [option for option in type.values if option != value][:1]
        case "bool":
            yield not value
        case "int":
            yield value + 1
        case "Decimal" | "Money":
            yield round(value + 1, 12)
        case "date":
            yield (date.fromisoformat(value) + timedelta(days=1)).isoformat()
        case "datetime":
            yield (datetime.fromisoformat(value) + timedelta(days=1)).isoformat()
        case "str":
            yield f"7{value}7"
        case "list" if value and not is_note(type):
            yield value[:-1]
            yield from (
                [other, *value[1:]] for other in wrong(program, type.item, value[0], other_row)
            )
        case "dict" if value and not is_note(type):
            key = next(iter(value))
            yield from (
                value | {key: other} for other in wrong(program, type.item, value[key], other_row)
            )
        case "record":
            for field in program.tables[type.name].fields[:3]:
                for other in wrong(program, field.type, value.get(field.wire), other_row):
                    yield value | {field.wire: other}


class Respeller:
    """Other spellings of a solution's values. Text and order are loose only where they land so."""

    def __init__(self, program: Program, changes: list[Change]) -> None:
        self.program = program
        self.matches: dict[str, set[str | None]] = {}
        self.orders: dict[str, set[bool]] = {}
        for change in changes:
            self.fields(change["entity"], change["fields"])

    def fields(self, table: str, values: dict[str, Any]) -> None:
        for field in self.program.tables[table].fields:
            self.note(field, field.type, values.get(field.wire))

    def note(self, field: Field, type: Type, value: Any) -> None:
        type = type.bare
        if type.kind == "str" and value:
            self.matches.setdefault(value, set()).add(field.match)
        elif type.kind == "record" and value:
            self.fields(type.name, value)
        elif type.kind in ("list", "dict") and value:
            self.orders.setdefault(repr(value), set()).add(field.ordered)
            for item in value.values() if isinstance(value, dict) else value:
                self.note(field, type.item, item)

    def respelled(self, type: Type, value: Any, loose: bool = False, reorder: bool = False) -> Any:
        """With `loose`, as for an answer, all text and order are free."""
        type = type.bare
        if value is None:
            return None
        match type.kind:
            case "Note":
                return "In other words."
            case "str" if loose or self.matches.get(value) == {None}:
                return (
                    f" {value.replace(' ', '  ').swapcase()}."
                    if value.isascii() and value[-1:].isalnum()
                    else value
                )
            case "str" if self.matches.get(value) == {"digits"} and value.isascii():
                return " ".join(filter(str.isdigit, value)) or value
            case "int":
                return float(value)
            case "Decimal" | "Money":
                return int(value) if value % 1 == 0 else f"{Decimal(str(value)):f}0"
            case "datetime":
                return value.replace("T", " ")
            case "list":
                items = [self.respelled(type.item, item, loose) for item in value]
                return (
                    items[::-1]
                    if loose or (reorder and self.orders.get(repr(value)) == {False})
                    else items
                )
            case "dict":
                return {
                    key: self.respelled(type.item, value[key], loose) for key in reversed(value)
                }
            case "record":
                fields = [f for f in self.program.tables[type.name].fields if f.wire in value]
                return {
                    f.wire: self.respelled(
                        f.type, value[f.wire], loose and not f.match and not f.ordered
                    )
                    for f in fields
                }
        return value
