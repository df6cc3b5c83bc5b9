"""The one player: of a solution, of a variant of it, and of a stored episode."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.grading.case import Case
from envgen.grading.grade import Grade
from envgen.grading.task import Call, Task
from envgen.grading.trace import Result, Trace


class Playable(Protocol):
    """An episode, in-process or hosted."""

    @property
    def tools(self) -> list[dict[str, Any]]: ...
    def call(self, name: str, arguments: Any = None) -> Result: ...
    def reply(self, text: str) -> str | None: ...


class Forkable(Playable, Protocol):
    """An episode in this process."""

    trace: Trace

    def fork(self, trace: Trace | None = None) -> Self: ...
    def case(self) -> Case: ...
    def grade(self) -> Grade: ...


P = TypeVar("P", bound=Playable)


def play(episode: P, actions: Iterable[Mapping[str, Any]]) -> P:
    """Makes each call, `{"name", "arguments"}`, and each reply, `{"text"}`."""
    for action in actions:
        if "name" in action:
            episode.call(action["name"], action["arguments"])
        else:
            episode.reply(**{k: v for k, v in action.items() if k in ("text", "reading")})
    return episode


def hear_out(episode: P) -> P:
    while episode.reply("Is there anything else?") is not None:
        pass
    return episode


def report_of(task: Task) -> dict[str, Any]:
    """What the solution reports."""
    return next((s["arguments"] for s in task.solution if s["name"] == REPORT_TOOL), {})


class Round(NamedTuple):
    """The calls between two replies. `request` is set on the round that settles one.

    `wait` is the happening that follows it, which is a call only where there is no conversation.
    """

    calls: list[Call]
    request: int | None = None
    wait: Call | None = None


def rounds(task: Task) -> list[Round]:
    """The solution, divided as the scripted user's messages divide it."""
    report = report_of(task)
    if not task.turns:
        return [Round(task.solution, 0)]
    found, done, declined = [], 0, list[str]()
    for index, (turn, share) in enumerate(zip(task.turns, task.expected["requests"], strict=True)):
        end = max(share["writes"], default=done - 1) + 1
        end = len(task.solution) if index + 1 == len(task.turns) else end
        end = max(end, share["until"]) if "wait" in share else end
        first: list[Round] = []
        if "wait" in share:
            at = share["wait"]["at"]
            first, done = [Round(task.solution[done:at], wait=task.solution[at])], at + 1
        calls, done = [s for s in task.solution[done:end] if s["name"] != REPORT_TOOL], end
        if turn.get("move") in ("withhold", "revise"):
            found.append(Round([turn["first"]] if "first" in turn else []))
        given: dict[str, Any] = {}
        if share["answer"]:
            given["answers"] = {share["answer"]: report["answers"][share["answer"]]}
        if share["declined"]:
            given["declined"] = declined = [*declined, *(group[0] for group in share["declined"])]
        # An empty report tells the user that it is dealt with.
        if given or share.get("idle") or ("wait" in share and not share["wait"]["after"]):
            calls.append(Call(name=REPORT_TOOL, arguments=given))
        found += [*first, Round(calls, index), *[Round([])] * bool(share["declined"])]
    return found
