"""From an agent's JSON to a tool's arguments."""

import inspect
from collections.abc import Iterable
from types import FunctionType
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from support.kinds import REQUIRED, Kind, Slot
from support.run import Refused, Run
from support.transaction import Transaction
from support.values import Record, parts
from support import scalars

_SCALARS: dict[str, Any] = {
    "str": scalars.Text, "Note": scalars.Text, "entity": scalars.Text, "int": scalars.Whole,
    "bool": scalars.Flag, "Decimal": scalars.Number, "Money": scalars.Amount,
    "date": scalars.Day, "datetime": scalars.Moment,
}  # fmt: skip


def _annotation(kind: Kind) -> Any:
    match kind.name:
        case "Literal":
            return Literal[kind.of]
        case "record":
            return _object(kind.of.__shape__.fields.values())
        case "optional":
            return _annotation(kind.of) | None
        case "list" | "dict":
            item: Any = _annotation(kind.of)
            whole = list[item] if kind.name == "list" else dict[scalars.Text, item]
            return Annotated[whole, Field(max_length=scalars.MAX_ITEMS)]
    return _SCALARS[kind.name]


def _object(slots: Iterable[Slot]) -> Any:
    types = {}
    for slot in slots:
        type = _annotation(slot.kind)
        types[slot.wire] = type if slot.default is REQUIRED else NotRequired[type]
    return with_config(ConfigDict(extra="forbid"))(TypedDict("Arguments", types))  # type: ignore[operator]


class Reader:
    """Validates the arguments of one tool."""

    def __init__(self, function: FunctionType) -> None:
        self.name = function.__name__
        self.slots: dict[str, Slot] = {}
        for name, parameter in inspect.signature(function).parameters.items():
            default = REQUIRED if parameter.default is parameter.empty else parameter.default
            slot = Slot.read(name, name, eval(parameter.annotation, function.__globals__), default)
            self.slots[slot.wire] = slot
        self.adapter = TypeAdapter(_object(self.slots.values()))

    def __call__(self, arguments: Any, transaction: Transaction) -> dict[str, Any]:
        """The arguments by their Python names. Raises `Refused`."""

        def find(entity: Any, id: str) -> Any:
            row = transaction.find(entity, id) or transaction.find(entity, id.strip())
            if row is None:
                raise Refused(f'No {entity.__name__} has the id "{id[:80]}".')
            return row

        try:
            given = self.adapter.validate_python(scalars.as_object(arguments))
        except ValidationError as error:
            raise Refused(scalars.explain(error, self.name, list(self.slots))) from None
        except ValueError as error:
            raise Refused(str(error)) from None
        found = {}
        for wire, raw in given.items():
            slot = self.slots[wire]
            found[slot.name] = value = slot.kind.load(raw, find)
            for part in parts(value):
                valid = part.__shape__.valid if isinstance(part, Record) else None
                if valid and not Run(transaction).do(valid, part):
                    raise Refused(
                        f"Invalid arguments. {wire}: this is not a valid {type(part).__name__}."
                    )
        return found
