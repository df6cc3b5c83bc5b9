"""The executor behind `--ray`. All that a node needs travels through Ray, and none by file."""

import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import ray
from ray.exceptions import RayError, RayTaskError

from envgen.errors import EnvgenError
from envgen.parallel.snapshot import Shared, Snapshot

C = TypeVar("C", bound=Shared)
A = TypeVar("A")
R = TypeVar("R")
RETRIES = 5  # of work that was lost with its process or its node
_ready: dict[str, Callable[[Any], Any]] = {}  # in a worker: the latest job's function


@contextmanager
def connected(address: str) -> Iterator[int]:
    """Yields the number of the cluster's cores."""
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError, RayError) as error:
        raise EnvgenError(
            f"Could not join the Ray cluster at {address}. Run this on one of its nodes. {error}"
        ) from None
    try:
        cluster: Any = ray
        # With none, an autoscaler may yet add some.
        yield max(int(cluster.cluster_resources().get("CPU", 0)), 1)
    finally:
        ray.shutdown()


@contextmanager
def explained() -> Iterator[None]:
    """Raises a worker's `EnvgenError` as itself, and the cluster's failures as one."""
    try:
        yield
    except RayError as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, EnvgenError):
            raise error.cause from None
        if "No module named" in str(error):
            missing = str(error).rpartition("No module named")[2].splitlines()[0].strip()
            raise EnvgenError(
                f"A node of the cluster has no module {missing}. Install envgen on every node."
            ) from None
        if isinstance(error, RayTaskError):
            raise
        raise EnvgenError(f"The Ray cluster failed: {error}") from None


@contextmanager
def remote_calls(
    work: Callable[[C, A], R], context: C, address: str
) -> Iterator[tuple[Callable[[A], Callable[[], R]], int]]:
    """Yields a function that begins `work` on an input and gives a wait for it, and the cores.

    A result is a function of its input, so Ray may run again whatever a dead node had.
    """
    with connected(address) as cpus:
        # Inside a list, a reference is fetched only by a worker that has not yet opened it.
        job = uuid.uuid4().hex
        shared = [ray.put((work, type(context), Snapshot.of(context.environment)))]
        remote = ray.remote(_run).options(max_retries=RETRIES)
        yield lambda item: partial(_result, remote.remote(job, shared, item)), cpus


def _result(reference: Any) -> Any:
    with explained():
        return ray.get(reference)


def _run(job: str, shared: list[Any], item: Any) -> Any:
    if job not in _ready:
        work, kind, snapshot = ray.get(shared[0])
        _ready.clear()
        _ready[job] = partial(work, kind(snapshot.opened()))
    return _ready[job](item)
