"""Tool calls, as transactions on SQLite."""

import sys
import threading
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError
from sqlmodel import Session

from support import database
from support.arguments import Reader
from support.integrity import check_changes
from support.kinds import shown
from support.run import Crash, Refused, Run, Stop, current, spend
from support.sandbox import guarded
from support.transaction import Transaction
from support.values import Row
from support.guards import weigh
from support.errors import suggest

FOLDER = Path(__file__).resolve().parent.parent
SEEDED = FOLDER / "world.sqlite"
STATE = FOLDER / "state.sqlite"


class Service:
    """The tools and invariants of a module, which is given by its globals.

    `seed` decides the ids of new rows, and `steps` is the budget of one call. Where several
    services were fused, `people` is the model that links one person's accounts.
    """

    def __init__(
        self,
        module: dict[str, Any],
        models: Sequence[Any],
        user: Any,
        now: datetime,
        seed: int,
        steps: int,
        people: Any = None,
    ) -> None:
        self.people = people
        self.models, self.now, self.seed, self.steps = list(models), now, seed, steps
        self.user_model = user
        self.user: str | None = None
        self.path = STATE
        self._functions = guarded(module, self.models)
        self.tools = {
            name: module[name] for name in self._functions if "ends" in vars(module[name])
        }
        for name, function in self._functions.items():
            if model := vars(module[name]).get("model"):
                model.__shape__.valid, model.__shape__.depends = function, module[name].reads
        self._readers: dict[str, Reader] = {}
        self._engine: Engine | None = None
        self._ended: str | None = None
        self._lock = threading.RLock()

    def open(self, path: Path = STATE, user: str | None = None, reset: bool = False) -> Engine:
        """Keeps the state in `path` from now on, with `user` as the caller. Raises SetupError."""
        with self._lock:
            source = path if path.is_file() and path.stat().st_size and not reset else SEEDED
            if user is not None and database.lacks(source, self.user_model.__tablename__, user):
                raise database.SetupError(
                    f'No {self.user_model.__name__} has the id "{user[:80]}". Take the user\'s id '
                    f"from the table {self.user_model.__tablename__}."
                )
            self.close()
            database.prepare(path, SEEDED, reset)
            if self._engine is None or path != self.path:  # an engine keeps its compiled queries
                self._engine = database.engine_for(path)
            self.path, self.user, self._ended = path, user, None
            return self._engine

    def reset(self, user: str | None = None) -> None:
        """Goes back to the seeded world, as `user` or else as the same user."""
        self.open(self.path, self.user if user is None else user, reset=True)

    def close(self) -> None:
        """Lets go of the file until the next call."""
        if self._engine is not None:
            self._engine.dispose()

    def call(self, name: str, arguments: Any = None) -> Any:
        """A tool's result as JSON. Raises `Refused`, with what to tell the agent, if it fails."""
        with self._lock:
            if self._ended:
                raise Refused(f"{self._ended} has ended the conversation.")
            if name not in self.tools:
                name = ascii(name)[:80].strip("'")
                raise Refused(f'There is no tool "{name}". {suggest(name, self.tools)}')
            engine = self._engine or self.open(self.path, self.user)
            try:
                with Session(engine, autoflush=False, expire_on_commit=False) as session:
                    value = self._perform(name, arguments, Transaction(self, session))
            except Refused:
                raise
            except (Stop, OperationalError) as error:
                cause = getattr(error, "orig", error)
                raise Refused(
                    f"The service could not process this call, and nothing was changed: {cause}."
                ) from error
            if self.tools[name].ends:
                self._ended = name
            return value

    def _perform(self, name: str, arguments: Any, transaction: Transaction) -> Any:
        if name not in self._readers:
            self._readers[name] = Reader(self.tools[name])
        given = self._readers[name](arguments, transaction)
        user = transaction.find(self.user_model, self.user)
        run = Run(transaction, user, writable=not self.tools[name].read_only)
        value = run.do(lambda: _result(weigh(self._functions[name](**given))))
        if transaction.before:
            checking = Run(transaction)
            checking.reserve = sys.maxsize  # each invariant has a budget of its own
            checking.do(check_changes, transaction)
            transaction.commit()
        return value


def _result(value: Any) -> Any:
    """What a tool returned, as JSON: a row is its id and stored fields."""
    if isinstance(value, Row):
        row: Any = value
        fields = row.__shape__.fields.values()
        spend(len(fields))
        read = current().transaction.read
        return {"id": row.id} | {slot.wire: shown(read(row, slot.name)) for slot in fields}
    if isinstance(value, list | tuple | range):
        return [_result(item) for item in value]
    if isinstance(value, dict):
        return {str(shown(key)): _result(item) for key, item in value.items()}
    if isinstance(value, timedelta):
        raise Crash("a timedelta is not a result. Return a number of days or minutes")
    if isinstance(value, Decimal) and value.adjusted() > 30:
        raise Crash("a number in the result is too large")
    return shown(value)
