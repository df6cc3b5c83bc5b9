"""One attempt at a task."""

import hashlib
import json
from typing import Any, Self

from envgen.engine.state import State
from envgen.episode.environment import Environment, seams
from envgen.episode.options import PLAIN, Options
from envgen.episode.policy import policy
from envgen.errors import EnvgenError
from envgen.grading.canonical import canonical_changes, name_new_rows
from envgen.grading.case import Case
from envgen.grading.changes import diff
from envgen.grading.grade import Grade, grade, verdicts
from envgen.grading.routes import closest
from envgen.grading.task import Change, Task
from envgen.grading.trace import Called, Result, Said, Trace, freeze
from envgen.grading.waiting import agents_changes


class Episode:
    """The agent's side of a task. Only `trace` ever changes, and only by being replaced."""

    __slots__ = ("__weakref__", "_environment", "_layers", "options", "task", "trace", "user")

    def __init__(
        self, environment: Environment, task: Task | None, options: Options = PLAIN
    ) -> None:
        layers, user = seams(options)
        self._environment = environment
        self._layers = environment.stack(layers, task.tools if task else ())
        self.task, self.options = task, options
        if task is None:
            self.trace = Trace(environment.untouched, environment.untouched, environment.untouched)
        else:
            self.trace = user.opening(environment, task, options)
        self.user = environment.user_of(task, self.trace.start) if task else None

    @property
    def messages(self) -> list[dict[str, Any]]:
        """The system message and the user's first, in OpenAI's chat format."""
        environment = self._environment
        spoken, language = self.options.spoken, environment.program.language
        rules = environment.policy
        if spoken or self.options.handbook:
            rules = policy(environment.program, ids=False, listed=not self.options.handbook)
        lines = [language.prompt(name, policy=rules) for name in seams(self.options)[1].PROMPTS]
        lines += map(language.prompt, () if spoken else environment.conventions)
        lines += self._layers.instructions()
        if self.user and environment.program.service.signed_in:
            rows = (f"{r.table.name} {r.id}" for r in environment.untouched.accounts(self.user))
            lines += ["", language.prompt("signed_in", rows=language.joined("and", rows))]
        said = [entry.text for entry in self.trace.entries[:1] if type(entry) is Said and self.task]
        system = {"role": "system", "content": "\n".join(lines)}
        return [system, *({"role": "user", "content": text} for text in said)]

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's chat format. Episodes share the schemas, so copy before editing."""
        return self._layers.tools(self.options) + self._layers.fixed()

    @property
    def ended(self) -> bool:
        """Whether a tool has ended the episode. Only `submit_report` works after that."""
        return self.trace.ended is not None

    def read_only(self, name: str) -> bool:
        """Whether a tool never changes anything."""
        return self._layers.read_only(self.options, name)

    def call(self, name: str, arguments: Any = None) -> Result:
        """Calls a tool, with an object or JSON text. An agent's mistake is an error result."""
        result, served, notes, plain = self._layers.call(self, name, arguments)
        frozen = served.frozen if served and served.tool is name else freeze(arguments)
        value = None if plain or not result.ok else freeze(result.value)
        self.trace = self.trace.plus(Called(name, frozen, result.error, value, served, notes))
        return result

    def reply(self, text: str, reading: dict[str, Any] | None = None) -> str | None:
        """Says `text` to the user. Gives their next message, or None when they have finished.

        `reading` is what a model made of the text, for a user who listens.
        """
        trace, said = (
            self.trace.plus(Said("agent", text if isinstance(text, str) else "", memory=reading)),
            None,
        )
        user = seams(self.options)[1]
        for entry in user.respond(self.task, self.options, trace) if self.task else ():
            trace = trace.plus(entry)
            said = entry.text if type(entry) is Said else said
        self.trace = trace
        return said

    def changes(self) -> list[Change]:
        """What the agent has changed, in a form in which equal outcomes are `==`."""
        program, changes = self._environment.program, agents_changes(self.task, self.trace)
        return canonical_changes(program, changes, name_new_rows(program, changes))

    def state_hash(self, state: State | None = None) -> str:
        """A hash of the database, equal in any two episodes of a pack whose rows are the same."""
        changes = diff(self._environment.untouched, state or self.trace.state, graded=False)
        text = json.dumps(sorted(changes, key=lambda c: (c["entity"], c["id"])), sort_keys=True)
        text += f"+{hours}" if (hours := (state or self.trace.state).hours) else ""
        return hashlib.sha256((self._environment.fingerprint + text).encode()).hexdigest()

    def fork(self, trace: Trace | None = None) -> Self:
        """An independent episode that goes on from here, or from another trace of the same task."""
        other = object.__new__(type(self))
        other._environment, other._layers, other.user = self._environment, self._layers, self.user
        other.task, other.options, other.trace = self.task, self.options, trace or self.trace
        return other

    def case(self) -> Case:
        """What the criteria read."""
        if self.task is None:
            raise EnvgenError("This episode has no task, so it has no grade. Use pack.start(task).")
        return closest(self.task, self.trace, self.options.spoken)

    def grade(self) -> Grade:
        return grade(self.case())

    def faults(self) -> dict[str, list[str]]:
        """Every criterion of the reward by its name, with the reasons for which it fails."""
        return {name: [f.reason for f in found] for name, found in verdicts(self.case()).items()}
