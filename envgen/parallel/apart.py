"""Long jobs, each in a process of its own, so that one that fails or is killed spoils no other."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from envgen.errors import EnvgenError

A = TypeVar("A")
R = TypeVar("R")


class _Stopped(BaseException):
    """Unwinds a job, which removes its drafts. Hypothesis would take SystemExit for a failure."""


def each_apart(
    work: Callable[[A], R], jobs: Iterable[A], workers: int
) -> Generator[tuple[A, R | EnvgenError], None, None]:
    """Each job with its result or its failure, as they finish. Closing it stops those under way."""
    forks = "fork" in multiprocessing.get_all_start_methods() and threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    waiting, running = iter(jobs), dict[Any, tuple[A, Any]]()
    try:
        while True:
            for job in islice(waiting, workers - len(running)):
                reader, writer = context.Pipe(duplex=False)
                process = context.Process(target=_run, args=(work, job, writer, os.getpid()))
                process.start()
                running[reader] = job, process
                writer.close()
            if not running:
                return
            for reader in wait(list(running)):
                job, process = running[reader]
                result = _result(reader, process)
                del running[reader]
                yield job, result
    finally:
        for _, process in running.values():
            process.terminate()
        for reader, (_, process) in running.items():
            process.join()
            reader.close()


def _result(reader: Any, process: Any) -> Any:
    try:
        with reader, suppress(EOFError):
            return reader.recv()
    finally:
        process.join()
    if process.exitcode == 1:
        return EnvgenError("It met a bug in envgen, whose traceback is above.")
    return EnvgenError("Its process was killed, perhaps for lack of memory. Try fewer --workers.")


def _run(work: Callable[[Any], Any], job: Any, writer: Connection, parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Stopped

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        writer.send(work(job))
    except (EnvgenError, OSError) as error:
        writer.send(EnvgenError(str(error)))
    except _Stopped:
        sys.exit(2)
