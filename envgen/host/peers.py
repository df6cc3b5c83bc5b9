"""How a worker hands a request to the worker that owns its episode, over a Unix socket."""

import asyncio
import marshal
import socket
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, cast

from envgen.host.wire import TRY_AGAIN, Refusal, Request, Response

_LOST = Refusal(503, "The worker that holds this episode has stopped.", TRY_AGAIN).response()


class _Frames(asyncio.Protocol):
    """Tuples, each sent after its length. Only this server's own user can reach the socket."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._buffer = bytearray()

    def send(self, message: tuple[Any, ...]) -> None:
        data = marshal.dumps(tuple(message))
        self.transport.write(len(data).to_bytes(8) + data)

    def data_received(self, data: bytes) -> None:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 8 and len(buffer) >= (end := 8 + int.from_bytes(buffer[:8])):
            message = marshal.loads(buffer[8:end])
            del buffer[:end]
            self.received(message)

    @abstractmethod
    def received(self, message: tuple[Any, ...]) -> None: ...


class _Answering(_Frames):
    def __init__(self, handle: Callable[[Request], Response]) -> None:
        self._handle = handle

    def received(self, message: tuple[Any, ...]) -> None:
        self.send(self._handle(Request(*message)))


class _Asking(_Frames):
    """Answers come in the order of the requests, also for those whose sender has given up."""

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[Response]] = deque()

    def ask(self, request: Request) -> asyncio.Future[Response]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append(answer)
        self.send(request)
        return answer

    def received(self, message: tuple[Any, ...]) -> None:
        answer = self._waiting.popleft()
        if not answer.cancelled():
            answer.set_result(Response(*message))

    def connection_lost(self, exc: Exception | None) -> None:
        while self._waiting:
            self.received(_LOST)


class Peers:
    def __init__(self, inboxes: Sequence[socket.socket], index: int) -> None:
        self.index = index
        self.count = max(len(inboxes), 1)
        self._inboxes = inboxes
        self._links: dict[int, _Asking] = {}
        self._connecting = asyncio.Lock()

    async def listen(self, handle: Callable[[Request], Response]) -> None:
        if self._inboxes:
            await asyncio.get_running_loop().create_unix_server(
                lambda: _Answering(handle), sock=self._inboxes[self.index], backlog=1024
            )

    async def ask(self, worker: int, request: Request) -> Response:
        if not self._linked(worker):
            async with self._connecting:
                if not self._linked(worker):
                    connect = asyncio.get_running_loop().create_unix_connection
                    try:
                        _, link = await connect(_Asking, self._inboxes[worker].getsockname())
                    except OSError:
                        return _LOST
                    self._links[worker] = link
            if not self._linked(worker):
                return _LOST
        return await self._links[worker].ask(request)

    def _linked(self, worker: int) -> bool:
        return worker in self._links and not self._links[worker].transport.is_closing()
