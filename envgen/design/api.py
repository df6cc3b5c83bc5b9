"""An existing API's tools, from an MCP tools/list result, an OpenAI tool list or OpenAPI 3."""

import json
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.design.arguments import Inexpressible, Reader, Schema
from envgen.design.draft import RESERVED
from envgen.errors import EnvgenError
from envgen.files import read_text

MOST_BYTES = 2_000_000
MOST_TOOLS = 60
_METHODS = ("get", "post", "put", "patch", "delete")


@dataclass(frozen=True)
class ApiTool:
    name: str
    description: str
    schema: Schema


@dataclass(frozen=True)
class Api:
    about: str
    tools: list[ApiTool]
    notes: list[str]  # what the language cannot express

    def outline(self) -> str:
        return "\n".join(
            f"- {tool.name}: {tool.description}\n  {json.dumps(tool.schema, ensure_ascii=False)}"
            for tool in self.tools
        )


class _Yaml(yaml.SafeLoader):
    """YAML as OpenAPI means it: `on`, `no` and `2026-01-31` are strings."""


_Yaml.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
_Yaml.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


def read_api(path: Path) -> Api:
    document = _load(path)
    try:
        if isinstance(document, dict) and "swagger" in document:
            raise EnvgenError(f"{path} is Swagger 2. Convert it to OpenAPI 3.")
        if isinstance(document, dict) and "openapi" in document:
            info = document.get("info") or {}
            about = f"{_text(info.get('title'))}. {_text(info.get('description'), 8000)}"
            api = Api(about.strip(". "), [], [])
            _add_operations(api, document)
        else:
            api = Api("", [], [])
            _add_listed(api, document)
    except (KeyError, TypeError, AttributeError) as error:
        raise EnvgenError(
            f"{path} is not an MCP tools/list result, an OpenAI tool list or an OpenAPI 3 file "
            f"({type(error).__name__}: {error})."
        ) from error
    if not api.tools:
        raise EnvgenError("\n".join([f"{path} has no tool that can be mocked.", *api.notes]))
    return api


def _load(path: Path) -> Any:
    text = read_text(path, MOST_BYTES)
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError:
            return yaml.load(text, _Yaml)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        said = " ".join(str(error).split())[:300]
        raise EnvgenError(f"{path} is neither JSON nor YAML: {said}") from error


def _add_listed(api: Api, document: Any) -> None:
    if isinstance(document, dict):
        document = document.get("result", document)["tools"]
    if not isinstance(document, list):
        raise TypeError("it has no list of tools")
    _check_count(len(document))
    for entry in document:
        tool = entry.get("function", entry)
        if "name" not in tool and "type" in entry:
            api.notes.append(f"The {_text(entry['type'])} tool is left out: it is not a function.")
            continue
        schema = tool.get("inputSchema") or tool.get("parameters") or tool.get("input_schema") or {}
        _add(api, _text(tool["name"]), tool.get("description"), schema, schema)


def _add_operations(api: Api, document: dict[str, Any]) -> None:
    operations = []
    for route, given in document["paths"].items():
        try:
            item = Reader(document).resolve(given) if str(route).startswith("/") else {}
        except Inexpressible as error:
            api.notes.append(f"{route} is left out: {error}.")
            continue
        operations += [(method, route, item) for method in _METHODS if method in item]
    _check_count(len(operations))
    for method, route, item in operations:
        operation = item[method]
        name = _text(operation.get("operationId")) or _identifier(f"{method} {route}".lower())
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        try:
            for argument, part, required in _arguments(Reader(document), item, operation):
                if argument in schema["properties"]:
                    api.notes.append(f"{name}: two arguments named {argument} become one.")
                    continue
                schema["properties"][argument] = part
                schema["required"] += [argument] * required
        except Inexpressible as error:
            api.notes.append(f"{name} is left out: {error}.")
            continue
        texts = dict.fromkeys(_text(operation.get(key)) for key in ("summary", "description"))
        _add(api, name, " ".join(texts), schema, document)


def _arguments(
    reader: Reader, item: dict[str, Any], operation: dict[str, Any]
) -> Iterator[tuple[str, Any, bool]]:
    """Path and query parameters, then the body's fields. Headers and cookies are transport."""
    listed = map(reader.resolve, [*item.get("parameters", []), *operation.get("parameters", [])])
    for (name, place), parameter in {(p["name"], p["in"]): p for p in listed}.items():
        if place in ("path", "query"):
            schema = {"description": parameter.get("description"), **parameter.get("schema", {})}
            yield _text(name), schema, place == "path" or bool(parameter.get("required"))
    if body := reader.resolve(operation.get("requestBody") or {}):
        kinds = [kind for kind in body["content"] if re.search("json|form", kind)]
        if not kinds:
            raise Inexpressible("its body is neither JSON nor a form")
        schema = reader.resolve(body["content"][kinds[0]].get("schema", {}))
        if "properties" not in schema:
            yield "body", schema, bool(body.get("required"))
        for name, part in schema.get("properties", {}).items():
            yield _text(name), part, name in schema.get("required", [])


def _add(api: Api, given: str, description: object, schema: Any, root: Any) -> None:
    reader = Reader(root)
    try:
        plain = reader.arguments(schema)
    except Inexpressible as error:
        api.notes.append(f"{given} is left out: {error}.")
        return
    name = given if re.fullmatch(r"[A-Za-z]\w{0,63}", given, re.ASCII) else _identifier(given)
    while keyword.iskeyword(name) or name in {*RESERVED, REPORT_TOOL, *(t.name for t in api.tools)}:
        name += "_"
    if name != given:
        api.notes.append(f"{given} becomes {name}: a tool's name is a free name in Python.")
    api.notes.extend(f"{given}: {note}." for note in reader.notes)
    api.tools.append(ApiTool(name, _text(description, 600), plain))


def _check_count(count: int) -> None:
    if count > MOST_TOOLS:
        raise EnvgenError(
            f"The API has {count} tools, and one service holds at most {MOST_TOOLS}. "
            "Keep those that an agent will use."
        )


def _identifier(text: str) -> str:
    name = "_".join(re.findall("[A-Za-z0-9]+", text))[:55]
    return name if name[:1].isalpha() else f"tool_{name}"


def _text(value: object, limit: int = 200) -> str:
    return " ".join(str(value).split())[:limit] if isinstance(value, str | int) else ""
