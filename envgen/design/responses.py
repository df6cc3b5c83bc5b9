"""The shapes of an API's results: reading them, writing them briefly, holding a mock to them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from envgen.design.references import (
    SCALARS,
    Inexpressible,
    Resolver,
    Schema,
    kind_of,
    listed,
    mapping,
    text,
)

# How many fields of an object the designer is shown, by how deeply it is nested.
_SHOWN = (80, 24, 8)
_MOST_OPTIONS = 12


def read_shape(resolver: Resolver, node: Any, depth: int = 0, steps: int = 0) -> Schema:
    """One type a node. What is unknown, or deeper than the designer is shown, is `{}`.

    Where a field is either a value or an object, as an id or the thing itself, `or` is the object.
    """
    try:
        schema, lost = resolver.settle(node) if steps < 8 else ({}, "")
        shape = _shape(resolver, schema, depth, steps)
        if lost and depth < 2 and shape.get("type") != "object":
            other = resolver.settle(node, "object")[0]
            if other.get("type") == "object":
                shape["or"] = _shape(resolver, other, len(_SHOWN) - 1, steps)
    except Inexpressible:
        return {}
    return shape


def _shape(resolver: Resolver, schema: Schema, depth: int, steps: int) -> Schema:
    kind = schema.get("type")
    shape: Schema = {"type": kind} if kind in (*SCALARS, "array", "object") else {}
    if kind == "array":
        shape["items"] = read_shape(resolver, schema.get("items"), depth, steps + 1)
    elif kind == "object" and schema.get("properties") and depth < len(_SHOWN):
        shape["properties"] = {
            text(name): read_shape(resolver, part, depth + 1, steps + 1)
            for name, part in schema["properties"].items()
            if not mapping(part).get("writeOnly")
        }
        shape["required"] = [n for n in shape["properties"] if n in listed(schema.get("required"))]
        shape["title"] = text(schema.get("title"), 40)
        shape["open"] = bool(schema.get("additionalProperties"))
    elif kind == "string":
        shape["format"] = text(schema.get("format"))
        options = [value for value in listed(schema.get("enum"))[:99] if isinstance(value, str)]
        if 0 < len(options) <= _MOST_OPTIONS:
            shape["enum"] = options
    if shape and schema.get("nullable") is True:
        shape["nullable"] = True
    return shape


def _shown(shape: Schema, depth: int) -> list[str]:
    """The fields that the designer is shown, required ones first. A mock has nowhere to link to."""
    fields = shape["properties"]
    names = [
        name
        for name, part in fields.items()
        if not part.get("format", "").startswith("uri") and not re.search("(^|_)ur[il]$", name)
    ]
    kept = sorted(names, key=lambda name: name not in shape["required"])[: _SHOWN[depth]]
    return [name for name in names if name in kept]


class Outline:
    """Writes shapes in a short notation, in which each kind of object is spelt out once."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def definitions(self) -> list[str]:
        return [f"{name} = {body}" for body, name in self._names.items()]

    def write(self, shape: Schema, key: str = "result", depth: int = 0) -> str:
        if "properties" in shape:
            fields = ", ".join(
                f"{name}{'' if name in shape['required'] else '?'}: "
                + self.write(shape["properties"][name], name, depth + 1)
                for name in _shown(shape, depth)
            )
            written = self._named(f"{{{fields}}}", shape["title"] or key)
        elif "items" in shape:
            written = f"[{self.write(shape['items'], key, depth)}]"
        elif "enum" in shape:
            written = "|".join(json.dumps(value) for value in shape["enum"])
        else:
            dated = shape.get("format") in ("date", "date-time")
            written = shape["format"] if dated else shape.get("type", "any")
        if "or" in shape:
            written += f"|{self.write(shape['or'], key, len(_SHOWN) - 1)}"
        return f"{written}|null" if shape.get("nullable") else written

    def _named(self, body: str, title: str) -> str:
        if len(body) < 40:
            return body
        stem = "".join(word.title() for word in re.findall("[A-Za-z]+", title)) or "Object"
        alike = sum(name.rstrip("0123456789") == stem for name in self._names.values())
        return self._names.setdefault(body, f"{stem}{alike + 1 if alike else ''}")


def departures(shape: Schema, value: Any, path: str = "result", depth: int = 0) -> Iterator[str]:
    """Where a mock's result is not what the API could have given. It names no value."""
    wanted, kind = shape.get("type"), kind_of(value)
    if wanted is None or (value is None and shape.get("nullable")):
        return
    if kind == "object" and "or" in shape:
        yield from departures(shape["or"], value, path, depth)
    elif kind != wanted and not (wanted in SCALARS[1:3] and kind == "integer"):
        yield f"{path} is of type {kind}, and must be of type {wanted}"
    elif "enum" in shape and value not in shape["enum"]:
        yield f"{path} must be one of {shape['enum']}"
    elif "items" in shape:
        for item in value:
            yield from departures(shape["items"], item, f"{path}[]", depth)
    elif "properties" in shape:
        fields = shape["properties"]
        if not shape["open"] and (extra := [name for name in value if name not in fields]):
            yield f"{path} has {', '.join(extra[:12])}, which the API does not give"
        needed = [name for name in _shown(shape, 0) if name in shape["required"]]
        if depth == 0 and (missing := [name for name in needed if name not in value]):
            yield f"{path} lacks {', '.join(missing)}"
        for name, part in value.items():
            # Few files say of every field that may be null that it may.
            if name in fields and (part is not None or name in shape["required"]):
                yield from departures(fields[name], part, f"{path}.{name}", depth + 1)
