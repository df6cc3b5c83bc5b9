"""The context in which a tool runs: its transaction, its user and its budget."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from support.entity import Entity
    from support.transaction import Transaction

T = TypeVar("T")
_SLICE = 500  # steps between two looks at the clock


class Stop(Exception):
    """Ends a call, which then changes nothing."""


class Refused(Stop):
    """The service turns a call down."""


class Crash(Stop):
    """The tool's code is at fault."""


class Run:
    """One stretch of a tool's or an invariant's code."""

    flip = ""  # built_ins.py reverses ties when the generator asks it to, which is never here

    def __init__(
        self, transaction: Transaction, user: Entity | None = None, writable: bool = False
    ) -> None:
        self.transaction = transaction
        self.user = user
        self.writable = writable
        self.steps = _SLICE
        self.reserve = transaction.service.steps

    def refill(self) -> None:
        self.reserve += self.steps - _SLICE
        self.steps = _SLICE
        if self.reserve < 0 or time.thread_time() > self.transaction.deadline:
            raise Crash(
                "it ran past its budget of steps and memory. "
                "Look for a loop that never ends, or a value that keeps growing"
            )

    def do(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Calls the blueprint's code. Whatever goes wrong in it comes out as a `Stop`."""
        token = _RUN.set(self)
        try:
            return function(*args, **kwargs)
        except Stop:
            raise
        except Exception as error:
            raise Crash(_explain(error)) from error
        finally:
            _RUN.reset(token)


_RUN: ContextVar[Run] = ContextVar("run")
current = _RUN.get


def spend(steps: int) -> None:
    run = _RUN.get(None)
    if run is not None:
        run.steps -= steps
        if run.steps < 0:
            run.refill()


def _explain(error: Exception) -> str:
    if missing := re.match(r"'(\w+)' object has no attribute '\$(\w+)'", str(error)):
        if missing[1] == "NoneType":
            return f'it read ".{missing[2]}" of None. Test `is None` first'
        return f'{missing[1]} has no field "{missing[2]}"'
    if isinstance(error, ArithmeticError) and type(error).__module__ == "decimal":
        return f"decimal arithmetic failed ({type(error).__name__})"
    return f"{type(error).__name__}: {str(error)[:200]}"
