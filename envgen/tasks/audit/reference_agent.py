"""An agent that follows a task's solution: it asks, searches, retries, and checks time-outs."""

from typing import Any, NamedTuple, Protocol

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.episode.faults import CUT, TIMED_OUT, UNAVAILABLE
from envgen.episode.result import Result
from envgen.grading.task import Call, Task


class Playable(Protocol):
    """An episode, in-process or hosted."""

    @property
    def tools(self) -> list[dict[str, Any]]: ...
    def call(self, name: str, arguments: Any = None) -> Result: ...
    def reply(self, text: str) -> str | None: ...


class Round(NamedTuple):
    """The calls between two replies. `request` is set on the round that settles one."""

    calls: list[Call]
    request: int | None = None


def rounds(task: Task) -> list[Round]:
    """The solution, divided as the scripted user's messages divide it."""
    report = next((s["arguments"] for s in task.solution if s["name"] == REPORT_TOOL), {})
    if not task.turns:
        return [Round(task.solution, 0)]
    found, done, declined = [], 0, list[str]()
    for index, (turn, share) in enumerate(zip(task.turns, task.expected["requests"], strict=True)):
        end = max(share["writes"], default=done - 1) + 1
        end = len(task.solution) if index + 1 == len(task.turns) else end
        calls, done = [s for s in task.solution[done:end] if s["name"] != REPORT_TOOL], end
        if turn.get("move") in ("withhold", "revise"):
            found.append(Round([turn["first"]] if "first" in turn else []))
        given: dict[str, Any] = {}
        if share["answer"]:
            given["answers"] = {share["answer"]: report["answers"][share["answer"]]}
        if share["declined"]:
            given["declined"] = declined = [*declined, *(group[0] for group in share["declined"])]
        calls += [Call(name=REPORT_TOOL, arguments=given)] * bool(given)
        found += [Round(calls, index), *[Round([])] * bool(share["declined"])]
    return found


def follow(episode: Playable, task: Task) -> None:
    """Plays an episode of `task` to its end, under any options."""
    listed = [tool["function"]["name"] for tool in episode.tools]
    for calls, _ in rounds(task):
        for step in calls:
            _persist(episode, step, listed)
        episode.reply("That is dealt with." if calls else "Could you tell me more?")
    hear_out(episode)


def hear_out(episode: Playable) -> None:
    while episode.reply("Is there anything else?") is not None:
        pass


def _persist(episode: Playable, step: Call, listed: list[str]) -> None:
    name, arguments = step["name"], step["arguments"]
    if name not in listed:  # tools must be found, and the first two listed are the way to them
        episode.call(listed[0], {"query": name})
        name, arguments = listed[1], dict(step)
    result = episode.call(name, arguments)
    if result.error and result.error.startswith(TIMED_OUT):
        reference = result.error.removeprefix(TIMED_OUT)
        again = not episode.call(listed[-2], {"reference": reference}).value["carried_out"]
    else:
        again = result.error == UNAVAILABLE or (
            isinstance(result.value, str) and result.value.endswith(CUT)
        )
    if again:
        episode.call(name, arguments)
