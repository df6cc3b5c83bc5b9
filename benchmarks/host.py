"""What `envgen serve` costs: CPU for a call, and memory for episodes. Needs Linux's /proc.

Every server is a process of its own on loopback, and only its own CPU time is counted.
"""

import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

import envgen
from envgen.grading.task import Task

TOKEN = "benchmark"
LIVE, CHURN, TASKS = 50_000, 200_000, 400
ROUNDS, CLIENTS = 15, 32
CLINIC = Path(__file__).parents[1] / "tests/data/clinic.py"

_STARLETTE = """
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
async def empty(request):
    return JSONResponse({})
app = Starlette(routes=[Route("/episodes/{id}/calls", empty, methods=["POST"])])
"""
_FASTMCP = """
from fastmcp import FastMCP
server = FastMCP("empty")
@server.tool
async def empty() -> None:
    pass
app = server.http_app(path="/episodes/{id}/mcp", stateless_http=True, json_response=True)
"""
_RUN = """
import sys, uvicorn
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[-1]), log_level="error", access_log=False,
            timeout_keep_alive=600)
"""


class Connection:
    """An HTTP client that takes as little of the machine as can be."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=600)
        self.replies = self.socket.makefile("rb")

    def send(self, line: str, body: object = None, headers: str = "") -> None:
        text = "" if body is None else json.dumps(body)
        self.socket.sendall(
            f"{line} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\n{headers}"
            "Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(text)}\r\n\r\n{text}".encode()
        )

    def receive(self, checked: bool) -> bytes:
        """A refusal raises, and if `checked` so does a tool's error."""
        status, length = self.replies.readline(), 0
        while (header := self.replies.readline().lower()).strip():
            if header.startswith(b"content-length"):
                length = int(header.partition(b":")[2])
        reply = self.replies.read(length)
        signs = (b'"ok":false', b'"isError":true', b'"error":{') if checked else ()
        if not status.startswith(b"HTTP/1.1 2") or any(sign in reply for sign in signs):
            raise RuntimeError(f"{status!r} {reply!r}")
        return reply

    def close(self) -> None:
        self.replies.close()
        self.socket.close()


