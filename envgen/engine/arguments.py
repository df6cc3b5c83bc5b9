"""From an agent's JSON to a tool's arguments."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from envgen.blueprint import model
from envgen.engine import scalars
from envgen.engine.program import Program
from envgen.engine.run import Refused, Run
from envgen.engine.state import State
from envgen.engine.values import Record, Row, Table, parts

_SCALARS: dict[str, Any] = {
    "str": scalars.Text, "Note": scalars.Text, "entity": scalars.Text, "int": scalars.Whole,
    "bool": scalars.Flag, "Decimal": scalars.Number, "Money": scalars.Amount,
    "date": scalars.Day, "datetime": scalars.Moment,
}  # fmt: skip


def _annotation(type: model.Type, program: Program) -> Any:
    match type.kind:
        case "Literal":
            return Literal[type.values]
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
        self.fields = {field.wire: (field.name, program.codec(field)) for field in fields}

    def __call__(self, arguments: Any, state: State) -> dict[str, Any]:
        """The arguments by their Python names. Raises `Refused`."""

        def find(table: Table, id: str) -> Row:
            row = state.find(table, id) or state.find(table, id.strip())
            if row is None:
                raise Refused(f'No {table.name} has the id "{id[:80]}".')
            return row

        try:
            given = self.validate(scalars.as_object(arguments))
        except ValidationError as error:
            raise Refused(scalars.explain(error, self.tool.name, list(self.fields))) from None
        except ValueError as error:
            raise Refused(str(error)) from None
        found = {}
        for wire, value in given.items():
            name, codec = self.fields[wire]
            found[name] = value = codec.load(value, find)
            for part in parts(value) if codec.compound else ():
                valid = part.table.methods.get("valid") if isinstance(part, Record) else None
                if valid and not Run(state).do(valid, part):
                    raise Refused(
                        f"Invalid arguments. {wire}: this is not a valid {part.table.name}."
                    )
        return found
