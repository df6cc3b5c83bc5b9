"""The service over MCP, and its command line."""

import argparse
import json
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from anyio import to_thread
from fastmcp import FastMCP
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import Tool, ToolResult
from mcp.types import ToolAnnotations
from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from envgen.emit.support.database import SetupError
from envgen.emit.support.service import FOLDER, STATE, Service
from envgen.runtime.stops import Refused

POLICY = FOLDER / "policy.md"
_HOST = "127.0.0.1"


async def _answer(service: Service, name: str, arguments: Any) -> ToolResult:
    try:
        value = await to_thread.run_sync(service.call, name, arguments)
    except Refused as error:
        return ToolResult(str(error), is_error=True)
    structured = value if isinstance(value, dict) else {"result": value}
    return ToolResult(json.dumps(value, ensure_ascii=False), structured)


class _Tool(Tool):
    service: Any = Field(exclude=True)
    function: str = Field(exclude=True)

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        return await _answer(self.service, self.function, arguments)


class _UnknownTools(Middleware):
    """Answers a misspelt name with the nearest tool."""

    def __init__(self, service: Service) -> None:
        self.service = service

    async def on_call_tool(
        self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]
    ) -> ToolResult:
        if context.message.name in self.service.tools:
            return await call_next(context)
        return await _answer(self.service, context.message.name, None)


def add_tools(server: FastMCP, service: Service, prefix: str = "") -> None:
    """Offers the tools of tools.json that begin with `prefix`, and `POST /reset[?user=ID]`."""
    for schema in json.loads((FOLDER / "tools.json").read_bytes()):
        spec = schema["function"]
        if not spec["name"].startswith(prefix):
            continue
        read_only = service.tools[spec["name"]].read_only
        hints = ToolAnnotations(read_only_hint=read_only, open_world_hint=False)
        server.add_tool(_Tool(**spec, annotations=hints, service=service, function=spec["name"]))
    server.add_middleware(_UnknownTools(service))

    @server.custom_route("/reset", methods=["POST"])
    async def reset(request: Request) -> Response:
        try:
            await to_thread.run_sync(service.reset, request.query_params.get("user"))
        except SetupError as error:
            return Response(f"{error}\n", 400, media_type="text/plain")
        return Response(status_code=204)


def main(server: FastMCP, service: Service) -> None:
    parser = argparse.ArgumentParser(description=f"The {server.name} service, over MCP on stdio.")
    add = parser.add_argument
    add("--db", type=Path, default=STATE, help=f"the file for the state (default: {STATE.name})")
    add("--reset", action="store_true", help="start from the seeded world")
    add("--user", metavar="ID", help=f"the {service.user_model.__name__} who is signed in")
    add("--http", type=int, metavar="PORT", help=f"serve HTTP on {_HOST}; 0 picks a free port")
    options = parser.parse_args()
    try:
        # The port is taken first, so that a second server does not reset the first one's state.
        listener = None if options.http is None else _listen(options.http)
        service.open(options.db, options.user, options.reset)
    except SetupError as error:
        sys.exit(f"Error: {error}")
    with suppress(KeyboardInterrupt):
        if listener is None:  # without its banner FastMCP does not look for updates
            server.run("stdio", show_banner=False, log_level="WARNING")
            return
        print(f"http://{_HOST}:{listener.getsockname()[1]}/mcp", flush=True)
        server.run(
            "http",
            show_banner=False,
            log_level="WARNING",
            host=_HOST,
            path="/mcp",
            sockets=[listener],
            stateless_http=True,
            json_response=True,
            host_origin_protection=True,
        )


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, port))
    except (OSError, OverflowError) as error:
        raise SetupError(f"Port {port} cannot be used: {error}. Give --http another.") from None
    # asyncio sets this only on sockets of its own, and without it each reply waits for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