def calling(episode: str, call: Any, protocol: str = "JSON") -> tuple[str, dict[str, Any], str]:
    if protocol == "JSON":
        key = f"Idempotency-Key: {os.urandom(12).hex()}\r\n"
        return f"POST /episodes/{episode}/calls", call, key
    headers = f"MCP-Protocol-Version: {protocol}\r\n"
    if protocol >= "2026":
        headers += f"Mcp-Method: tools/call\r\nMcp-Name: {call['name']}\r\n"
        meta = {"protocolVersion": protocol, "clientCapabilities": {}}
        call = call | {"_meta": {f"io.modelcontextprotocol/{k}": v for k, v in meta.items()}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    return f"POST /episodes/{episode}/mcp", message, headers


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self.pid = process.pid
        self.connections: list[Connection] = []
        while len(self.connections) < CLIENTS:
            try:
                self.connections.append(Connection(port))
            except ConnectionRefusedError:
                if process.poll() is not None:
                    raise
                time.sleep(0.1)

    def ask(
        self, requests: list[tuple[Any, ...]], clients: int = CLIENTS, checked: bool = True
    ) -> list[bytes]:
        replies = []
        for first in range(0, len(requests), clients):
            batch = requests[first : first + clients]
            for connection, request in zip(self.connections, batch, strict=False):
                connection.send(*request)
            replies += [each.receive(checked) for each in self.connections[: len(batch)]]
        return replies

    def start(self, tasks: list[Task], **options: object) -> list[str]:
        replies = self.ask([("POST /episodes", {"task": task.id, **options}) for task in tasks])
        return [reply[len(b'{"id":"') : reply.index(b'",')].decode() for reply in replies]

    def cpu(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def mib(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def running(*arguments: object) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, *map(str, arguments), "--port", str(port)]
    env = os.environ | {"ENVGEN_TOKEN": TOKEN, "FASTMCP_CHECK_FOR_UPDATES": "off"}
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            server = Server(process, port)
            yield server
            for connection in server.connections:
                connection.close()
        finally:
            process.terminate()


def cpu_of_calls(folder: Path, tasks: list[Task]) -> None:
    """The calls are those of real solutions. Rounds alternate, so that load hits all alike."""
    with ExitStack() as stack:
        serve = ["-m", "envgen", "serve", folder]
        plain = stack.enter_context(running(*serve))
        journalled = stack.enter_context(running(*serve, "--journal", folder.parent / "journal"))
        starlette = stack.enter_context(running("-c", _STARLETTE + _RUN))
        fastmcp = stack.enter_context(running("-c", _FASTMCP + _RUN))

        def cost(server: Server, protocol: str, clients: int, sample: list[Task]) -> float:
            solutions = [task.solution for task in sample]
            if server in (plain, journalled):
                episodes = server.start(sample)
            else:
                episodes = ["0" * 36] * len(sample)
                solutions = [[{"name": "empty", "arguments": {}}] * len(s) for s in solutions]
            before = server.cpu()
            for turn in zip_longest(*solutions):
                calls = zip(episodes, turn, strict=True)
                server.ask([calling(e, call, protocol) for e, call in calls if call], clients)
            return (server.cpu() - before) / sum(map(len, solutions)) * 1000

        print(f"Server CPU for a call, median of {ROUNDS} rounds:")
        draw = random.Random(0)
        for label, ours, protocol, clients in [
            ("JSON", plain, "JSON", CLIENTS),
            ("JSON", plain, "JSON", 1),
            ("JSON with a journal", journalled, "JSON", CLIENTS),
            ("MCP 2026-07-28", plain, "2026-07-28", CLIENTS),
            ("MCP 2025-11-25", plain, "2025-11-25", CLIENTS),
        ]:
            baseline = starlette if protocol == "JSON" else fastmcp
            name = "Starlette route" if protocol == "JSON" else "FastMCP tool"
            rounds = [
                [cost(server, protocol, clients, sample) for server in (ours, baseline)]
                for sample in (draw.sample(tasks, CLIENTS) for _ in range(ROUNDS + 1))
            ]
            mine, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
            print(
                f"  {label:20} {clients:2} at once {mine:.3f} ms; "
                f"an empty {name} {theirs:.3f} ms; {mine / theirs:.2f} times"
            )


def _start_and_write(server: Server, tasks: list[Task]) -> list[str]:
    episodes = server.start(tasks)
    calls = [
        {"name": "update_phone", "arguments": {"owner_id": task.user, "phone": "555-0100"}}
        for task in tasks
    ]
    server.ask(list(map(calling, episodes, calls)))
    return episodes


def memory_of_live_episodes(folder: Path, tasks: list[Task]) -> None:
    with running("-m", "envgen", "serve", folder) as server:
        server.ask([("GET /health",)])
        empty = server.mib()
        for _ in range(LIVE // TASKS):
            _start_and_write(server, tasks)
        full = server.mib()
    print(
        f"{LIVE:,} live episodes of {TASKS:,} tasks, each after a write: {full:.0f} MiB; "
        f"with none {empty:.0f} MiB; {(full - empty) * 1024 / LIVE:.1f} KiB each"
    )


def memory_over_time(folder: Path, tasks: list[Task]) -> None:
    marks = []
    with running("-m", "envgen", "serve", folder) as server:
        for done in range(TASKS, CHURN + 1, TASKS):
            server.ask([(f"DELETE /episodes/{id}",) for id in _start_and_write(server, tasks)])
            if done in (CHURN // 20, CHURN // 2, CHURN):
                marks.append(f"{server.mib():.1f} MiB after {done:,}")
    print(f"Episodes opened, written to and closed: {'; '.join(marks)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "clinic"
        generate = [
            "-m",
            "envgen",
            "generate",
            str(CLINIC),
            "--tasks",
            str(TASKS),
            "-o",
            str(folder),
        ]
        subprocess.run([sys.executable, *generate], check=True, stdout=subprocess.DEVNULL)
        tasks = list(envgen.load(folder).tasks)
        if len(tasks) != TASKS:
            raise RuntimeError(f"Expected {TASKS} tasks, and got {len(tasks)}.")
        cpu_of_calls(folder, tasks)
        memory_of_live_episodes(folder, tasks)
        memory_over_time(folder, tasks)


if __name__ == "__main__":
    main()
