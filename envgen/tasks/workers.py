"""Running one function over many inputs on several cores, with the results in order."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from envgen.errors import EnvgenError

A = TypeVar("A")
R = TypeVar("R")
_work: list[Callable[[Any], Any]] = []


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def pool(work: Callable[[A], R], workers: int) -> Iterator[Callable[[Iterable[A]], Iterator[R]]]:
    """Yields a `map` of `work`. Workers are forked, so they share the loaded world."""
    if (
        workers < 2
        or "fork" not in multiprocessing.get_all_start_methods()
        or threading.active_count() > 1
    ):
        yield lambda inputs: map(work, inputs)
        return
    executor = ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start, (work, os.getpid())
    )
    try:
        yield lambda inputs: executor.map(_run, inputs)
    except BrokenExecutor:
        raise EnvgenError(
            "A worker was killed, perhaps for lack of memory. Try fewer --workers."
        ) from None
    finally:
        executor.shutdown(cancel_futures=True)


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
