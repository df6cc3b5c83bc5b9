"""An episode's MCP endpoint: stateless streamable HTTP, for the handshake revisions and later.

The SDK's server has one set of instructions for all its clients, and here each episode has its
own. So the five methods are answered directly, and the SDK checks the envelope.
"""

import json
from typing import Any

from mcp.shared.inbound import (
    ERROR_CODE_HTTP_STATUS,
    InboundLadderRejection,
    classify_inbound_request,
)
from mcp_types import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    PARSE_ERROR,
    SERVER_INFO_META_KEY,
)
from mcp_types.version import (
    HANDSHAKE_PROTOCOL_VERSIONS,
    LATEST_HANDSHAKE_VERSION,
    MODERN_PROTOCOL_VERSIONS,
)

from envgen import __version__
from envgen.host.episodes import Episodes, Live
from envgen.host.wire import Refusal, Request, Response, parse, respond

_CAPABILITIES = {"tools": {"listChanged": False}}
_UNCACHED = {"cacheScope": "private", "ttlMs": 0}


def answer(episodes: Episodes, request: Request, depth: int) -> Response:
    live = episodes.get(request.target)
    try:
        message = parse(request.body, depth)
    except Refusal as refusal:
        return _error(None, PARSE_ERROR, str(refusal), refusal.status)
    if not _well_formed(message):
        return _error(None, INVALID_REQUEST, "Send one JSON-RPC request or notification.", 400)
    if "id" not in message:
        return Response(202)
    id_, method, params = message["id"], message["method"], message.get("params") or {}
    version = request.headers.get("mcp-protocol-version", LATEST_HANDSHAKE_VERSION)
    modern = version not in HANDSHAKE_PROTOCOL_VERSIONS and method != "initialize"
    if modern:
        verdict = classify_inbound_request(message, headers=request.headers)
        if isinstance(verdict, InboundLadderRejection):
            status = ERROR_CODE_HTTP_STATUS[verdict.code]
            return _error(id_, verdict.code, verdict.message, status, verdict.data)
    server = {"name": live.record.origin.pack, "version": __version__}
    if method == "tools/call":
        if not isinstance(params.get("name"), str):
            return _error(id_, INVALID_PARAMS, "A call needs the name of a tool.", 200)
        result = _call(episodes, live, params, request.headers.get("idempotency-key"))
    elif method == "tools/list":
        result = {"tools": _tools(episodes, live)} | (_UNCACHED if modern else {})
    elif method == "server/discover" and modern:
        result = {"supportedVersions": MODERN_PROTOCOL_VERSIONS, **_UNCACHED}
        result |= _introduction(episodes, live)
    elif method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in HANDSHAKE_PROTOCOL_VERSIONS else LATEST_HANDSHAKE_VERSION
        result = {"protocolVersion": agreed, "serverInfo": server} | _introduction(episodes, live)
    elif method == "ping":
        result = {}
    else:
        return _error(id_, METHOD_NOT_FOUND, "Method not found", 404 if modern else 200)
    if modern:
        result |= {"resultType": "complete", "_meta": {SERVER_INFO_META_KEY: server}}
    return respond({"jsonrpc": "2.0", "id": id_, "result": result})


def _well_formed(message: object) -> bool:
    return (
        isinstance(message, dict)
        and message.get("jsonrpc") == "2.0"
        and isinstance(message.get("method"), str)
        and type(message.get("id", 0)) in (int, str)
        and isinstance(message.get("params"), dict | None)
    )


def _introduction(episodes: Episodes, live: Live) -> dict[str, Any]:
    policy = episodes.episode(live).messages[0]["content"]
    return {"capabilities": _CAPABILITIES, "instructions": policy}


def _tools(episodes: Episodes, live: Live) -> list[dict[str, Any]]:
    episode = episodes.episode(live)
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
        for function in (tool["function"] for tool in episode.tools)
    ]


def _call(
    episodes: Episodes, live: Live, params: dict[str, Any], key: str | None
) -> dict[str, Any]:
    arguments = params.get("arguments")
    try:
        result = episodes.step(live, [params["name"], {} if arguments is None else arguments], key)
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


_text = json.JSONEncoder(ensure_ascii=False).encode


def _error(id_: object, code: int, message: str, status: int, data: object = None) -> Response:
    error = {"code": code, "message": message} | ({} if data is None else {"data": data})
    return respond({"jsonrpc": "2.0", "id": id_, "error": error}, status)
