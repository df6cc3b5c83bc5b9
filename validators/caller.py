"""Calls of a served service's tools over MCP, at a fraction of the SDK client's cost."""

import json
import time
from http.client import HTTPConnection, HTTPException
from itertools import count
from urllib.parse import urlencode, urlsplit

from mcp import Client
from mcp.types import CallToolResult

from validators.contents import Json

_META = "io.modelcontextprotocol/"
_IDLE = 1  # seconds after which a connection is made anew, well before the server drops it


class Caller:
    """Each tool's first call goes through `client`, and the rest are posted as they are."""

    def __init__(self, url: str, client: Client, timeout: float) -> None:
        self.url, self.client = urlsplit(url), client
        self.connection = HTTPConnection(self.url.netloc, timeout=timeout)
        self.tried: set[str] = set()
        self.ids, self.last = count(), 0.0

    def close(self) -> None:
        self.connection.close()

    def reset(self, user: Json) -> None:
        self._post(f"/reset?{urlencode(user)}", b"", {})

    async def call(self, name: str, arguments: Json) -> CallToolResult:
        if name not in self.tried:
            self.tried.add(name)
            return await self.client.call_tool(name, arguments)
        version, method = self.client.protocol_version, "tools/call"
        meta = {f"{_META}protocolVersion": version, f"{_META}clientCapabilities": {}}
        params = {"name": name, "arguments": arguments, "_meta": meta}
        body = {"jsonrpc": "2.0", "id": next(self.ids), "method": method, "params": params}
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": version,
            "Mcp-Method": method,
            "Mcp-Name": name,
        }
        reply = self._post(self.url.path, json.dumps(body).encode(), headers)
        try:
            return CallToolResult.model_validate(json.loads(reply)["result"])
        except (ValueError, LookupError, TypeError):
            raise ConnectionError(f"{name} gave no result: {reply[:200]!r}") from None

    def _post(self, path: str, body: bytes, headers: dict[str, str]) -> bytes:
        if time.monotonic() - self.last > _IDLE:
            self.connection.close()
        try:
            self.connection.request("POST", path, body, headers)
            response = self.connection.getresponse()
            reply = response.read()
        except (OSError, HTTPException) as error:
            raise ConnectionError(str(error)) from None
        self.last = time.monotonic()
        if response.status >= 300:
            raise ConnectionError(f"{path} gave status {response.status}: {reply[:200]!r}")
        return reply
