"""Running a server: its socket, its workers, and how they stop."""

import asyncio
import gc
import logging
import os
import secrets
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import connection, get_context, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import cast

import uvicorn

from envgen.errors import EnvgenError, UsageError
from envgen.host import ids
from envgen.host.app import App
from envgen.host.catalog import Catalog
from envgen.host.connection import GRACE_SECONDS, IDLE_SECONDS, Connection
from envgen.host.episodes import Episodes
from envgen.host.guard import Guard
from envgen.host.handlers import Handlers
from envgen.host.health import Health
from envgen.host.journal import Journal, claim
from envgen.host.limits import Limits
from envgen.host.listing import Listing
from envgen.host.metrics import Metrics
from envgen.host.peers import Inbox, Peers
from envgen.host.recorder import Recorder

_BACKLOG = 4096
_ROUND_SECONDS = 0.5
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_log = logging.getLogger("envgen.serve")


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    workers: int
    token: str | None
    journal: Path | None
    allowed_hosts: Sequence[str]
    limits: Limits
    record: str | None = None  # the agent's name, under which graded episodes are stored


def serve(listing: Listing, settings: Settings, announce: Callable[[str, str], None]) -> None:
    """Serves until SIGTERM or Ctrl-C. `announce` gets the URL and the token once they work."""
    if settings.workers > 1 and not hasattr(os, "fork"):
        raise UsageError("--workers needs Linux or macOS. Run several servers instead.")
    _allow_many_connections()
    health = Health(settings.workers)
    catalog = Catalog(listing, settings.limits.open, health)
    with ExitStack() as stack:
        secret = secrets.token_bytes(32)
        if settings.journal:
            claimed = claim(settings.journal, listing.fingerprints(), listing.holders)
            secret = stack.enter_context(claimed)
        listener = stack.enter_context(_listen(settings.host, settings.port))
        address, port = listener.getsockname()[:2]
        token = settings.token or ids.default_token(secret)
        guard = Guard(token, address, [settings.host, *settings.allowed_hosts])
        metrics = Metrics(settings.workers)
        shared = _Shared(catalog, settings, secret, guard, metrics, health, listener)
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        # The collector would walk the worlds again and again, and copy them into every worker.
        gc.freeze()
        if settings.workers == 1:
            asyncio.run(_work(shared, Peers((), 0), lambda: announce(url, token)))
        else:
            _supervise(shared, lambda: announce(url, token))


@dataclass(frozen=True)
class _Shared:
    catalog: Catalog
    settings: Settings
    secret: bytes
    guard: Guard
    metrics: Metrics
    health: Health
    listener: socket.socket


def _listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        bound = socket.create_server(address[:2], family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise EnvgenError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port."
        ) from error
    # asyncio turns Nagle's 40 ms delay off only for sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def _allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):  # macOS reports a maximum that it will not grant
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


async def _work(shared: _Shared, peers: Peers, ready: Callable[[], None]) -> None:
    settings, metrics = shared.settings, shared.metrics
    metrics.become(peers.index)
    shared.health.become(peers.index)
    journal = Journal(settings.journal, shared.health) if settings.journal else None
    recorder = Recorder(settings.record) if settings.record else None
    episodes = Episodes(shared.catalog, settings.limits, metrics, journal, recorder)
    episodes.recover(lambda id_: ids.owner(id_, peers.count) == peers.index)
    handlers = Handlers(
        shared.catalog, episodes, settings.limits, metrics, shared.health, shared.secret
    )
    config = uvicorn.Config(
        App(handlers, shared.guard, peers),
        http=Connection,
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,
        server_header=False,
        date_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=IDLE_SECONDS,
    )
    server = uvicorn.Server(config)
    for number in _STOP_SIGNALS:  # uvicorn raises the signal again once it has stopped
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    chores = [peers.listen(handlers.handle), _keep_house(shared, episodes, journal, server)]
    running = [asyncio.create_task(chore) for chore in chores]
    metrics.set("workers", 1)
    ready()
    await server.serve([shared.listener])
    metrics.set("workers", 0)
    # The other workers may still need this one for their last requests.
    deadline = time.monotonic() + GRACE_SECONDS
    while metrics.total("workers") and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    for task in running:
        task.cancel()
    if journal:
        journal.close()


async def _keep_house(
    shared: _Shared, episodes: Episodes, journal: Journal | None, server: uvicorn.Server
) -> None:
    subject = "A worker's upkeep"
    while True:
        await asyncio.sleep(_ROUND_SECONDS)
        now = time.monotonic()
        for held in list(server.server_state.connections):
            cast(Connection, held).drop_if_late(now)
        try:
            while episodes.expire():
                await asyncio.sleep(0)
            if journal:
                journal.tend()
            shared.catalog.watch()
            shared.metrics.set("packs_open", shared.catalog.open_count)
        except Exception:  # noqa: BLE001
            # Were this task to end, the server would fill up in silence.
            shared.health.fail(subject, "has failed", traceback.format_exc())
        else:
            shared.health.mend(subject)


def _supervise(shared: _Shared, ready: Callable[[], None]) -> None:
    """Forks the workers, replaces any that is killed, and passes a stop on to them."""
    with ExitStack() as stack:
        inboxes = [
            Inbox(*map(stack.enter_context, socket.socketpair()))
            for _ in range(shared.settings.workers)
        ]

        def fork(index: int) -> BaseProcess:
            process = get_context("fork").Process(target=_worker, args=(shared, inboxes, index))
            process.start()
            return process

        stopping = threading.Event()
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: stopping.set())
        workers: list[BaseProcess] = []
        stack.callback(_stop, workers, shared.listener)
        workers.extend(fork(index) for index in range(len(inboxes)))
        announced = False
        while not stopping.is_set():
            if not announced and shared.metrics.total("workers") == len(workers):
                announced = True
                ready()
            connection.wait([worker.sentinel for worker in workers], 0.2 if announced else 0.01)
            for index, worker in enumerate(workers):
                if worker.exitcode is not None and not stopping.is_set():
                    if worker.exitcode > 0:
                        raise EnvgenError(f"Worker {index} failed, so the server has stopped.")
                    _log.warning("Worker %d was stopped. Starting another.", index)
                    workers[index] = fork(index)


def _worker(shared: _Shared, inboxes: list[Inbox], index: int) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_follow_parent, daemon=True).start()
    asyncio.run(_work(shared, Peers(inboxes, index), lambda: None))


def _follow_parent() -> None:
    """A worker that outlived a killed server would keep its port and its journal."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _stop(workers: list[BaseProcess], listener: socket.socket) -> None:
    listener.close()
    for worker in workers:
        worker.terminate()
    deadline = time.monotonic() + 3 * GRACE_SECONDS
    for worker in workers:
        worker.join(max(deadline - time.monotonic(), 0))
        worker.kill()
