"""One attempt at a task."""

import copy
import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.calls import call
from envgen.episode.environment import Environment
from envgen.episode.reporting import reported
from envgen.errors import EnvgenError
from envgen.grading.canonical import canonical_changes, name_new_rows
from envgen.grading.changes import diff
from envgen.grading.conduct import Conduct
from envgen.grading.reward import Grade, Grader
from envgen.grading.task import Change, Task

_FRESH = Conduct()


@dataclass(frozen=True, slots=True)
class Result:
    """What an agent gets from a call: `value` as JSON if it is `ok`, and otherwise `error`."""

    ok: bool
    value: Any = None
    error: str | None = None


class Episode:
    """The agent's side of a task. It holds only the rows that it has changed."""

    __slots__ = ("__weakref__", "_conduct", "_environment", "_start", "_state", "_task", "_user")

    def __init__(self, environment: Environment, task: Task | None) -> None:
        self._environment = environment
        self._task = task
        self._start = environment.start_state(task.setup if task else [])
        self._state = self._start.fork()
        self._user = environment.user_of(task, self._start) if task else None
        self._conduct = _FRESH

    @property
    def messages(self) -> list[dict[str, Any]]:
        """The system message and the user's first, in OpenAI's chat format."""
        system = {"role": "system", "content": self._environment.system_message(self._user)}
        return [system, {"role": "user", "content": self._task.prompt}] if self._task else [system]

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's chat format. Episodes share the schemas, so copy before editing."""
        return list(self._environment.tools)

    @property
    def ended(self) -> bool:
        """Whether a tool has ended the episode. Only `submit_report` works after that."""
        return self._conduct.ended is not None

    def read_only(self, name: str) -> bool:
        """Whether a tool never changes anything."""
        program = self._environment.program
        return name in program.tools and name not in program.writers

    def call(self, name: str, arguments: Any = None) -> Result:
        """Calls a tool, with an object or JSON text. An agent's mistake is an error result."""
        if name == REPORT_TOOL:
            try:
                self._conduct = reported(self._environment.program, self._conduct, arguments)
            except ValueError as error:
                return Result(False, error=str(error))
            return Result(True, "Recorded.")
        if self._conduct.ended:
            return Result(False, error=f"{self._conduct.ended} has ended the conversation.")
        outcome = call(self._state, self._user, name, arguments)
        self._conduct = self._conduct.after(name, outcome)
        return Result(outcome.stop is None, outcome.json, outcome.error)

    def reply(self, text: str) -> str | None:
        """Says `text` to the user. Gives their next message, or None when they have finished."""
        return None

    def changes(self) -> list[Change]:
        """What the agent has changed, in a form in which equal outcomes are `==`."""
        program, changes = self._environment.program, diff(self._start, self._state)
        return canonical_changes(program, changes, name_new_rows(program, changes))

    def state_hash(self) -> str:
        """A hash of the database, equal in any two episodes of a pack whose rows are the same."""
        changes = diff(self._environment.untouched, self._state, graded=False)
        text = json.dumps(sorted(changes, key=lambda c: (c["entity"], c["id"])), sort_keys=True)
        return hashlib.sha256((self._environment.fingerprint + text).encode()).hexdigest()

    def fork(self) -> Self:
        """An independent episode that goes on from here."""
        other = copy.copy(self)
        other._state = self._state.fork()
        return other

    def grade(self) -> Grade:
        return self._grader().grade()

    def _grader(self) -> Grader:
        if self._task is None:
            raise EnvgenError("This episode has no task, so it has no grade. Use pack.start(task).")
        return Grader(self._task, self._start, self._state, self._conduct)
