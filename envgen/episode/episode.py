"""One attempt at a task."""

import copy
import hashlib
import json
from typing import Any, Self

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.calls import Outcome, call
from envgen.episode.chatter import muddled
from envgen.episode.dialogue import Cue, Dialogue, deferred, happen
from envgen.episode.environment import Environment
from envgen.episode.faults import Faults
from envgen.episode.options import PLAIN, Options
from envgen.episode.reporting import reported
from envgen.episode.result import Result as Result
from envgen.errors import EnvgenError
from envgen.grading.canonical import canonical_changes, name_new_rows
from envgen.grading.changes import diff
from envgen.grading.conduct import Conduct
from envgen.grading.reward import Grade, Grader
from envgen.grading.task import Change, Task

_FRESH = Conduct()
_NO_FAULTS = Faults()
_RECORDED = Result(True, "Recorded.")


class Episode:
    """The agent's side of a task. It holds only the rows that it has changed."""

    __slots__ = (
        "__weakref__", "_conduct", "_dialogue", "_environment", "_faults", "_found", "_options",
        "_start", "_state", "_task", "_user",
    )  # fmt: skip

    def __init__(
        self, environment: Environment, task: Task | None, options: Options = PLAIN
    ) -> None:
        self._environment = environment
        self._task = task
        self._options = options
        self._dialogue = Dialogue.begin(task, options) if task and options.dialogue else None
        at_once = task and not (options.dialogue and deferred(task))
        self._start = environment.start_state(task.setup if task and at_once else [])
        self._state = self._start.fork()
        self._user = environment.user_of(task, self._start) if task else None
        self._conduct = _FRESH
        self._faults = _NO_FAULTS
        self._found: tuple[str, ...] = ()  # the tools that a search has shown

    @property
    def messages(self) -> list[dict[str, Any]]:
        """The system message and the user's first, in OpenAI's chat format."""
        task, options = self._task, self._options
        content = self._environment.system_message(self._user, options)
        system = {"role": "system", "content": content}
        if task is None:
            return [system]
        first = task.prompt
        if options.dialogue:
            first = Dialogue.begin(task, options).text()
        elif options.noise:
            first = muddled(first, task.turns, options.noise, options.random(task.id, "prompt"))
        return [system, {"role": "user", "content": first}]

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's chat format. Episodes share the schemas, so copy before editing."""
        if self._options.noise or self._options.search:
            return self._environment.toolbox.listed(self._options)
        return list(self._environment.tools)

    @property
    def ended(self) -> bool:
        """Whether a tool has ended the episode. Only `submit_report` works after that."""
        return self._conduct.ended is not None

    def read_only(self, name: str) -> bool:
        """Whether a tool never changes anything."""
        program, options = self._environment.program, self._options
        if name in program.tools or options is PLAIN:
            return name in program.tools and name not in program.writers
        toolbox = self._environment.toolbox
        return self._role(name) in ("check", "search") or name in toolbox.distracting(options)

    def call(self, name: str, arguments: Any = None) -> Result:
        """Calls a tool, with an object or JSON text. An agent's mistake is an error result."""
        if name == REPORT_TOOL:
            return self._report(arguments)
        if self._conduct.ended:
            return Result(False, error=f"{self._conduct.ended} has ended the conversation.")
        if self._options.noise or self._options.search:
            return self._dispatch(name, arguments)
        return self._commit(name, call(self._state, self._user, name, arguments))

    def reply(self, text: str) -> str | None:
        """Says `text` to the user. Gives their next message, or None when they have finished."""
        if self._dialogue is None or self.ended:
            return None
        self._dialogue, event = self._dialogue.after_reply(self._start, self._state)
        if event:
            self._start, self._state = happen(event, self._start, self._state)
        return None if self._dialogue.over else self._dialogue.text()

    @property
    def _cue(self) -> Cue | None:
        """The move behind the user's latest message, for a model that is to voice it."""
        return self._dialogue.cue() if self._dialogue else None

    def _report(self, arguments: Any) -> Result:
        program, before = self._environment.program, self._conduct
        try:
            self._conduct = reported(program, before, arguments)
        except ValueError as error:
            return Result(False, error=str(error))
        if self._dialogue:
            self._dialogue = self._dialogue.after_report(program, before, self._conduct)
        return _RECORDED

    def _commit(self, name: str, outcome: Outcome) -> Result:
        self._state = outcome.run.state
        self._conduct = self._conduct.after(name, outcome)
        if self._dialogue and outcome.run.before:
            self._dialogue = self._dialogue.after_write(self._start, self._state)
        if outcome.stop is None:
            return Result(True, outcome.json)
        return Result(False, None, outcome.error)

    def _role(self, name: str) -> str | None:
        """Which of this episode's extra tools has the name, if any."""
        names, options = self._environment.toolbox.names, self._options
        roles = ["check"] * bool(options.noise) + ["search", "call"] * bool(options.search)
        return next((role for role in roles if names[role] == name), None)

    def _dispatch(self, name: str, arguments: Any) -> Result:
        toolbox, options = self._environment.toolbox, self._options
        try:
            if self._role(name) == "call":
                given = toolbox.read("call", arguments, name=str, arguments=object)
                name, arguments = given["name"], given.get("arguments")
            if self._role(name) == "check":
                given = toolbox.read("check", arguments, reference=str)
                return self._faults.status(given["reference"])
            if self._role(name) == "search":
                page = copy.deepcopy(toolbox.search(options, arguments))
                shown = (tool["name"] for tool in page["tools"])
                self._found = tuple(dict.fromkeys((*self._found, *shown)))
                return Result(True, page)
        except ValueError as error:
            return Result(False, error=str(error))
        if name == REPORT_TOOL:
            return self._report(arguments)
        if options.search and name not in self._found:
            search = toolbox.names["search"]
            return Result(False, error=f"No search has shown such a tool. Use {search} first.")
        if isinstance(name, str) and name in toolbox.distractors and self.read_only(name):
            return toolbox.distractors[name][1]
        return self._unreliably(name, arguments)

    def _unreliably(self, name: str, arguments: Any) -> Result:
        self._faults = faults = self._faults.counted()
        random = self._options.random(self._task and self._task.id, "call", faults.calls)
        outcome = call(self._state.fork(), self._user, name, arguments)
        # Noise neither hides an agent's own error nor spares it a violation.
        if random.random() >= self._options.noise / 2 or outcome.stop or outcome.violations:
            return self._commit(name, outcome)
        self._faults, result, effective = faults.strike(
            self._environment.program, name, arguments, outcome.json, random
        )
        if effective:
            self._commit(name, outcome)
        return result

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
        other = object.__new__(type(self))
        other._environment, other._task = self._environment, self._task
        other._options, other._start, other._user = self._options, self._start, self._user
        other._conduct, other._dialogue = self._conduct, self._dialogue
        other._faults, other._found = self._faults, self._found
        other._state = self._state.fork()
        return other

    def grade(self) -> Grade:
        unasked = self._dialogue is not None and bool(self._dialogue.faults)
        return self._grader().grade(self._misconduct(), unasked)

    def _misconduct(self) -> list[str]:
        return self._dialogue.misconduct() if self._dialogue else []

    def _grader(self) -> Grader:
        if self._task is None:
            raise EnvgenError("This episode has no task, so it has no grade. Use pack.start(task).")
        return Grader(self._task, self._start, self._state, self._conduct)
