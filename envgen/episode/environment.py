"""What all the episodes of a pack share."""

import hashlib
import json
from functools import cached_property
from typing import Any

from envgen.engine.schemas import tool_schema
from envgen.engine.state import State, World
from envgen.engine.values import Row
from envgen.engine.wire import exact
from envgen.episode.options import PLAIN, Options
from envgen.episode.reporting import report_schema
from envgen.episode.toolbox import Toolbox
from envgen.errors import EnvgenError
from envgen.grading.changes import apply
from envgen.grading.task import Change, Task

_CONVENTIONS = """\
- Handle the user's requests in the order given, each on the state that the earlier ones leave.
- Follow the policy yourself. A tool may accept a call that breaks a rule, and the call counts even if you undo it.
- Check what the user claims against the records. Where they differ, the records are right.
- Change an existing record rather than replacing it with a new one, and change nothing that was not asked for.
- If the policy forbids a request, decline it, and do nothing unasked in its place. Carry on with the other requests, and do not go back to it.
- Report every request, or part of one, that you declined, even where a fallback succeeded or the user asked only for as many as you can: call submit_report with the id of the rule in `declined`. If several rules forbid it, any one will do. Do so even if the request was also impossible. Name no rule that did not make you decline something: picking an allowed option, where the user left the choice to you, declines nothing.
- Give the answer to each question in submit_report's `answers`, under the key that describes it. Give a record by its id. A question that you declined needs no answer.
- With nothing to answer or decline, submit_report is not needed."""  # noqa: E501


class Environment:
    """A world with its tools and its policy."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.program = world.program
        self.untouched = State(world)

    @cached_property
    def policy(self) -> str:
        program = self.program
        lines = [
            program.blueprint.description,
            "",
            f"The time is now {program.now:%A} {program.now.day} {program.now:%B %Y, %H:%M}.",
        ]
        if program.rules:
            lines += [
                "",
                "## Policy",
                "",
                *(f"- `{id}`: {text}" for id, text in program.rules.items()),
            ]
        return "\n".join(lines) + "\n"

    @cached_property
    def _system(self) -> str:
        return (
            f"You are the agent of this service, and act through its tools.\n\n{self.policy}\n## "
            f"How to work\n\n{_CONVENTIONS}"
        )

    def system_message(self, user: Row | None, options: Options = PLAIN) -> str:
        text = self._system
        if options is not PLAIN:
            text += options.conventions(self.toolbox.names)
        if user is None or not self.program.service.signed_in:
            return text
        rows = " and ".join(f"{row.table.name} {row.id}" for row in self.untouched.accounts(user))
        return f"{text}\n\nThe user is signed in as {rows}."

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        program = self.program
        return [
            *(tool_schema(tool, program) for tool in program.tools.values()),
            report_schema(program),
        ]

    @cached_property
    def toolbox(self) -> Toolbox:
        return Toolbox(self.program, self.tools)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the blueprint and the world's rows."""
        digest = hashlib.sha256(f"{self.world.seed}\n{self.program.blueprint.source}".encode())
        for rows in self.world.rows.values():
            for row in rows.values():
                digest.update(json.dumps([row.id, exact(row.base)]).encode())
        return digest.hexdigest()

    def start_state(self, setup: list[Change]) -> State:
        """The state that a task starts from. It may be shared, so fork it before any write."""
        if not setup:
            return self.untouched
        state = State(self.world)
        apply(state, setup)
        return state

    def user_of(self, task: Task, state: State) -> Row:
        user = state.find(self.program.user, task.user)
        if user is None:
            raise EnvgenError(
                f"Task {task.id} is not from this pack: there is no user {task.user}."
            )
        return user
