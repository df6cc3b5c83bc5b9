"""What each kind of API file says of a tool: Swagger 2, OpenAPI 3, MCP and function lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from envgen.design.references import (
    Inexpressible,
    Resolver,
    Schema,
    TooLarge,
    is_file,
    listed,
    mapping,
    text,
)

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_MEDIA = ("json", "form", r"\*/\*", "^text/|xml|yaml")  # best first
_INPUTS = ("inputSchema", "parameters", "input_schema")
_OUTPUTS = ("outputSchema", "output_schema", "response")


@dataclass
class Operation:
    """A tool as its file has it. Its schemas are read only if it is chosen."""

    name: str
    description: str
    given: dict[str, Any]
    tags: list[str] = field(default_factory=list)
    path: str = ""
    notes: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)

    def arguments(self) -> tuple[Resolver, Any]:
        schema: Any = next((self.given[key] for key in _INPUTS if self.given.get(key)), {})
        if not isinstance(schema, dict):
            raise Inexpressible("its parameters are not a JSON Schema")
        bare = all(isinstance(part, dict) for part in schema.values())
        if bare and not schema.keys() & {"properties", "$defs", "additionalProperties"}:
            return Resolver(schema), {"properties": schema}  # as some lists abbreviate it
        return Resolver(schema), schema

    def result(self) -> tuple[Resolver, Any]:
        schema: Any = next((self.given[key] for key in _OUTPUTS if self.given.get(key)), {})
        return Resolver(schema), schema


@dataclass
class Route(Operation):
    """An operation of Swagger 2 or OpenAPI 3."""

    document: Any = None
    shared: list[Any] = field(default_factory=list)  # the parameters of its path

    def arguments(self) -> tuple[Resolver, Any]:
        """Path and query parameters, then the body's fields. Headers and cookies are transport."""
        resolver = Resolver(self.document)
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        for name, place, part, required in self._parts(resolver):
            if name in schema["properties"]:
                self.notes.append(
                    f"the {name} in the {place} becomes {place}_{name}, as there is another"
                )
                name = f"{place}_{name}"
            schema["properties"][name] = part
            if required:
                schema["required"].append(name)
        return resolver, schema

    def _parts(self, resolver: Resolver) -> Iterator[tuple[str, str, Any, bool]]:
        parameters: dict[tuple[str, str], Schema] = {}
        for given in [*self.shared, *listed(self.given.get("parameters"))]:
            try:
                found = resolver.resolve(given)
            except Inexpressible as error:
                self.notes.append(f"a parameter is left out, as {error}")
            else:
                parameters[text(found.get("name")), text(found.get("in")).lower()] = found
        for name in re.findall(r"\{([^{}]+)\}", self.path):
            parameters.setdefault((name, "path"), {"type": "string"})
        body = resolver.resolve(self.given.get("requestBody"))
        for (name, place), parameter in parameters.items():
            required = place == "path" or parameter.pop("required", False) in (True, "true")
            if place == "body":
                body = parameter | {"required": required}
            elif place in ("header", "cookie"):
                self.headers.append(name)
            elif place in ("path", "query", "formdata") and name:
                # Swagger 2 has the type in the parameter itself.
                own = _schema_in(parameter) or parameter
                yield name, place, mapping(own) | _description(parameter), required
            else:
                self.notes.append(f'the parameter "{name}" is left out, as it is in "{place}"')
        if body.get("content") or "schema" in body:
            yield from self._body(resolver, body)

    def _body(self, resolver: Resolver, body: Schema) -> Iterator[tuple[str, str, Any, bool]]:
        given = _schema_in(body)
        if given is None:
            if body.get("required"):
                raise Inexpressible("its body is neither JSON, a form nor text")
            self.notes.append(
                "its optional body is left out, as it is neither JSON, a form nor text"
            )
            return
        schema, cost = resolver.settle(given, "object")
        if is_file(schema) and not body.get("required"):
            self.notes.append("its optional body is left out, as it is a file")
            return
        if schema.get("type") != "object" or not schema.get("properties"):
            if schema.get("additionalProperties") is not False and "properties" not in schema:
                yield "body", "body", given, bool(body.get("required"))
            return
        if cost:
            self.notes.append(f"the body {cost}")
        for name, part in schema["properties"].items():
            if resolvable(resolver, part).get("readOnly") is not True:
                yield str(name), "body", part, name in listed(schema.get("required"))

    def result(self) -> tuple[Resolver, Any]:
        resolver, responses = Resolver(self.document), mapping(self.given.get("responses"))
        codes = sorted(code for code in responses if str(code).startswith("2"))
        # Beside a success, the default response is an error.
        for code in codes or ["default"]:
            if schema := _schema_in(resolvable(resolver, responses.get(code))):
                return resolver, schema
        return resolver, {}


def resolvable(resolver: Resolver, node: Any) -> Schema:
    try:
        return resolver.resolve(node)
    except Inexpressible:
        return {}


def _description(parameter: Schema) -> Schema:
    return {"description": parameter["description"]} if "description" in parameter else {}


def _schema_in(holder: Schema) -> Any:
    """The schema of a parameter, a body or a response, or None if it is in no form of text."""
    content = mapping(holder.get("content"))
    for pattern in _MEDIA:
        for media, entry in content.items():
            if re.search(pattern, str(media), re.IGNORECASE):
                return mapping(entry).get("schema") or {}
    return holder.get("schema")


def operations_in(document: Any, notes: list[str]) -> Iterator[Operation]:
    """Raises ValueError if the document is of no known kind."""
    if mapping(document).keys() & {"openapi", "swagger"}:
        yield from _routes(document, notes)
        return
    document = mapping(document).get("result", document)
    if isinstance(document, dict):
        lists = [
            document[key] for key in ("tools", "functions", "function") if listed(document.get(key))
        ]
        entries = lists[0] if lists else [] if document.get("tools") == [] else [document]
    elif isinstance(document, list):
        entries = document
    else:
        raise ValueError("it has no list of tools")
    for number, entry in enumerate(map(mapping, entries), 1):
        tool = mapping(entry.get("function", entry))
        if name := text(tool.get("name")):
            tags = [text(tag) for tag in listed(tool.get("tags"))]
            yield Operation(name, text(tool.get("description"), 600), tool, tags)
        elif text(entry.get("type")):
            notes.append(f"The {text(entry['type'])} tool is left out: it is not a function.")
        else:
            raise ValueError(
                f"its entry {number} has no name" if entries[1:] else "an entry has no name"
            )


def _routes(document: dict[str, Any], notes: list[str]) -> Iterator[Route]:
    if document.get("webhooks"):
        notes.append("Webhooks are left out: the API calls them, and an agent does not.")
    for path, given in mapping(document.get("paths")).items():
        if str(path).startswith("x-"):
            continue
        try:
            item = Resolver(document).resolve(given)
        except (Inexpressible, TooLarge) as error:
            notes.append(f"{text(path)} is left out: {error}.")
            continue
        for method, operation in item.items():
            if str(method).lower() not in _METHODS or not isinstance(operation, dict):
                continue
            words = re.findall("[a-z0-9]+", f"{method} {path}".lower())
            about = dict.fromkeys(text(operation.get(key)) for key in ("summary", "description"))
            yield Route(
                text(operation.get("operationId")) or "_".join(words)[:55],
                " ".join(about).strip(),
                operation,
                [text(tag) for tag in listed(operation.get("tags"))],
                text(path, 1000),
                document=document,
                shared=listed(item.get("parameters")),
            )
