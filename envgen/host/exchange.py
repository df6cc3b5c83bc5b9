"""What the client does, apart from how it waits: requests, retries and the choice of a server.

An exchange is a generator. It yields a request to send or a number of seconds to sleep, and is sent
the response or the failure. The sync and async clients only carry exchanges out.
"""

import itertools
import os
import random
import secrets
import time
from collections.abc import Generator, Sequence
from typing import Any, TypeVar

import httpx2

from envgen.errors import EnvgenError, UsageError
from envgen.host.wire import PAST_LIMIT

T = TypeVar("T")
Received = httpx2.Response | httpx2.TransportError
Exchange = Generator[httpx2.Request | float, Received | None, T]

_REST_SECONDS = 10
_jitter = random.SystemRandom()  # leaves the trainer's seeded generator alone


class HostError(EnvgenError):
    """The server refused or could not be reached. This is never a reward of 0."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class PastLimit(HostError):
    """The request was too large, too deep, or one too many for its episode."""


class Servers:
    def __init__(self, urls: str | Sequence[str], token: str | None, timeout: float) -> None:
        given = urls.split(",") if isinstance(urls, str) else urls
        self.urls = [_checked(url) for url in given]
        if not self.urls:
            raise UsageError("Give the address of at least one server.")
        self._token = (token or os.environ.get("ENVGEN_TOKEN", "")).strip()
        if not self._token or not (self._token.isascii() and self._token.isprintable()):
            raise UsageError("Pass the token that `envgen serve` printed, or set ENVGEN_TOKEN.")
        self._timeout = timeout
        # Many clients that each start one episode must not all pick the first server.
        self._turns = itertools.count(_jitter.randrange(len(self.urls)))
        self._resting_until = dict.fromkeys(self.urls, 0.0)

    def in_turn(self) -> list[str]:
        """Every server, each first in its turn, except that those which just failed come last."""
        now = time.monotonic()
        well = [url for url in self.urls if self._resting_until[url] <= now]
        first = next(self._turns) % max(len(well), 1)
        return well[first:] + well[:first] + [url for url in self.urls if url not in well]

    def ask(
        self, urls: Sequence[str], method: str, path: str, body: bytes = b""
    ) -> Exchange[tuple[str, httpx2.Response]]:
        """The first good response from any of `urls`, and who gave it. All tries share a key."""
        headers = {
            "authorization": f"Bearer {self._token}",
            "content-type": "application/json",
            "idempotency-key": secrets.token_hex(12),
        }
        deadline, pause = time.monotonic() + self._timeout, 0.02
        while True:
            passing = final = None
            for url in urls:
                request = httpx2.Request(
                    method, url + path, headers=headers, content=body, extensions=self._waits()
                )
                received = yield request
                if not isinstance(received, httpx2.Response):
                    cause = str(received) or type(received).__name__
                    passing = HostError(f"Cannot reach {url}: {cause}. Is `envgen serve` running?")
                elif received.is_success:
                    return url, received
                elif received.status_code in (502, 503, 504) or "retry-after" in received.headers:
                    passing = _refusal(url, received)
                elif received.status_code == 404:  # another server may hold that pack
                    final = _refusal(url, received)
                    continue
                else:
                    raise _refusal(url, received)
                self._resting_until[url] = time.monotonic() + _REST_SECONDS
            if passing is None or time.monotonic() + pause > deadline:
                raise passing or final or HostError("No server was given.")
            yield pause * _jitter.uniform(0.5, 1)
            pause = min(pause * 2, 1)

    def _waits(self) -> dict[str, Any]:
        # A third each leaves time to try again. Waiting for a free connection is no failure.
        each = self._timeout / 3
        return {"timeout": httpx2.Timeout(each, connect=min(each, 5), pool=None).as_dict()}


def _checked(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parsed = httpx2.URL(url)
    except httpx2.InvalidURL as error:
        raise UsageError(f'"{url}" is not an address: {error}.') from error
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise UsageError(f'"{url}" is not an address such as http://127.0.0.1:8700.')
    return url


def _refusal(url: str, response: httpx2.Response) -> HostError:
    try:
        message = str(response.json()["error"])
    except (ValueError, KeyError, TypeError):
        message = f"{url} answered {response.status_code} {response.reason_phrase}."
    kind = PastLimit if PAST_LIMIT[0] in response.headers else HostError
    return kind(message, response.status_code)
