"""An episode's MCP endpoint: stateless streamable HTTP, for the handshake revisions and later.

The SDK's server has one set of instructions for all its clients, and here each episode has its
own. So the five methods are answered directly. Tests hold the envelope check to the SDK's.
"""

import base64
import json
from contextlib import suppress
from functools import partial
from typing import Any

from envgen import __version__
from envgen.host.conversation import instructions, message_user, user_tool
from envgen.host.episodes import Episodes, Live
from envgen.host.wire import Refusal, Request, Response, parse, respond

_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_MODERN = ("2026-07-28",)
_META = "io.modelcontextprotocol/"
_PARSE_ERROR, _INVALID_REQUEST, _METHOD_NOT_FOUND, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_HEADER_MISMATCH, _UNSUPPORTED_VERSION = -32020, -32022
_CAPABILITIES = {"tools": {"listChanged": False}}
_UNCACHED = {"cacheScope": "private", "ttlMs": 0}
_text = json.JSONEncoder(ensure_ascii=False).encode


def answer(episodes: Episodes, request: Request, depth: int) -> Response:
    live = episodes.get(request.target)
    try:
        message = parse(request.body, depth)
    except Refusal as refusal:
        return _error(None, _PARSE_ERROR, str(refusal), refusal.status)
    if not _well_formed(message):
        return _error(None, _INVALID_REQUEST, "Send one JSON-RPC request or notification.", 400)
    if "id" not in message:
        return Response(202)
    id_, method, params = message["id"], message["method"], message.get("params") or {}
    version = request.headers.get("mcp-protocol-version", _HANDSHAKE[-1])
    modern = version not in _HANDSHAKE and method != "initialize"
    if modern and (refused := _check_envelope(id_, method, params, request.headers)):
        return refused
    server = {"name": live.record.origin.pack, "version": __version__}
    if method == "tools/call":
        if not isinstance(params.get("name"), str):
            return _error(id_, _INVALID_PARAMS, "A call needs the name of a tool.", 200)
        result = _call(episodes, live, params, request.headers.get("idempotency-key"))
    elif method == "tools/list":
        result = {"tools": _tools(episodes, live)} | (_UNCACHED if modern else {})
    elif method == "server/discover" and modern:
        result = {"supportedVersions": _MODERN, **_UNCACHED}
        result |= _introduction(episodes, live)
    elif method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in _HANDSHAKE else _HANDSHAKE[-1]
        result = {"protocolVersion": agreed, "serverInfo": server} | _introduction(episodes, live)
    elif method == "ping":
        result = {}
    else:
        return _error(id_, _METHOD_NOT_FOUND, "Method not found", 404 if modern else 200)
    if modern:
        result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": server}}
    return respond({"jsonrpc": "2.0", "id": id_, "result": result})


def _well_formed(message: object) -> bool:
    return (
        isinstance(message, dict)
        and message.get("jsonrpc") == "2.0"
        and isinstance(message.get("method"), str)
        and type(message.get("id", 0)) in (int, str)
        and isinstance(message.get("params"), dict | None)
    )


def _check_envelope(
    id_: object, method: str, params: dict[str, Any], headers: dict[str, str]
) -> Response | None:
    """With no handshake, each request states its revision, and headers repeat what routes it."""
    meta, keys = params.get("_meta"), [f"{_META}protocolVersion", f"{_META}clientCapabilities"]
    if not isinstance(meta, dict) or not all(key in meta for key in keys):
        return _error(id_, _INVALID_PARAMS, f"params._meta needs {' and '.join(keys)}.", 400)
    version = meta[keys[0]]
    repeated = {"mcp-protocol-version": version, "mcp-method": method}
    if method == "tools/call" and params.get("name") is not None:
        repeated["mcp-name"] = params["name"]
    for name, value in repeated.items():
        if name not in headers or _decoded(headers[name]) != value:
            return _error(id_, _HEADER_MISMATCH, f"The {name} header must match the body.", 400)
    if version not in _MODERN:
        data = {"supported": _MODERN, "requested": version}
        return _error(id_, _UNSUPPORTED_VERSION, "Unsupported protocol version", 400, data)
    return None


def _decoded(header: str) -> str:
    if header.startswith("=?base64?") and header.endswith("?="):
        with suppress(ValueError):
            return base64.b64decode(header[9:-2], validate=True).decode()
    return header


def _introduction(episodes: Episodes, live: Live) -> dict[str, Any]:
    return {"capabilities": _CAPABILITIES, "instructions": instructions(episodes.episode(live))}


def _tools(episodes: Episodes, live: Live) -> list[dict[str, Any]]:
    episode = episodes.episode(live)
    tools = [*episode.tools, talk.schema] if (talk := user_tool(episode)) else episode.tools
    return [
        {
            "name": function["name"],
            "description": function["description"],
            "inputSchema": function["parameters"],
            "annotations": {
                "readOnlyHint": episode.read_only(function["name"]),
                "openWorldHint": False,
            },
        }
        for function in (tool["function"] for tool in tools)
    ]


def _call(
    episodes: Episodes, live: Live, params: dict[str, Any], key: str | None
) -> dict[str, Any]:
    arguments = params.get("arguments")
    action = {"name": params["name"], "arguments": {} if arguments is None else arguments}
    try:
        episode, step = episodes.episode(live), partial(episodes.step, live, key=key)
        if (talk := user_tool(episode)) and params["name"] == talk.name:
            result = message_user(episode, talk, action["arguments"], step)
        else:
            result = step(action)
    except Refusal as refusal:
        if refusal.status >= 500:
            raise
        # Older clients drop their whole session on an HTTP error, and the agent learns nothing.
        result = {"ok": False, "error": str(refusal)}
    if not result["ok"]:
        return {"content": [{"type": "text", "text": result["error"]}], "isError": True}
    value = result["value"]
    return {
        "content": [{"type": "text", "text": _text(value)}],
        "structuredContent": value if isinstance(value, dict) else {"result": value},
        "isError": False,
    }


def _error(id_: object, code: int, message: str, status: int, data: object = None) -> Response:
    error = {"code": code, "message": message} | ({} if data is None else {"data": data})
    return respond({"jsonrpc": "2.0", "id": id_, "error": error}, status)
