"""The trace: an episode's record of itself. It is immutable, so forks share it.

Criteria, tool layers and users keep nothing of their own: what they must remember is in here.
"""

from __future__ import annotations

import json
import marshal
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from envgen.engine.state import State
from envgen.grading.task import Change
from envgen.runtime.run import Run
from envgen.runtime.values import Row
from envgen.runtime.wire import result

N = TypeVar("N")
MAX_REPLY = 20_000  # characters; a user who listens reads no more
Claim = Literal[
    "done", "partly", "refused", "already", "promised", "answered", "agreed", "objected"
]


@dataclass(frozen=True, slots=True)
class Result:
    """What an agent gets from a call: `value` as JSON if it is `ok`, and otherwise `error`."""

    ok: bool
    value: Any = None
    error: str | None = None


def freeze(value: Any) -> bytes:
    """A small copy of JSON, which its owner can no longer change."""
    try:
        return marshal.dumps(value)
    except ValueError:
        with suppress(TypeError, ValueError, RecursionError):
            return marshal.dumps(json.loads(json.dumps(value, default=str)))
    return marshal.dumps("(not JSON)")


class Served(NamedTuple):
    """A call that reached the service. No state in a trace is ever changed."""

    tool: str
    frozen: bytes
    before: State
    after: State
    written: tuple[Row, ...] = ()
    violations: tuple[str, ...] = ()
    ends: bool = False
    returned: Any = None  # with rows as themselves, which takes far less room than their JSON
    consents: tuple[tuple[str, Any], ...] = ()

    @property
    def arguments(self) -> Any:
        return marshal.loads(self.frozen)


class Report(NamedTuple):
    """All that `submit_report` has recorded so far."""

    answers: tuple[tuple[str, Any], ...] = ()
    declined: tuple[str, ...] = ()


class Called(NamedTuple):
    """A call as the agent made and saw it. `notes` are what the tool layers keep of it."""

    name: Any
    frozen: bytes
    error: str | None = None
    value: bytes | None = None  # unless it is what the service returned
    served: Served | None = None
    notes: tuple[Any, ...] = ()

    @property
    def arguments(self) -> Any:
        return marshal.loads(self.frozen)

    @property
    def result(self) -> Result:
        if self.error is not None:
            return Result(False, error=self.error)
        if self.value is not None or self.served is None:
            return Result(True, self.value and marshal.loads(self.value))
        run = Run(self.served.after)
        return Result(True, run.do(result, self.served.returned, run))


class Said(NamedTuple):
    """A message. With the user's comes the request in hand, and whether more of it is owed."""

    by: Literal["agent", "user"]
    text: str
    request: int = 0
    owing: bool = False
    memory: Any = None  # what else the user keeps; with the agent's words, a model's reading


class Heard(NamedTuple):
    """What a user took the agent to claim of a request, and whether anything had been written.

    `value` is the answer, the figure agreed or objected to, or, of an outcome,
    whether the agent had spoken of any setback.
    """

    request: int
    claim: Claim
    value: Any = None
    wrote: bool = False


class Did(NamedTuple):
    """What the user did on their own device, at the agent's word, or what happened meanwhile."""

    served: Served


class Event(NamedTuple):
    """Changes that are the world's, with the baseline and the state that they leave."""

    changes: list[Change]
    start: State
    state: State


Entry = Called | Said | Heard | Did | Event
_CALLS = (Called, Did)
Action = dict[str, Any]
"""What an agent does: a call, `{"name", "arguments"}`, or a reply, `{"text"}`."""


class Trace(NamedTuple):
    """The agent's changes are what sets `state` apart from `start`. An event moves both."""

    opening: State
    start: State
    state: State
    entries: tuple[Entry, ...] = ()
    ended: str | None = None  # the tool that ended the episode

    def plus(self, entry: Entry) -> Trace:
        opening, start, state, entries, ended = self
        if type(entry) is Called and (served := entry.served):
            state, ended = served.after, served.tool if served.ends else ended
        elif type(entry) is Did:
            state = entry.served.after
        elif type(entry) is Event:
            start, state = entry.start, entry.state
        return tuple.__new__(Trace, (opening, start, state, (*entries, entry), ended))

    def history(self) -> Iterator[tuple[int, Entry, State, State]]:
        """Each entry with its position, and the baseline and the state that it leaves."""
        start = state = self.opening
        for at, entry in enumerate(self.entries):
            if isinstance(entry, _CALLS) and entry.served:
                state = entry.served.after
            elif type(entry) is Event:
                start, state = entry.start, entry.state
            yield at, entry, start, state

    def served(self) -> list[tuple[int, Served]]:
        """The user's own calls too."""
        entries = enumerate(self.entries)
        return [(at, e.served) for at, e in entries if isinstance(e, _CALLS) and e.served]

    def notes(self, kind: type[N]) -> list[N]:
        calls = [entry for entry in self.entries if type(entry) is Called and entry.notes]
        return [note for entry in calls for note in entry.notes if type(note) is kind]

    def last_heard(self) -> tuple[int, Said]:
        """The user's latest message, and its position."""
        for at in reversed(range(len(self.entries))):
            if type(entry := self.entries[at]) is Said and entry.by == "user":
                return at, entry
        raise LookupError("There is no user.")

    def actions(self) -> list[tuple[int, Action]]:
        """What the agent did, with its positions. Doing it again gives the same trace."""
        found: list[tuple[int, Action]] = []
        for at, entry in enumerate(self.entries):
            if type(entry) is Called:
                found.append((at, {"name": entry.name, "arguments": entry.arguments}))
            elif type(entry) is Said and entry.by == "agent":
                found.append(
                    (at, {"text": entry.text} | ({"reading": entry.memory} if entry.memory else {}))
                )
        return found
