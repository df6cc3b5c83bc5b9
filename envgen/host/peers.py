"""How a worker hands a request to the worker that owns its episode, over a Unix socket.

The sockets have no names, so no cleaner of temporary files can take them away, and no other
process can reach them. A worker links to another by passing it one end of a new pair.
"""

import asyncio
import marshal
import socket
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from envgen.host.wire import TRY_AGAIN, Refusal, Request, Response

_LOST = Refusal(503, "The worker that holds this episode has stopped.", TRY_AGAIN).response()


class _Frames(asyncio.Protocol):
    """Tuples, each sent after its length."""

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


class Inbox(NamedTuple):
    """Made before the workers are forked. What is sent waits there while a worker is replaced."""

    sending: socket.socket
    receiving: socket.socket


class Peers:
    def __init__(self, inboxes: Sequence[Inbox], index: int) -> None:
        self.index = index
        self.count = max(len(inboxes), 1)
        self._inboxes = inboxes
        self._links: dict[int, _Asking] = {}
        self._connecting = asyncio.Lock()

    async def listen(self, handle: Callable[[Request], Response]) -> None:
        """Answers the other workers, until it is cancelled."""
        if not self._inboxes:
            return
        loop, inbox = asyncio.get_running_loop(), self._inboxes[self.index].receiving
        arrived = asyncio.Queue[int]()

        def receive() -> None:
            for descriptor in socket.recv_fds(inbox, 1, 1)[1]:
                arrived.put_nowait(descriptor)

        loop.add_reader(inbox, receive)
        while True:
            link = socket.socket(fileno=await arrived.get())
            await loop.create_unix_connection(lambda: _Answering(handle), sock=link)

    async def _link(self, worker: int) -> _Asking:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(self._inboxes[worker].sending, [b"."], [theirs.fileno()])
            except OSError:
                ours.close()
                raise
        return (await asyncio.get_running_loop().create_unix_connection(_Asking, sock=ours))[1]

    async def ask(self, worker: int, request: Request) -> Response:
        if not self._linked(worker):
            async with self._connecting:
                if not self._linked(worker):
                    try:
                        self._links[worker] = await self._link(worker)
                    except OSError:
                        return _LOST
            if not self._linked(worker):
                return _LOST
        return await self._links[worker].ask(request)

    def _linked(self, worker: int) -> bool:
        return worker in self._links and not self._links[worker].transport.is_closing()
