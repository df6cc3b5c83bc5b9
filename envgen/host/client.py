"""Episodes on a server, with the methods of local ones."""

import asyncio
import json
import ssl
import time
from collections.abc import Sequence
from typing import Any, Self, TypeVar

import httpx2

from envgen.grading.grade import Grade
from envgen.grading.task import Task
from envgen.grading.trace import MAX_REPLY, Result
from envgen.host.exchange import Exchange, HostError, PastLimit, Received, Servers
from envgen.host.wire import ENDED_HEADER

T = TypeVar("T")
Json = dict[str, Any]

# A worker answers one request at a time, so more connections would only cost the client time.
_CONNECTIONS = 32


class Client:
    """Starts episodes on the servers at `urls` in turn. Threads may share it.

    A request is sent again, under one idempotency key, for up to `timeout` seconds.
    """

    def __init__(
        self, urls: str | Sequence[str], token: str | None = None, *, timeout: float = 60
    ) -> None:
        self._servers = Servers(urls, token, timeout)
        self._http = httpx2.HTTPTransport(**_settings(self._servers))

    def start(self, task: Task | str | None = None, **options: Any) -> "RemoteEpisode":
        """Takes a task or its id, the options of `Pack.start`, and `pack` if there is no task."""
        return RemoteEpisode(self, *self._run(_start(self._servers, task, options)))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, exchange: Exchange[T]) -> T:
        received: Received | None = None
        while True:
            try:
                action = exchange.send(received)
            except StopIteration as done:
                result: T = done.value
                return result
            received = None
            if not isinstance(action, httpx2.Request):
                time.sleep(action)
                continue
            try:
                received = self._http.handle_request(action)
                received.read()
            except httpx2.TransportError as error:
                received = error


class AsyncClient:
    """`Client` for asyncio."""

    def __init__(
        self, urls: str | Sequence[str], token: str | None = None, *, timeout: float = 60
    ) -> None:
        self._servers = Servers(urls, token, timeout)
        self._http = httpx2.AsyncHTTPTransport(**_settings(self._servers))
        # The pool's own queue is scanned on every request, which is slow with thousands waiting.
        self._slots = asyncio.Semaphore(_CONNECTIONS * len(self._servers.urls))

    async def start(self, task: Task | str | None = None, **options: Any) -> "AsyncRemoteEpisode":
        return AsyncRemoteEpisode(self, *await self._run(_start(self._servers, task, options)))

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _run(self, exchange: Exchange[T]) -> T:
        received: Received | None = None
        while True:
            try:
                action = exchange.send(received)
            except StopIteration as done:
                result: T = done.value
                return result
            received = None
            if not isinstance(action, httpx2.Request):
                await asyncio.sleep(action)
                continue
            try:
                async with self._slots:
                    received = await self._http.handle_async_request(action)
                    await received.aread()
            except httpx2.TransportError as error:
                received = error


class _Remote:
    def __init__(self, servers: Servers, url: str, started: Json, ended: bool) -> None:
        self.id: str = started["id"]
        self.mcp_url: str = started["mcp_url"]
        self.messages: list[Json] = started["messages"]
        self.tools: list[Json] = started["tools"]
        self.ended = ended
        self._servers = servers
        self._url = url

    def _ask(self, method: str, path: str = "", body: str = "") -> Exchange[Any]:
        path = f"/episodes/{self.id}{path}"
        _, response = yield from self._servers.ask([self._url], method, path, body.encode())
        self.ended |= ENDED_HEADER in response.headers
        return response.json() if response.content else None

    def _call(self, name: str, arguments: object) -> Exchange[Result]:
        call = {"name": str(name), "arguments": {} if arguments is None else arguments}
        try:
            body = json.dumps(call, default=str)
        except (TypeError, ValueError, RecursionError):
            return Result(ok=False, value=None, error="The arguments must be plain JSON.")
        try:
            return Result(**(yield from self._ask("POST", "/calls", body)))
        except PastLimit as error:  # an agent's mistake never raises
            return Result(ok=False, value=None, error=str(error))

    def _reply(self, text: str) -> Exchange[str | None]:
        body = json.dumps({"text": (text or "")[: MAX_REPLY + 1]})  # the rest changes no grade
        try:
            answer: str | None = (yield from self._ask("POST", "/replies", body))["text"]
        except PastLimit as error:  # raising would spare the agent its grade
            # A reply that the host will not take is one that the user never hears.
            answer = (yield from self._reply("")) if text and error.status == 413 else None
        return answer

    def _state(self, field: str) -> Exchange[Any]:
        return (yield from self._ask("GET"))[field]

    def _grade(self) -> Exchange[Grade]:
        return Grade(**(yield from self._ask("POST", "/grade")))

    def _faults(self) -> Exchange[dict[str, list[str]]]:
        return dict((yield from self._ask("GET", "/faults"))["faults"])

    def _fork(self) -> Exchange[tuple[str, Json, bool]]:
        started = yield from self._ask("POST", "/fork")
        return self._url, started, self.ended

    def _close(self) -> Exchange[None]:
        try:
            yield from self._ask("DELETE")
        except HostError as error:
            if error.status != 404:
                raise


