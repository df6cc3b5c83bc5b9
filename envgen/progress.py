"""Progress bars for long work. They go to standard error, and only when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def bar(label: str, total: int | None, unit: str = "task") -> Iterator[Callable[[int], object]]:
    """Yields a function that advances the bar by a count."""
    from multiprocessing import parent_process

    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would make forking workers unsafe
    hidden = True if parent_process() else None  # a worker's bar would spoil its parent's
    with tqdm(desc=label, total=total, unit=unit, disable=hidden, leave=False, delay=0.5) as shown:
        yield shown.update


def notice(text: str) -> None:
    """Writes a line to standard error, terminal or not, without spoiling a bar."""
    from tqdm import tqdm

    tqdm.write(text, file=sys.stderr)
