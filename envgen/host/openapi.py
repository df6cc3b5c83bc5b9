"""The OpenAPI description of the JSON routes."""

from typing import Any

from pydantic.json_schema import models_json_schema

from envgen import __version__
from envgen.host import bodies
from envgen.host.limits import KEY_LENGTH, PAGE_SIZE
from envgen.host.routes import ROUTES, Route

_REF = "#/components/schemas/{model}"
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A request that is sent again with the same key happens once.",
    "schema": {"type": "string", "maxLength": KEY_LENGTH},
}
_PAGE = [
    {"name": "offset", "in": "query", "schema": {"type": "integer", "minimum": 0, "default": 0}},
    {
        "name": "limit",
        "in": "query",
        "schema": {"type": "integer", "minimum": 1, "maximum": PAGE_SIZE, "default": 100},
    },
]


def describe() -> dict[str, Any]:
    routes = [route for route in ROUTES if route.name != "mcp"]
    models = [model for r in routes for model in (r.takes, r.gives, bodies.Error) if model]
    _, schemas = models_json_schema([(model, "validation") for model in models], ref_template=_REF)
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "envgen",
            "version": __version__,
            "description": "Each episode also speaks MCP, at /episodes/{id}/mcp.",
        },
        "paths": paths,
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route) -> dict[str, Any]:
    parameters: list[dict[str, Any]] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in ("id", "name")
        if f"{{{name}}}" in route.path
    ]
    if route.keyed:
        parameters.append(_KEY)
    if route.gives and issubclass(route.gives, bodies.Page):
        parameters += _PAGE
    operation = {
        "operationId": route.name,
        "summary": route.summary,
        "tags": [route.who],
        "security": [{"token": []}] if route.who == "trainer" else [],
        "parameters": parameters,
        "responses": {
            "204" if route.method == "DELETE" else "200": {"description": "Done"}
            | (_content(route.gives) if route.gives else {}),
            "4XX": {"description": "Refused, with nothing changed"} | _content(bodies.Error),
            "5XX": {"description": "The server failed"} | _content(bodies.Error),
        },
    }
    if route.takes:
        operation["requestBody"] = {"required": True} | _content(route.takes)
    return operation


def _content(model: type[bodies.Body]) -> dict[str, Any]:
    schema = {"$ref": _REF.format(model=model.__name__)}
    return {"content": {"application/json": {"schema": schema}}}
