"""JSON Schemas of tool arguments: what of one the language can say, and whether a mock keeps it."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from jsonschema import Draft202012Validator

from envgen.blueprint.shapes import MAX_RECORD_FIELDS
from envgen.design.references import (
    Inexpressible,
    Resolver,
    Schema,
    is_file,
    kind_of,
    listed,
    mapping,
    text,
)
from envgen.runtime.values import is_storable

DEEPEST = 7
_SAMPLES: dict[str, object] = {"string": "text", "integer": 1, "number": 1.5, "boolean": True}
_BOUNDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems"),
)
_CONDITIONS = {"if", "not", "dependentRequired", "dependentSchemas", "patternProperties"}
_SIGNS = {"<": "_lt", ">": "_gt", "=": "_eq"}


class Reader:
    """Reduces one tool's arguments to one type a node, and notes each thing that this loses."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._remarks: list[tuple[str, str]] = []  # a path, and what is said of it
        self._losses: list[str] = []
        self._within: list[int] = []  # the `id` of each field's schema on the way here

    @property
    def notes(self) -> list[str]:
        paths: dict[str, dict[str, None]] = {}
        for path, remark in self._remarks:
            paths.setdefault(remark, {})[path or "the input"] = None
        remarks = [
            f"{', '.join(list(some)[:8])}{f' and {len(some) - 8} more' if len(some) > 8 else ''} "
            f"{'(each) ' if len(some) > 1 else ''}{remark}"
            for remark, some in paths.items()
        ]
        return self._losses + remarks

    def arguments(self, given: Any) -> Schema:
        schema = self._settled(given, "")
        if schema.get("type", "object") != "object":
            raise Inexpressible("its arguments are not an object")
        return self._object(schema, "")

    def _settled(self, node: Any, path: str) -> Schema:
        schema, cost = self._resolver.settle(node)
        if cost:
            self._remarks.append((path, cost))
        if schema.keys() & _CONDITIONS:
            self._remarks.append((path, "has conditions that the mock's schema cannot show"))
        return schema

    def _plain(self, node: Any, path: str) -> Schema:
        schema = self._settled(node, path)
        if len(self._within) > DEEPEST or path.count("[]") > DEEPEST:
            raise Inexpressible("it is nested too deeply")
        if is_file(schema):
            raise Inexpressible(f"{path} is a file")
        kind = schema.get("type")
        plain: Schema = {"type": kind}
        if kind == "array":
            places = listed(schema.get("prefixItems")) or listed(schema.get("items"))
            if places:
                self._remarks.append((path, "is a tuple, and a list in the mock"))
            items = {"anyOf": places} if places else schema.get("items")
            plain["items"] = self._plain(items, f"{path}[]")
        elif kind == "object" and schema.get("properties"):
            plain = self._object(schema, f"{path}.")
            if not plain["properties"]:
                raise Inexpressible(f"{path} has no field that can be kept")
        elif kind == "object":
            plain["additionalProperties"] = self._plain(
                schema.get("additionalProperties"), f"{path}[]"
            )
        elif kind not in _SAMPLES:
            self._remarks.append((path, "may be anything, and is text in the mock"))
            plain["type"] = "string"
        if values := self._options(schema, plain["type"], path):
            plain["enum"] = values
        if any(key in schema for key in _BOUNDS):
            self._remarks.append(
                (path, "has bounds or a pattern that the mock's schema cannot show")
            )
        for key in ("description", "format", "default", *_BOUNDS):
            if isinstance(value := schema.get(key), str | int | float):
                plain[key] = text(value, 300) if isinstance(value, str) else value
        if schema.get("nullable") is True:
            plain["nullable"] = True
        return plain

    def _options(self, schema: Schema, kind: str, path: str) -> list[Any]:
        values = [value for value in listed(schema.get("enum")) if value is not None]
        self._resolver.spend(len(values) // 10)
        if kind == "string":  # YAML reads an unquoted 1 as a number
            values = [str(value) if type(value) in (int, float) else value for value in values]
        kept = [v for v in values if kind in _SAMPLES and kind_of(v) == kind != "number"]
        kept = [value for value in kept if is_storable(str(value))]
        if len(kept) < len(values):
            self._remarks.append((path, "has enum values that the mock's schema cannot show"))
        return list(dict.fromkeys(kept))

    def _object(self, schema: Schema, prefix: str) -> Schema:
        kept: Schema = {"type": "object", "properties": {}, "required": []}
        for name, part in schema.get("properties", {}).items():
            # Older schemas say `required: true` on the field itself.
            required = (
                name in listed(schema.get("required")) or mapping(part).get("required") is True
            )
            self._field(kept, str(name), part, required, prefix)
        return kept

    def _field(self, kept: Schema, given: str, part: Any, required: bool, prefix: str) -> None:
        remarks, losses, path = len(self._remarks), len(self._losses), prefix + text(given)
        self._within.append(id(part))
        try:
            if id(part) in self._within[:-1]:
                raise Inexpressible("it holds itself")
            if self._resolver.resolve(part).get("readOnly") is True:
                return
            plain = self._plain(part, path)
            if _size(plain) > MAX_RECORD_FIELDS:
                raise Inexpressible(f"it has more than {MAX_RECORD_FIELDS} fields")
        except Inexpressible as error:
            if required:
                raise
            del self._remarks[remarks:], self._losses[losses:]
            self._losses.append(f"the optional {path} is left out, as {error}")
            return
        finally:
            self._within.pop()
        name = _wire_name(given, kept["properties"])
        if name != given:
            self._remarks.append((path, f"becomes {name}"))
            plain["description"] = f"{text(given)}: {plain.get('description', '')}".strip(": ")
        if not required and plain.pop("nullable", False) and "default" not in mapping(part):
            self._remarks.append((path, "may be null, which the mock takes as leaving it out"))
        kept["properties"][name] = plain
        if required:
            kept["required"].append(name)


def _wire_name(given: str, taken: Collection[str]) -> str:
    name = re.sub(r"[^\w.$\-\[\]]", lambda m: _SIGNS.get(m[0], "_"), given[:64], flags=re.ASCII)
    name = (name if re.match("[A-Za-z_$]", name) else f"_{name}")[:64]
    lowered, free, number = {other.lower() for other in taken}, name, 1
    while free.lower() in lowered:
        number += 1
        free = f"{name[:58]}_{number}"
    return free


def _size(plain: Schema) -> int:
    inner = plain.get("items") or plain.get("additionalProperties")
    return (
        _size(inner) if inner else sum(1 + _size(p) for p in plain.get("properties", {}).values())
    )


def differences(wanted: Schema, mock: Schema, path: str = "") -> Iterator[str]:
    """Where a mock's schema departs from one that `Reader` gave.

    A mock may narrow free text to an id, a date or a choice, since its calls stay valid.
    """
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
            if required and part.get("nullable") and _refused(mock["properties"][name], [None]):
                yield f"{prefix}{name} must accept null"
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
    kinds = [kind for kind in listed(schema["type"]) or [schema["type"]] if kind != "null"]
    return str(kinds[0]) if len(kinds) == 1 else ""


def _samples(schema: Schema) -> list[object]:
    values = [value for value in schema.get("enum", []) if value is not None]
    return values or [_SAMPLES[_kind(schema)]]


def _refused(schema: Schema, values: list[object]) -> list[object]:
    validator = Draft202012Validator({k: schema[k] for k in ("type", "enum") if k in schema})
    return [value for value in values if not validator.is_valid(value)]