class RemoteEpisode(_Remote):
    def __init__(self, client: Client, url: str, started: Json, ended: bool = False) -> None:
        super().__init__(client._servers, url, started, ended)
        self._client = client

    def call(self, name: str, arguments: object = None) -> Result:
        return self._client._run(self._call(name, arguments))

    def reply(self, text: str) -> str | None:
        return self._client._run(self._reply(text))

    def read_only(self, name: str) -> bool:
        return name in self._client._run(self._state("read_only"))

    def changes(self) -> Any:
        return self._client._run(self._state("changes"))

    def state_hash(self) -> str:
        return str(self._client._run(self._state("state_hash")))

    def trace(self) -> Json:
        return dict(self._client._run(self._ask("GET", "/trace")))

    def fork(self) -> "RemoteEpisode":
        return RemoteEpisode(self._client, *self._client._run(self._fork()))

    def grade(self) -> Grade:
        return self._client._run(self._grade())

    def faults(self) -> dict[str, list[str]]:
        return self._client._run(self._faults())

    def close(self) -> None:
        self._client._run(self._close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncRemoteEpisode(_Remote):
    def __init__(self, client: AsyncClient, url: str, started: Json, ended: bool = False) -> None:
        super().__init__(client._servers, url, started, ended)
        self._client = client

    async def call(self, name: str, arguments: object = None) -> Result:
        return await self._client._run(self._call(name, arguments))

    async def reply(self, text: str) -> str | None:
        return await self._client._run(self._reply(text))

    async def read_only(self, name: str) -> bool:
        return name in await self._client._run(self._state("read_only"))

    async def changes(self) -> Any:
        return await self._client._run(self._state("changes"))

    async def state_hash(self) -> str:
        return str(await self._client._run(self._state("state_hash")))

    async def trace(self) -> Json:
        return dict(await self._client._run(self._ask("GET", "/trace")))

    async def fork(self) -> "AsyncRemoteEpisode":
        return AsyncRemoteEpisode(self._client, *await self._client._run(self._fork()))

    async def grade(self) -> Grade:
        return await self._client._run(self._grade())

    async def faults(self) -> dict[str, list[str]]:
        return await self._client._run(self._faults())

    async def close(self) -> None:
        await self._client._run(self._close())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


def _settings(servers: Servers) -> Json:
    most = _CONNECTIONS * len(servers.urls)
    limits = httpx2.Limits(
        max_connections=most, max_keepalive_connections=most, keepalive_expiry=50
    )
    # Loading the system's certificates takes tens of milliseconds.
    tls = any(httpx2.URL(url).scheme == "https" for url in servers.urls)
    return {"limits": limits, "verify": tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def _start(servers: Servers, task: Task | str | None, options: Json) -> Exchange[tuple[str, Json]]:
    body = json.dumps({"task": task.id if isinstance(task, Task) else task} | options).encode()
    url, response = yield from servers.ask(servers.in_turn(), "POST", "/episodes", body)
    return url, response.json()
