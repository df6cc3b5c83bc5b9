"""The emitted service against the engine, over MCP."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from validators.caller import Caller
from validators.contents import REPORT, Contents, Json
from validators.findings import Finding, brief
from validators.rows import Database, Rows

SERVER = "service/server.py"
_SECONDS = 120  # for the server to start, and for each call


def check_service(pack: Contents, loaded: Any, tasks: Iterable[Json]) -> list[Finding]:
    """Runs the pack's `service/server.py`, and makes each solution's calls against it."""
    found: list[Finding] = []
    with tempfile.TemporaryDirectory(dir=_in_memory(pack)) as scratch:
        path, log = Path(scratch, "state.sqlite"), Path(scratch, "log")
        with _running(pack.folder / SERVER, path, log) as url:
            try:
                if not url.startswith("http://127.0.0.1:"):
                    raise ConnectionError("it gave no address")
                with closing(Database(pack, path)) as database:
                    asyncio.run(_compare(url, database, loaded, tasks, found))
            except* (ConnectionError, MCPError, httpx2.HTTPError) as group:
                cause: BaseException = group
                while isinstance(cause, BaseExceptionGroup):
                    cause = cause.exceptions[0]
                last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                found.append(Finding("service", SERVER, f"It does not serve: {last or cause}"))
    return found


def _in_memory(pack: Contents) -> Path | None:
    """A folder that no disk backs, if one has room: each reset and write waits for a sync."""
    folder, needed = Path("/dev/shm"), 8 * (pack.folder / "world.sqlite").stat().st_size + 2**25
    usable = os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > needed
    return folder if usable else None


@contextmanager
def _running(server: Path, database: Path, log: Path) -> Iterator[str]:
    unwritten = [] if sys.pycache_prefix else ["-B"]  # no bytecode may be left in the pack
    command = [sys.executable, *unwritten, str(server), "--http", "0", "--db", str(database)]
    quiet = os.environ | {"FASTMCP_CHECK_FOR_UPDATES": "off"}
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=quiet) as process,
    ):
        limit = threading.Timer(_SECONDS, process.kill)
        try:
            limit.start()
            url = process.stdout.readline() if process.stdout else b""
            limit.cancel()
            yield url.decode(errors="replace").strip()
        finally:
            limit.cancel()
            process.kill()


async def _compare(
    url: str, database: Database, loaded: Any, tasks: Iterable[Json], found: list[Finding]
) -> None:
    fresh = httpx2.Limits(max_keepalive_connections=0)  # the SDK's client makes few calls
    async with (
        httpx2.AsyncClient(trust_env=False, timeout=_SECONDS, limits=fresh) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        offered = {
            tool.name: {
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.input_schema,
            }
            for tool in (await client.list_tools()).tools
        }
        tools = database.pack.tools
        for name in sorted({*offered, *tools} - {REPORT}):
            if offered.get(name) != tools.get(name):
                found.append(Finding("service", SERVER, f"{name} is not as tools.json has it."))
        compared: set[str] = set()
        with closing(Caller(url, client, _SECONDS)) as caller:
            for task in tasks:
                # A user whom the task itself creates cannot sign in before the setup is made.
                seeded = task["user"] in database.pack.entity_of
                caller.reset({"user": task["user"]} if seeded else {})
                messages = await _replay(caller, database, loaded, task, compared)
                found += [Finding("service", task["id"], message) for message in messages]


async def _replay(
    caller: Caller, database: Database, loaded: Any, task: Json, compared: set[str]
) -> list[str]:
    try:
        start = database.apply(task["setup"])
    except sqlite3.Error as error:
        return [f"Its setup does not fit the database: {error}."]
    episode = loaded.start(task["id"])
    untouched, happened = not task["setup"], Rows()
    waits = [share["wait"]["at"] + 1 for share in task["expected"]["requests"] if "wait" in share]
    for number, made in enumerate(task["solution"], 1):
        if made["name"] == REPORT:
            continue
        wanted = episode.call(made["name"], made["arguments"])
        # Many solutions open with the same reads, and each needs comparing only once.
        read = json.dumps([made, wanted.value])
        if untouched := untouched and episode.read_only(made["name"]):
            if read in compared:
                continue
            compared.add(read)
        before = database.changed() if number in waits else None
        result = await caller.call(made["name"], made["arguments"])
        if before is not None:
            happened = {k: row for k, row in database.changed().items() if before.get(k, ()) != row}
        text = "".join(getattr(block, "text", "") for block in result.content)
        given = text if result.is_error else json.loads(text)
        if result.is_error == wanted.ok or given != (wanted.value if wanted.ok else wanted.error):
            return [
                f"Call {number}, {made['name']}, gives {brief(given)} where the engine gives "
                f"{brief(wanted.value if wanted.ok else wanted.error)}."
            ]
    # A task leaves out the rows that only a happening wrote.
    changes, end = task["expected"]["changes"], database.changed() if happened else {}
    own = {(change["entity"], change["id"]) for change in changes}
    start |= {k: row for k, row in happened.items() if k not in own and end.get(k, ()) == row}
    return list(database.differences(start, changes))
