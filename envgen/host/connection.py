"""uvicorn's HTTP connection, with time limits, and sending each response in one piece.

Its own limit holds only between requests. And it writes the head and the body apart, which takes
two system calls and wakes the client twice.
"""

import asyncio
import math
import time
from typing import Any, cast

from uvicorn.protocols.http.auto import AutoHTTPProtocol

IDLE_SECONDS = 650  # longer than any client keeps a connection, so none is closed under a request
REQUEST_SECONDS = 60  # from a request's first byte to its last
GRACE_SECONDS = 10  # once the server is stopping


class _Gathering:
    """A transport whose writes go out together, at the end of the event loop's turn."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._soon = asyncio.get_running_loop().call_soon
        self._pieces: list[bytes] = []
        self.is_closing = transport.is_closing
        self.resume_reading = transport.resume_reading

    def write(self, data: bytes) -> None:
        if not self._pieces:
            self._soon(self._flush)
        self._pieces.append(data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if not self._transport.is_closing():
            self._transport.write(b"".join(self._pieces))
        self._pieces.clear()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Connection(AutoHTTPProtocol):  # type: ignore[misc,valid-type]
    _resting: bool

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(_Gathering(cast(asyncio.Transport, transport)))
        self._last_moment = math.inf
        self._rest()

    def data_received(self, data: bytes) -> None:
        if self._resting:
            self._resting, self._due = False, time.monotonic() + REQUEST_SECONDS
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._rest()
        super().on_response_complete()

    def shutdown(self) -> None:
        self._last_moment = time.monotonic() + GRACE_SECONDS
        super().shutdown()

    def drop_if_late(self, now: float) -> None:
        """A whole request that waits for its worker is not the client's delay."""
        cycle = self.cycle
        waiting = cycle and not (cycle.more_body or cycle.response_started)
        if now > self._last_moment or (now > self._due and not waiting):
            self.transport.abort()  # closing would wait for a client that has stopped reading

    def _rest(self) -> None:
        self._resting, self._due = True, time.monotonic() + IDLE_SECONDS
