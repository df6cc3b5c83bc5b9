"""Tool calls, as transactions on SQLite."""

import threading
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from envgen.emit.support import database
from envgen.emit.support.loading import Models
from envgen.emit.support.transaction import SECONDS, Stored, Transaction
from envgen.runtime.arguments import Reader
from envgen.runtime.envelope import Envelope
from envgen.runtime.guards import weigh
from envgen.runtime.integrity import check_changes
from envgen.runtime.language import wait
from envgen.runtime.run import OVER_BUDGET, Run, allowance
from envgen.runtime.stops import Refused, Stop, failure, no_such_tool
from envgen.runtime.wire import result

FOLDER = Path(__file__).resolve().parent.parent
SEEDED = FOLDER / "world.sqlite"
STATE = FOLDER / "state.sqlite"


class Service:
    """The tools and invariants of a module, which is given by its globals.

    `seed` decides the ids of new rows, and `steps` is the budget of one call. Where several
    services were fused, `people` is the model that links one person's accounts. `envelope`
    names the shapes of results and of errors.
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
        envelope: tuple[str, ...] = (),
    ) -> None:
        self.envelope = Envelope(*envelope)
        self.models, self.seed, self.steps = list(models), seed, steps
        self.user_model = user
        self.user: str | None = None
        self.path = STATE
        self._program: Models = user.__models__
        self._program.now = now
        self._program.identify(user.__name__, people.__name__ if people else "")
        self._functions = self._program.load(module)
        self.tools = {
            module[name].name: module[name]
            for name in self._functions
            if "ends" in vars(module[name])
        }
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
                raise Refused(self.envelope.error(no_such_tool(name, self.tools)))
            engine = self._engine or self.open(self.path, self.user)
            try:
                with engine.begin() as connection, allowance(SECONDS, OVER_BUDGET):
                    state = Transaction(Stored(self._program, self.seed, self.steps, connection))
                    value = Run(state).do(self._perform, name, arguments, state)
                    state.write()
            except Refused as refusal:
                raise Refused(self.envelope.error(refusal)) from None
            except (Stop, OperationalError) as error:
                cause = getattr(error, "orig", error)
                raise Refused(self.envelope.error(failure(cause))) from error
            if self.tools[name].ends:
                self._ended = name
            return self.envelope.result(value)

    def _perform(self, name: str, arguments: Any, state: Transaction) -> Any:
        program, tool = self._program, self.tools[name]
        if name not in self._readers:
            self._readers[name] = Reader(name, program.parameters(tool), program)
        given = self._readers[name](arguments, state)
        run = Run(state, state.find(program.user, self.user or ""))
        run.writable = not tool.read_only
        function = self._functions[tool.__name__]
        if tool.waits is not None:
            function = partial(wait, function, tool.waits)
        value = run.do(lambda: result(weigh(function(**given)), run))
        check_changes(state, run.before)
        return value
