"""JSON Schema as APIs write it, with references followed, parts merged and choices settled."""

from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]

MOST_PARTS = 30_000
SCALARS = ("string", "integer", "number", "boolean")
# Function lists often use Python's or Java's names for types.
_SPELLINGS = {
    "string": "str text char",
    "integer": "int long short",
    "number": "float double decimal",
    "boolean": "bool",
    "array": "list tuple arraylist",
    "object": "dict map hashmap",
    "null": "none",
    "file": "",
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in [kind, *words.split()]}
_CHOICES = ("anyOf", "oneOf")


class Inexpressible(Exception):
    """A schema for which the language has no type."""


class TooLarge(Exception):
    def __str__(self) -> str:
        return "its schema is too large, or refers to itself"


class Resolver:
    """Reads the schemas of one tool, within a budget of parts."""

    def __init__(self, root: Any) -> None:
        self._root = root
        # A registry holds this one document, and has no way to fetch another.
        self._lookup = cache(Registry[Any]().resolver_with_root(Resource.opaque(root)).lookup)
        self._parts = 0

    def spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MOST_PARTS:
            raise TooLarge

    def resolve(self, node: Any, depth: int = 0) -> Schema:
        """The node with its `$ref` followed and its `allOf` merged."""
        self.spend(1)
        if depth > 20:
            raise Inexpressible("it refers to itself")
        if not isinstance(node, dict):
            return {}
        parts = [self._target(node["$ref"])] if "$ref" in node else []
        parts += listed(node.get("allOf"))
        own = {k: v for k, v in node.items() if k not in ("$ref", "allOf") and v is not None}
        if "const" in node:
            own["enum"] = [node["const"]]
        return self._merged([*(self.resolve(part, depth + 1) for part in parts), own])

    def settle(self, node: Any, prefer: str = "", depth: int = 0) -> tuple[Schema, str]:
        """The node with one `type` at most and no choice left, and a note on what that cost.

        Of several types, that which is first is kept, unless the one to `prefer` is among them.
        """
        schema = self.resolve(node)
        if depth > 20:
            raise Inexpressible("it refers to itself")
        given = schema.pop("type", [])
        kinds = [_KINDS.get(str(k).lower(), "") for k in listed(given) or [given] if k != []]
        choices = [listed(schema.pop(key, None)) for key in _CHOICES]
        if len(kinds) > 1:
            choices.insert(0, [{"type": kind} for kind in kinds])
        elif kinds and kinds[0]:
            schema["type"] = kinds[0]
        note = ""
        for options in filter(None, choices):
            chosen, cost = self._choose(options, prefer, depth)
            schema, note = self._merged([chosen, schema]), note or cost
        if None in listed(schema.get("enum")) or schema.get("x-nullable") is True:
            schema["nullable"] = True
        if "type" not in schema and (kind := _implied(schema)):
            schema["type"] = kind
        return schema, note

    def _choose(self, given: list[Any], prefer: str, depth: int) -> tuple[Schema, str]:
        options, faults, note = [], [], ""
        for option in given:
            try:
                schema, cost = self.settle(option, prefer, depth + 1)
            except Inexpressible as error:
                faults.append(error)
            else:
                options.append(schema)
                note = note or cost
        null = any(o.get("nullable") or o.get("type") == "null" for o in options)
        options = [option for option in options if option.get("type") != "null"]
        if faults and not options:
            raise faults[0]
        # `enum: [""]` is how some APIs say "unset", and is of no use alone.
        usable = [o for o in options if "type" in o and not is_file(o) and o.get("enum") != [""]]
        kinds = sorted((option["type"] for option in usable), key=lambda kind: kind != prefer)
        kind = "number" if kinds[:1] == ["integer"] and "number" in kinds else kinds and kinds[0]
        alike = [option for option in usable if option["type"] == kind]
        chosen = dict((alike or options or [{}])[0])
        others = [o for o in options if o not in alike and o.get("type") != "integer"]
        if alike and (faults or others or ("integer" in kinds and kind not in SCALARS[1:3])):
            note = f"is a choice of types, of which the mock takes the {kind}"
        if len(alike) > 1 and kind == "object":
            chosen = _all_fields(alike)
            note = "is a choice of objects, and the mock takes the fields of them all"
        elif len(alike) > 1 and kind == "array":
            chosen = {"type": kind, "items": {"anyOf": [o.get("items", {}) for o in alike]}}
        elif len(alike) > 1:
            chosen = {key: v for key, v in chosen.items() if all(o.get(key) == v for o in alike)}
            if all("enum" in option for option in alike):
                chosen["enum"] = [value for option in alike for value in listed(option["enum"])]
        elif not alike and len(options) > 1:  # such as "one of these fields is required"
            chosen, note = {}, "has conditions that the mock's schema cannot show"
        return chosen | ({"nullable": True} if null else {}), note

    def _merged(self, parts: list[Schema]) -> Schema:
        merged: Schema = {}
        for part in parts:
            for key, value in part.items():
                if key == "properties":
                    self.spend(len(mapping(value)) // 20)
                    old = merged.get(key, {})
                    value = old | {
                        name: {"allOf": [old[name], new]} if name in old else new
                        for name, new in mapping(value).items()
                    }
                elif key == "required" and isinstance(value, list):
                    self.spend(len(value) // 20)
                    value = [*listed(merged.get(key)), *value]
                elif key == "items" and key in merged:
                    value = {"allOf": [merged[key], value]}
                merged[key] = value
        return merged

    def _target(self, ref: Any) -> Any:
        if not isinstance(ref, str):
            raise Inexpressible("its $ref is empty (in YAML, # needs quotes)")
        # All but the first come of a step into what is no object, or of a malformed schema.
        with suppress(Unresolvable, ValueError, TypeError, AttributeError):
            return (
                self._lookup(ref) if ref.startswith("#/") or ref == "#" else self._named.lookup(ref)
            ).contents
        where = "not in the file" if ref.startswith("#") else "in another file"
        raise Inexpressible(f"{text(ref)} is {where}")

    @cached_property
    def _named(self) -> Any:
        """Finds the file's named schemas by their `$id`, and their fields by `$anchor`."""
        root = mapping(self._root)
        named = mapping(mapping(root.get("components")).get("schemas")) | mapping(root.get("$defs"))
        schemas = DRAFT202012.create_resource({"$defs": named})
        return Registry[Any]().resolver_with_root(schemas)


def _all_fields(options: list[Schema]) -> Schema:
    """One object with every option's fields. Required are those that every option requires."""
    fields: dict[Any, list[Any]] = {}
    for option in options:
        for name, part in option.get("properties", {}).items():
            fields.setdefault(name, []).append(part)
    return {
        "type": "object",
        "properties": {n: p[0] if len(p) == 1 else {"anyOf": p} for n, p in fields.items()},
        "required": [n for n in fields if all(n in listed(o.get("required")) for o in options)],
    }


def _implied(schema: Schema) -> str:
    if values := [value for value in listed(schema.get("enum")) if value is not None]:
        return kind_of(values[0])
    if "properties" in schema or "additionalProperties" in schema:
        return "object"
    return "array" if "items" in schema or "prefixItems" in schema else ""


def kind_of(value: Any) -> str:
    """JSON Schema's name for the type of a value."""
    return _KINDS.get(type(value).__name__, "null")


def is_file(schema: Schema) -> bool:
    return schema.get("type") == "file" or schema.get("format") == "binary"


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def mapping(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def text(value: object, limit: int = 200) -> str:
    """One line that can be printed and stored."""
    words = str(value)[: 2 * limit].split() if isinstance(value, str | int) else []
    return " ".join(words)[:limit].encode(errors="replace").decode()
