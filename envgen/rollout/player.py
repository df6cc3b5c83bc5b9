"""Playing jobs and handing back their records. A player stores nothing, so it may be remote."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from envgen.errors import EnvgenError
from envgen.llm.client import Client
from envgen.pack.pack import Pack
from envgen.rollout.agents import Agent, Function, ModelAgent, PythonAgent
from envgen.rollout.loop import play
from envgen.rollout.record import Job, Rollout, Setup
from envgen.rollout.trial import Trial

T = TypeVar("T")


class Player(Protocol):
    async def play(
        self, setup: Setup, jobs: Iterable[Job], done: Callable[[Rollout], None]
    ) -> None:
        """Calls `done` as each rollout ends, in any order."""

    async def try_server(self, setup: Setup, jobs: Sequence[Job]) -> None:
        """Raises if the jobs are many, and a quick trial shows that the server cannot do them."""


@dataclass(frozen=True)
class LocalPlayer:
    pack: Pack
    agent: Agent
    client: Client

    async def play(
        self, setup: Setup, jobs: Iterable[Job], done: Callable[[Rollout], None]
    ) -> None:
        async def one(job: Job) -> None:
            done(await play(self.pack, self.agent, self.client, setup, job))

        await each(jobs, one, self.client.settings.concurrency)

    async def try_server(self, setup: Setup, jobs: Sequence[Job]) -> None:
        if trial := Trial.before(jobs, self.pack, setup):
            await trial.hold(self.agent)


@asynccontextmanager
async def local_player(
    pack: Pack, client: Client, function: Function | None = None
) -> AsyncIterator[Player]:
    """A player in this process, whose agent is `function` or else the client's model."""
    with ThreadPoolExecutor(client.settings.concurrency) as threads:
        agent = PythonAgent(function, threads) if function else ModelAgent(client)
        yield LocalPlayer(pack, agent, client)


async def each(items: Iterable[T], work: Callable[[T], Awaitable[None]], at_once: int) -> None:
    """After an `EnvgenError` nothing new begins; what has begun is finished, and then it raises."""
    waiting, errors = iter(items), list[EnvgenError]()

    async def worker() -> None:
        for item in waiting:
            if errors:
                return
            try:
                await work(item)
            except EnvgenError as error:
                errors.append(error)

    await asyncio.gather(*(worker() for _ in range(at_once)))
    if errors:
        raise errors[0]
