"""From an agent's JSON to a tool's arguments."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from envgen.blueprint import model
from envgen.engine import scalars
from envgen.engine.program import Program
from envgen.engine.run import Refused, Run
from envgen.engine.state import State
from envgen.engine.values import FrozenList, Record, Row, Table, parts

_SCALARS: dict[str, Any] = {
    "str": scalars.Text, "Note": scalars.Text, "entity": scalars.Text, "int": scalars.Whole,
    "bool": scalars.Flag, "Decimal": scalars.Number, "Money": scalars.Amount,
    "date": scalars.Day, "datetime": scalars.Moment,
}  # fmt: skip


def _annotation(type: model.Type, program: Program) -> Any:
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


def _object(fields: Iterable[model.Field], program: Program) -> Any:
    types = {}
    for field in fields:
        type = _annotation(field.type, program)
        types[field.wire] = type if field.default is None else NotRequired[type]
    return with_config(ConfigDict(extra="forbid"))(TypedDict("Arguments", types))  # type: ignore[operator]


class Reader:
    """Validates the arguments of one tool."""

    def __init__(self, tool: model.Tool, program: Program) -> None:
        self.tool = tool
        fields = tool.parameters.values()
        self.validate = TypeAdapter(_object(fields, program)).validator.validate_python
        self.fields = {f.wire: (f.name, _table(f.type, program), program.codec(f)) for f in fields}
        self.invariants = any(
            "valid" in shape.methods for shape in program.blueprint.records.values()
        )

    def __call__(self, arguments: Any, state: State) -> dict[str, Any]:
        """The arguments by their Python names. Raises `Refused`."""
        try:
            given = self.validate(
                arguments if type(arguments) is dict else scalars.as_object(arguments)
            )
        except ValidationError as error:
            raise Refused(scalars.explain(error, self.tool.name, list(self.fields))) from None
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


def _table(type: model.Type, program: Program) -> Table | None:
    """The entity of a parameter that takes one id, or a list of them."""
    held = type.bare.item if type.bare.kind == "list" else type.bare
    return program.entities[held.name] if held.kind == "entity" else None


def _find(state: State, table: Table, id: str) -> Row:
    row = state.find(table, id) or state.find(table, id.strip())
    if row is None:
        raise Refused(f'No {table.name} has the id "{id[:80]}".')
    return row


def _check_records(state: State, wire: str, value: Any) -> None:
    for part in parts(value):
        valid = part.table.methods.get("valid") if isinstance(part, Record) else None
        if valid and not Run(state).do(valid, part):
            raise Refused(f"Invalid arguments. {wire}: this is not a valid {part.table.name}.")
