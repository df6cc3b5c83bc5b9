"""JSON Schemas of tool arguments: what of one the language can say, and whether a mock keeps it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

Schema = dict[str, Any]

MOST_PARTS = 2000
DEEPEST = 7
_SAMPLES: dict[str, object] = {"string": "text", "integer": 1, "number": 1.5, "boolean": True}
_NUMBERS = {"integer", "number"}
_BOUNDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems"),
)


class Inexpressible(Exception):
    """A schema for which the language has no type."""


class Reader:
    """Reduces a schema to one type a node, with no references."""

    def __init__(self, root: Any) -> None:
        self.notes: list[str] = []
        # The registry holds this one document, and has no way to fetch another.
        self._lookup = cache(Registry[Any]().resolver_with_root(Resource.opaque(root)).lookup)
        self._parts = 0
        self._bounded: list[str] = []

    def arguments(self, schema: Any) -> Schema:
        schema = self.resolve(schema)
        if "properties" not in schema and ("anyOf" in schema or "oneOf" in schema):
            raise Inexpressible("its arguments are a choice of shapes")
        plain = self._object(schema, "")
        if self._bounded:
            self.notes.append(
                f"the mock's schema cannot show the bounds or pattern of {', '.join(self._bounded)}"
            )
        return plain

    def resolve(self, node: Any, depth: int = 0) -> Schema:
        """The node with its `$ref` followed and its `allOf` merged."""
        self._parts += 1
        if self._parts > MOST_PARTS or depth > 20:
            raise Inexpressible("its schema is too large, or refers to itself")
        if not isinstance(node, dict):
            return {}
        parts = [self._target(node["$ref"])] if "$ref" in node else []
        merged: Schema = {}
        own = {k: v for k, v in node.items() if k not in ("$ref", "allOf") and v is not None}
        if not isinstance(own.get("required", []), list) and node.keys() & {"type", "properties"}:
            del own["required"]
        for part in [*(self.resolve(p, depth + 1) for p in parts + node.get("allOf", [])), own]:
            for key, value in part.items():
                if key == "properties":
                    value = merged.get(key, {}) | value
                elif key == "required" and isinstance(value, list):
                    value = [*merged.get(key, []), *value]
                merged[key] = value
        return merged

    def _target(self, ref: str) -> Any:
        try:
            return self._lookup(ref).contents
        except (Unresolvable, ValueError, TypeError):  # the last two from a step into a non-object
            where = "not in the file" if ref.startswith("#") else "in another file"
            raise Inexpressible(f"{ref} is {where}") from None

    def _plain(self, node: Any, path: str) -> Schema:
        schema = self.resolve(node)
        if len(re.findall(r"\.|\[\]", path)) >= DEEPEST:
            raise Inexpressible("it holds itself, or is nested too deeply")
        listed = [self.resolve(option) for option in schema.get("anyOf") or schema.get("oneOf", [])]
        options = [option for option in listed if option.get("type") != "null"]
        if len(options) == 1:
            schema = options[0] | schema
        elif options and all("const" in option or "enum" in option for option in options):
            schema["enum"] = [v for o in options for v in o.get("enum") or [o["const"]]]
        elif len({_kind(option) for option in options}) == 1 and _kind(options[0]) in _SAMPLES:
            schema["type"] = _kind(options[0])
        elif options:
            raise Inexpressible(f"{path} is a choice of types")
        if "const" in schema:
            schema["enum"] = [schema["const"]]
        kind = _kind(schema)
        plain: Schema = {"type": kind}
        if values := [value for value in schema.get("enum", []) if value is not None]:
            if not all(isinstance(value, str | int) for value in values):
                raise Inexpressible(f"{path} is an enum of more than strings and whole numbers")
            if kind == "string" and "type" in schema:  # YAML reads an unquoted 1 as a number
                values = [str(value) if type(value) is int else value for value in values]
            if kind not in _SAMPLES or _refused(plain, values):
                raise Inexpressible(f"{path} is an enum whose values are not of one type")
            plain["enum"] = values
        elif kind == "array" and "prefixItems" not in schema:
            plain["items"] = self._plain(schema.get("items"), f"{path}[]")
        elif kind == "object" and schema.get("properties"):
            plain = self._object(schema, f"{path}.")
        elif kind == "object" and isinstance(schema.get("additionalProperties"), dict):
            plain["additionalProperties"] = self._plain(schema["additionalProperties"], f"{path}[]")
        elif kind not in _SAMPLES or schema.get("format") == "binary":
            raise Inexpressible(f"{path} has no single type that a field can have")
        if any(key in schema for key in _BOUNDS):
            self._bounded.append(path)
        for key in ("description", "format", "default", *_BOUNDS):
            if isinstance(value := schema.get(key), str | int | float):
                plain[key] = value[:300] if isinstance(value, str) else value
        return plain

    def _object(self, schema: Schema, prefix: str) -> Schema:
        required = schema.get("required", [])
        properties = {}
        for name, part in schema.get("properties", {}).items():
            noted, bounded = len(self.notes), len(self._bounded)
            try:
                if not re.fullmatch(r"[A-Za-z_$][\w.$\-\[\]]{0,63}", str(name), re.ASCII):
                    raise Inexpressible(f"{prefix}{name} cannot be a name on the wire")
                if not self.resolve(part).get("readOnly"):
                    properties[name] = self._plain(part, f"{prefix}{name}")
            except Inexpressible as error:
                # A type that holds itself is given up whole, not cut off at some depth.
                if name in required or (prefix and "itself" in str(error)):
                    raise
                del self.notes[noted:], self._bounded[bounded:]
                self.notes.append(f"the optional {prefix}{name} is left out, as {error}")
        kept = [name for name in properties if name in required]
        return {"type": "object", "properties": properties, "required": kept}


def differences(wanted: Schema, mock: Schema, path: str = "") -> Iterator[str]:
    """Where a mock's schema departs from one that `Reader` gave.

    A mock may narrow free text to an id, a date or a choice, since its calls stay valid.
    """
    options = [option for option in mock.get("anyOf", []) if option.get("type") != "null"]
    mock = options[0] if options else mock
    kind = _kind(mock)
    if "properties" in wanted and "properties" in mock:
        prefix = f"{path}." if path else ""
        for name in sorted(mock["properties"].keys() - wanted["properties"].keys()):
            yield f"{prefix}{name} is not in the API"
        for name, part in wanted["properties"].items():
            if name not in mock["properties"]:
                yield f"{prefix}{name} is missing"
                continue
            if (required := name in wanted["required"]) != (name in mock.get("required", [])):
                yield f"{prefix}{name} must be {'required' if required else 'optional'}"
            yield from differences(part, mock["properties"][name], prefix + name)
    elif "items" in wanted and kind == "array":
        yield from differences(wanted["items"], mock["items"], f"{path}[]")
    elif "additionalProperties" in wanted and isinstance(mock.get("additionalProperties"), dict):
        inner = "additionalProperties"
        yield from differences(wanted[inner], mock[inner], f"{path}[]")
    elif wanted["type"] not in _SAMPLES or kind not in _SAMPLES:
        yield f"{path} must be of type {wanted['type']}"
    else:
        narrowed = wanted["type"] == "string" and "enum" not in wanted
        if refused := _refused(wanted, _samples(mock)):
            allowed = wanted.get("enum") or f"the type {wanted['type']}"
            yield f"{path} accepts {refused[0]!r}, and the API takes only {allowed}"
        elif not narrowed and (refused := _refused(mock, _samples(wanted))):
            yield f"{path} must accept {', '.join(map(repr, refused))}"


def _kind(schema: Schema) -> str:
    given = schema.get("type", [])
    kinds = [kind for kind in ([given] if isinstance(given, str) else given) if kind != "null"]
    if kinds:
        return str(kinds[0]) if len(kinds) == 1 else "number" if set(kinds) == _NUMBERS else ""
    if values := [value for value in schema.get("enum", []) if value is not None]:
        return {str: "string", bool: "boolean"}.get(type(values[0]), "integer")
    return "object" if "properties" in schema else "array" if "items" in schema else ""


def _samples(schema: Schema) -> list[object]:
    values = [value for value in schema.get("enum", []) if value is not None]
    return values or [schema.get("const", _SAMPLES[_kind(schema)])]


def _refused(schema: Schema, values: list[object]) -> list[object]:
    validator = Draft202012Validator(
        {k: schema[k] for k in ("type", "enum", "const") if k in schema}
    )
    return [value for value in values if not validator.is_valid(value)]
