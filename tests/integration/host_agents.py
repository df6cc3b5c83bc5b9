"""Agents on the official MCP client, of whichever major version this Python has.

Reads jobs as JSON from standard input, connects them all, prints `connected`, waits for a line,
and then makes their calls. It imports nothing of envgen.
"""

import asyncio
import json
import ssl
import sys
from contextlib import asynccontextmanager
from importlib.metadata import version

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

MAJOR = int(version("mcp").split(".")[0])
if MAJOR == 1:
    import httpx as http
else:
    import httpx2 as http
    from mcp import Client

TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # unused on loopback, and slow to make many times


@asynccontextmanager
async def connect(url):
    async with http.AsyncClient(timeout=600, trust_env=False, verify=TLS) as web:
        transport = streamable_http_client(url, http_client=web)
        if MAJOR == 1:
            async with transport as (read, write, _), ClientSession(read, write) as session:
                assert (await session.initialize()).instructions
                yield session
        else:
            async with Client(transport) as client:
                assert client.instructions
                yield client


async def act(job, connecting, barrier):
    await connecting.acquire()
    async with connect(job["url"]) as client:
        assert (await client.list_tools()).tools
        connecting.release()
        await barrier.wait()
        await barrier.wait()
        results = [await client.call_tool(c["name"], c["arguments"]) for c in job["calls"]]
    return [result.content[0].text for result in results]


async def main():
    jobs = json.loads(sys.stdin.readline())
    connecting, barrier = asyncio.Semaphore(16), asyncio.Barrier(len(jobs) + 1)
    async with asyncio.TaskGroup() as group:
        agents = [group.create_task(act(job, connecting, barrier)) for job in jobs]
        await barrier.wait()
        print(f"connected with mcp {MAJOR}", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        await barrier.wait()
    print(json.dumps([agent.result() for agent in agents]))


if __name__ == "__main__":
    asyncio.run(main())
