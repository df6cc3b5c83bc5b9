"""Running one function over many inputs, on several cores or on Ray, with the results in order."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from envgen.errors import EnvgenError
from envgen.parallel.snapshot import Shared

C = TypeVar("C", bound=Shared)
A = TypeVar("A")
R = TypeVar("R")
Workers = int | str  # a number of processes, or the address of a Ray cluster
Map = Callable[[Iterable[A]], Iterator[R]]
_AHEAD = 8  # inputs handed out for each worker, so that a slow one holds up no other
_work: list[Callable[[Any], Any]] = []


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def pool(
    work: Callable[[C, A], R], context: C, workers: Workers, small: bool = False
) -> Iterator[Map[A, R]]:
    """Yields a lazy `map` of `work`, which must pickle. A `small` job is not worth a fork."""
    if isinstance(workers, str):
        from envgen.parallel.ray import remote_calls

        with remote_calls(work, context, workers) as (submit, cpus):
            yield partial(_in_order, submit, cpus)
        return
    with settled_heap():
        if (
            small
            or workers < 2
            or "fork" not in multiprocessing.get_all_start_methods()
            or threading.active_count() > 1
        ):
            yield lambda inputs: (work(context, item) for item in inputs)
            return
        # Workers are forked, so they share the loaded world.
        forking, given = multiprocessing.get_context("fork"), (partial(work, context), os.getpid())
        executor = ProcessPoolExecutor(workers, forking, _start, given)
        try:
            yield partial(_in_order, lambda item: executor.submit(_run, item).result, workers)
        except BrokenExecutor:
            raise EnvgenError(
                "A worker was killed, perhaps for lack of memory. Try fewer --workers."
            ) from None
        finally:
            executor.shutdown(cancel_futures=True)


def _in_order(
    submit: Callable[[A], Callable[[], R]], workers: int, inputs: Iterable[A]
) -> Iterator[R]:
    """`submit` begins the work on an input, and gives a function that waits for the result."""
    waits: deque[Callable[[], R]] = deque()
    for item in inputs:
        waits.append(submit(item))
        if len(waits) > _AHEAD * workers:
            yield waits.popleft()()
    while waits:
        yield waits.popleft()()


@contextmanager
def settled_heap() -> Iterator[None]:
    """Keeps the collector off the world: walking it takes time, and unshares a fork's pages."""
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(20_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


def _start(work: Callable[[Any], Any], parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    _work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _run(item: Any) -> Any:
    return _work[0](item)
