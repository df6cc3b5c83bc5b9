"""JSON Schemas of tools and answers. They hold no `$ref`, which some model servers mishandle."""

from collections.abc import Iterable
from typing import Any

from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.runtime.shapes import Field, Type
from envgen.runtime.wire import shown

_SCALARS: dict[str, dict[str, Any]] = {
    "str": {"type": "string"},
    "Note": {"type": "string"},
    "int": {"type": "integer"},
    "bool": {"type": "boolean"},
    "Decimal": {"type": "number"},
    "Money": {"type": "number"},
    "date": {"type": "string", "format": "date", "description": "YYYY-MM-DD"},
    "datetime": {"type": "string", "description": "Local time, YYYY-MM-DDTHH:MM:SS"},
}
_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


def type_schema(of: Type, program: Program) -> dict[str, Any]:
    match of.kind:
        case "Literal":
            kinds = list(dict.fromkeys(_JSON_TYPES[type(value)] for value in of.values))
            return {"type": kinds[0] if len(kinds) == 1 else kinds, "enum": list(of.values)}
        case "entity":
            return {"type": "string", "description": f"{of.name} id"}
        case "record":
            return object_schema(program.tables[of.name].fields, program)
        case "list":
            return {"type": "array", "items": type_schema(of.item, program)}
        case "dict":
            return {"type": "object", "additionalProperties": type_schema(of.item, program)}
        case "optional":
            inner = type_schema(of.item, program)
            kinds = inner["type"] if isinstance(inner["type"], list) else [inner["type"]]
            options = {"enum": [*inner["enum"], None]} if "enum" in inner else {}
            return inner | {"type": [*kinds, "null"]} | options
    return dict(_SCALARS[of.kind])


def field_schema(field: Field, program: Program) -> dict[str, Any]:
    schema = type_schema(field.type, program)
    if field.description:
        hint = f" ({schema['description']})" if "description" in schema else ""
        schema["description"] = field.description + hint
    if field.default is not None and (default := program.default(field)) is not None:
        schema["default"] = shown(default)
    return schema


def object_schema(fields: Iterable[Field], program: Program) -> dict[str, Any]:
    fields = list(fields)
    return {
        "type": "object",
        "properties": {field.wire: field_schema(field, program) for field in fields},
        "required": [field.wire for field in fields if field.default is None],
        "additionalProperties": False,
    }


def function_schema(name: str, description: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """A tool in OpenAI's chat format."""
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def tool_schema(tool: Tool, program: Program) -> dict[str, Any]:
    ending = " This ends the conversation." if tool.ends else ""
    ending += " This is done on the user's own device." if tool.user else ""
    ending += " This waits until it has happened, and gives the time." if tool.news else ""
    return function_schema(
        tool.name, tool.description + ending, object_schema(tool.parameters.values(), program)
    )
