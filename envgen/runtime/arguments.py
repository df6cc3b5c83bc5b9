"""From an agent's JSON to a tool's arguments."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from envgen.runtime import scalars, shapes
from envgen.runtime.run import Run
from envgen.runtime.state import BaseState
from envgen.runtime.stops import Refused
from envgen.runtime.values import Catalog, FrozenList, Record, Row, Table, parts

_SCALARS: dict[str, Any] = {
    "str": scalars.Text, "Note": scalars.Text, "entity": scalars.Text, "int": scalars.Whole,
    "bool": scalars.Flag, "Decimal": scalars.Number, "Money": scalars.Amount,
    "date": scalars.Day, "datetime": scalars.Moment,
}  # fmt: skip


def _annotation(type: shapes.Type, program: Catalog) -> Any:
    match type.kind:
        case "Literal":
            # pydantic takes True for 1, so the option itself is picked out afterwards.
            option = AfterValidator(lambda value: type.values[type.values.index(value)])
            plain = all(isinstance(value, str) for value in type.values)
            return Literal[type.values] if plain else Annotated[Literal[type.values], option]
        case "record":
            return _object(program.tables[type.name].fields, program)
        case "optional":
            return _annotation(type.item, program) | None
        case "list" | "dict":
            item: Any = _annotation(type.item, program)
            whole = list[item] if type.kind == "list" else dict[scalars.Text, item]
            return Annotated[whole, Field(max_length=scalars.MAX_ITEMS)]
    return _SCALARS[type.kind]


def _object(fields: Iterable[shapes.Field], program: Catalog) -> Any:
    types = {}
    for field in fields:
        type = _annotation(field.type, program)
        types[field.wire] = type if field.default is None else NotRequired[type]
    return with_config(ConfigDict(extra="forbid"))(TypedDict("Arguments", types))  # type: ignore[operator]


class Reader:
    """Validates the arguments of one tool."""

    def __init__(self, tool: str, fields: Collection[shapes.Field], program: Catalog) -> None:
        self.tool = tool
        self.validate = TypeAdapter(_object(fields, program)).validator.validate_python
        self.fields = {f.wire: (f.name, _table(f.type, program), program.codec(f)) for f in fields}
        self.invariants = any(
            "valid" in table.methods and table.shape.pattern is None
            for table in program.tables.values()
        )

    def __call__(self, arguments: Any, state: BaseState) -> dict[str, Any]:
        """The arguments by their Python names. Raises `Refused`."""
        try:
            given = self.validate(
                arguments if type(arguments) is dict else scalars.as_object(arguments)
            )
        except ValidationError as error:
            raise Refused(scalars.explain(error, self.tool, list(self.fields))) from None
        except ValueError as error:
            raise Refused(str(error)) from None
        found = {}
        for wire, value in given.items():
            name, table, codec = self.fields[wire]
            if table is not None and type(value) is str:
                value = _find(state, table, value)
            elif table is not None and value is not None:
                value = FrozenList([_find(state, table, id) for id in value])
            elif codec.compound:
                value = codec.load(value, partial(_find, state))
                if self.invariants:
                    _check_records(state, wire, value)
            found[name] = value
        return found


def _table(type: shapes.Type, program: Catalog) -> Table | None:
    """The entity of a parameter that takes one id, or a list of them."""
    held = type.bare.item if type.bare.kind == "list" else type.bare
    return program.entities[held.name] if held.kind == "entity" else None


def _find(state: BaseState, table: Table, id: str) -> Row:
    row = state.find(table, id) or state.find(table, id.strip())
    if row is None:
        raise Refused(f'No {table.name} has the id "{id[:80]}".')
    return row


def _check_records(state: BaseState, wire: str, value: Any) -> None:
    for part in parts(value):
        valid = part.table.methods.get("valid") if isinstance(part, Record) else None
        if valid and not Run(state).do(valid, part):
            raise Refused(f"Invalid arguments. {wire}: this is not a valid {part.table.name}.")
