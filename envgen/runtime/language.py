"""The functions that the blueprint language gives to tools."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from envgen.runtime import guards, rows
from envgen.runtime.run import current
from envgen.runtime.stops import Crash, Refused
from envgen.runtime.values import Row


def now() -> datetime:
    moment: datetime = current().state.now
    return moment


def wait(happening: Callable[[], None], hours: int) -> dict[str, datetime]:
    """Lets the time pass, and then the thing happen. What came of it has to be looked up."""
    current().state.hours += hours
    happening()
    return {"now": now()}


def caller() -> Row:
    user = current().user
    if user is None:
        raise Refused("No user is signed in.")
    return user


def account_in(user: Any, entity: rows.Maker) -> Row:
    state = current().state
    if not isinstance(user, Row) or user.table not in state.world.program.accounts:
        raise Crash("account_in takes a user")
    found: Row | None = next(
        (row for row in state.accounts(user) if row.table is entity.table), None
    )
    if found is None:
        raise Refused(f"{user.table.name} {user.id} has no linked {entity.table.name}.")
    return found


def require(condition: Any, message: Any) -> None:
    if not condition:
        run = current()
        if not (run.probing and run.broken):
            raise Refused(guards.formatted(message))
