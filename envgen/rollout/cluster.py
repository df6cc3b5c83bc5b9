"""A player whose rollouts run on a Ray cluster, under one token budget and one `--concurrency`."""

import asyncio
import os
import tempfile
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayActorError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from envgen.episode.environment import Environment
from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.llm.budget import Budget
from envgen.llm.client import Client
from envgen.llm.settings import DEFAULT_BUDGET, Settings
from envgen.pack.pack import Pack
from envgen.parallel.ray import RETRIES, connected, explained
from envgen.parallel.snapshot import Snapshot
from envgen.rollout.agents import Agent, ModelAgent, PythonAgent, load_function
from envgen.rollout.loop import play
from envgen.rollout.player import Player, each
from envgen.rollout.record import Job, Rollout, Setup
from envgen.rollout.trial import Trial

_CALLS_AT_ONCE = 10_000  # for an actor; the player keeps to far fewer


class _Ledger:
    """The run's budget, as an actor on the driver's node."""

    def __init__(self, limit: int) -> None:
        self.budget = Budget(limit)
        self.held: Counter[str] = Counter()
        self.lost: set[str] = set()

    async def hold(self, seat: str, most: int) -> None:
        await self.budget.hold(most)
        if seat in self.lost:
            self.budget.release(most)
        else:
            self.held[seat] += most

    async def settle(self, seat: str, most: int, spent: int) -> None:
        if seat not in self.lost:
            self.held[seat] -= most
            self.budget.spent += spent
            self.budget.release(most)

    async def forfeit(self, seat: str) -> None:
        """A dead seat's requests may have been answered, so they count in full."""
        await self.settle(seat, self.held[seat], self.held[seat])
        self.lost.add(seat)


class _SharedBudget(Budget):
    def __init__(self, ledger: Any, seat: str) -> None:
        super().__init__(0)
        self._ledger, self._seat = ledger, seat

    async def hold(self, most: int) -> None:
        with explained():
            await self._ledger.hold.remote(self._seat, most)

    def release(self, most: int) -> None:
        self._ledger.settle.remote(self._seat, most, self.spent)
        self.spent = 0


class _OneTask(Pack):
    """As much of a pack as one rollout needs."""

    def __init__(self, environment: Environment, task: Task) -> None:
        self._environment, self._task = environment, task

    def task(self, id: str) -> Task:
        return self._task


@dataclass(frozen=True)
class _Kit:
    """What a seat is set up from."""

    snapshot: Snapshot
    models: Settings
    variables: dict[str, str]
    function: str | None  # as --agent names it
    code: bytes | None  # of the function's file, unless it is in an installed module


class _Seat:
    """An actor that plays many rollouts at once on one core."""

    async def open(self, kit: _Kit, ledger: Any, name: str) -> None:
        os.environ.update(kit.variables)
        self.environment = kit.snapshot.opened()
        self.client = Client(kit.models)
        self.client.budget = _SharedBudget(ledger, name)
        self.agent: Agent = ModelAgent(self.client)
        if function := kit.function:
            with tempfile.TemporaryDirectory() as folder:
                if kit.code is not None:
                    where, _, attribute = function.rpartition(":")
                    copy = Path(folder, Path(where).name)
                    copy.write_bytes(kit.code)
                    function = f"{copy}:{attribute}"
                threads = ThreadPoolExecutor(kit.models.concurrency)
                self.agent = PythonAgent(load_function(function), threads)

    async def play(self, setup: Setup, job: Job, task: Task) -> Rollout:
        return await play(_OneTask(self.environment, task), self.agent, self.client, setup, job)

    async def hold(self, trial: Trial) -> None:
        await trial.hold(self.agent)


class _ClusterPlayer:
    def __init__(self, pack: Pack, kit: _Kit) -> None:
        self.pack, self.kit, self.at_once = pack, ray.put(kit), kit.models.concurrency
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        self.ledger = _actor(_Ledger, num_cpus=0, scheduling_strategy=here).remote(
            kit.models.budget or DEFAULT_BUDGET
        )
        self.seats: dict[str, Any] = {}
        self.busy: Counter[str] = Counter()
        self.opening: set[asyncio.Task[None]] = set()
        self.losses = 0  # since a rollout last ended

    def add_seat(self) -> None:
        """It takes jobs once it is ready, so none waits on a core that the cluster lacks."""
        self.opening.add(asyncio.create_task(self._open(uuid.uuid4().hex)))

    async def _open(self, name: str) -> None:
        seat = _actor(_Seat, num_cpus=1).remote()
        with explained():
            try:
                await seat.open.remote(self.kit, self.ledger, name)
            except RayActorError as error:
                if "No module named" in str(error):
                    raise
                self._replace(error)
            else:
                self.seats[name] = seat

    def _replace(self, error: Exception) -> None:
        self.losses += 1
        if self.losses > RETRIES + len(self.seats) + len(self.opening):
            raise EnvgenError(f"The cluster's workers keep dying: {error}")
        self.add_seat()

    async def _idlest(self) -> str:
        while True:
            for opened in [task for task in self.opening if task.done()]:
                opened.result()
                self.opening.remove(opened)
            if self.seats:
                return min(self.seats, key=self.busy.__getitem__)
            if not self.opening:
                raise EnvgenError("The cluster has lost every worker.")
            await asyncio.wait(self.opening, return_when=asyncio.FIRST_COMPLETED)

    async def _played(self, setup: Setup, job: Job) -> Rollout:
        task = self.pack.task(job.task)
        for _ in range(RETRIES + 1):
            name = await self._idlest()
            self.busy[name] += 1
            try:
                rollout: Rollout = await self.seats[name].play.remote(setup, job, task)
            except RayActorError as error:
                if self.seats.pop(name, None) is not None:
                    self.ledger.forfeit.remote(name)
                    self._replace(error)
            else:
                self.losses = 0
                return rollout
            finally:
                self.busy[name] -= 1
        raise EnvgenError(f"Task {job.task} has lost its worker {RETRIES + 1} times.")

    async def play(
        self, setup: Setup, jobs: Iterable[Job], done: Callable[[Rollout], None]
    ) -> None:
        async def one(job: Job) -> None:
            with explained():
                done(await self._played(setup, job))

        await each(jobs, one, self.at_once)

    async def try_server(self, setup: Setup, jobs: Sequence[Job]) -> None:
        if trial := Trial.before(jobs, self.pack, setup):
            seat = self.seats[await self._idlest()]
            with explained(), suppress(RayActorError):  # its first rollout will have it replaced
                await seat.hold.remote(trial)


def _actor(cls: type, **options: Any) -> Any:
    remote: Any = ray.remote(cls)
    return remote.options(max_concurrency=_CALLS_AT_ONCE, **options)


@asynccontextmanager
async def cluster_player(
    pack: Pack, models: Settings, function: str | None, address: str
) -> AsyncIterator[Player]:
    """Its agent is the function of that name, or else the model."""
    where = (function or "").rpartition(":")[0]
    code = Path(where).read_bytes() if where.endswith(".py") else None
    variables = {name: value for name, value in os.environ.items() if name.startswith("OPENAI_")}
    with connected(address) as cpus:
        kit = _Kit(Snapshot.of(pack._environment), models, variables, function, code)
        player = _ClusterPlayer(pack, kit)
        for _ in range(min(cpus, models.concurrency)):
            player.add_seat()
        try:
            yield player
        finally:
            for task in player.opening:
                task.cancel()
            await asyncio.gather(*player.opening, return_exceptions=True)
