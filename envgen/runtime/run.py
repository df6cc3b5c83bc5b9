"""The context in which blueprint code runs: its state, its permissions and its budget."""

from __future__ import annotations

import math
import re
import time
import traceback
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

from envgen.runtime.state import BaseState
from envgen.runtime.stops import Crash, Stop
from envgen.runtime.values import Row, Table, Values

T = TypeVar("T")
S = TypeVar("S", bound=BaseState, default=Any)
FILENAME = "<blueprint>"
UNTRACED = -(10**6)  # a `watch` that no nesting brings above zero
_SLICE = 5_000  # steps between two looks at the clock
OVER_BUDGET = (
    "it ran past its budget of steps and memory. "
    "Look for a loop that never ends, or a value that keeps growing"
)


class Query(NamedTuple):
    """A read of which rows there are. `terms` pairs field positions with values."""

    table: Table
    terms: tuple[tuple[int, Any], ...]
    rows: tuple[Row, ...]


Fact = tuple[Row, int]  # a row and a field's position
Read = Fact | Query


class Check(NamedTuple):
    """One check of a rule. Its condition made `reads[start:end]`."""

    rule: str
    held: bool
    start: int
    end: int


class Run(Generic[S]):
    """One stretch of blueprint code. Reads are noted in `reads` while `watch` is above zero."""

    writable = False
    probing = False  # carry on past a broken rule, to find the others
    dice: Any = None  # what the engine's random draws come from
    handler: Callable[..., Any] | None = None  # takes over a handling's tool calls
    conditions: Any = None  # where the engine notes those of a request
    course: Any = None  # which ways a handling takes where it could go several
    hidden: Container[Row] | None = None  # rows that watched queries leave out
    flip = ""  # "lists" or "ties": reversed, to see whether their order matters
    consents: tuple[tuple[str, Any], ...] = ()  # each rule with the figure that needs agreeing to
    limit: Any = None  # what a handling's user prefers
    clock = 0.0
    stalls = 0  # slices that took longer than the world's patience

    def __init__(self, state: S, user: Row | None = None, watch: int = UNTRACED) -> None:
        self.state = state
        self.changed = state.changed
        self.user = user
        self.watch = watch
        self.steps = _SLICE
        world = state.world
        self.reserve = world.steps + world.steps_per_row * world.size
        self.reads: list[Read] = []
        self.checks: list[Check] = []
        self.marks: list[int] = []
        self.broken: list[str] = []
        self.before: dict[Row, Values | None] = {}
        self.gone: dict[Row, Values] = {}

    @property
    def spent(self) -> int:
        world = self.state.world
        return world.steps + world.steps_per_row * world.size - self.reserve + _SLICE - self.steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            self.refill()

    def refill(self) -> None:
        self.reserve += self.steps - _SLICE
        self.steps = _SLICE
        last, self.clock = self.clock, time.thread_time()
        deadline, cause = _DEADLINE.get()
        if self.clock > deadline:
            raise Crash(cause)
        # One stall may be the machine's: a pause of the process, or the collection of a large heap.
        if last and self.clock - last > self.state.world.patience:
            self.stalls += 1
        if self.reserve < 0 or self.stalls > 1:
            raise Crash(OVER_BUDGET)

    def do(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Calls blueprint code. Whatever goes wrong in it comes out as a `Stop` with its line."""
        token = _RUN.set(self)
        try:
            return function(*args, **kwargs)
        except Stop as stop:
            stop.line = stop.line or _line(stop)
            raise
        except Exception as error:
            crash = Crash(_explain(error))
            crash.line = _line(error)
            raise crash from error
        finally:
            _RUN.reset(token)


_RUN: ContextVar[Run] = ContextVar("run")
current = _RUN.get
_DEADLINE: ContextVar[tuple[float, str]] = ContextVar("deadline", default=(math.inf, ""))


@contextmanager
def allowance(
    seconds: float,
    cause: str = "the blueprint has used up the time for checking it. Make its loops cheaper",
) -> Iterator[None]:
    """Bounds the sum of many runs: after this much CPU time, any long one fails."""
    token = _DEADLINE.set((time.thread_time() + seconds, cause))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def spend(steps: int) -> None:
    run = current()
    run.steps -= steps
    if run.steps < 0:
        run.refill()


def _line(error: BaseException) -> int:
    found = 0
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == FILENAME:
            found = line
    return found


def _explain(error: Exception) -> str:
    if missing := re.match(r"'(\w+)' object has no attribute '\$(\w+)'", str(error)):
        if missing[1] == "NoneType":
            return f'it read ".{missing[2]}" of None. Test `is None` first'
        return f'{missing[1]} has no field "{missing[2]}"'
    if isinstance(error, ArithmeticError) and type(error).__module__ == "decimal":
        return f"decimal arithmetic failed ({type(error).__name__})"
    return f"{type(error).__name__}: {str(error)[:200]}"
