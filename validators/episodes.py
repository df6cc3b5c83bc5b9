"""Each task, played through envgen's Python interface."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import is_
from typing import Any

from validators.contents import REPORT, Contents, Json, strings
from validators.findings import Finding, brief
from validators.mutations import Mutator


class _Player:
    """Plays a variant from the point at which it leaves the solution."""

    def __init__(self, loaded: Any, task: Json) -> None:
        self.solution, self.after = task["solution"], [loaded.start(task["id"])]
        for made in self.solution:
            self.after.append(self.after[-1].fork())
            self.after[-1].call(made["name"], made["arguments"])

    def play(self, calls: list[Json], looks: bool = True) -> Any:
        shared = sum(takewhile(bool, map(is_, calls, self.solution)))
        episode = self.after[shared].fork()
        for made in calls[shared:]:
            if looks or made["name"] == REPORT or not episode.read_only(made["name"]):
                episode.call(made["name"], made["arguments"])
        return episode


def check_solution(pack: Contents, loaded: Any, task: Json) -> Iterator[Finding]:
    """The solution scores 1, doing nothing scores 0, and no id comes from nowhere."""
    id, episode = task["id"], loaded.start(task["id"])
    if (idle := episode.grade()).reward or idle.progress:
        yield Finding("idle", id, f"Doing nothing scores {idle.reward}, progress {idle.progress}.")
    given = {tool["function"]["name"] for tool in episode.tools}
    if task.get("tools") and given != {*task["tools"], REPORT}:
        yield Finding("tools", id, "Its episode does not have the tools that it lists.")
    new = {change["id"] for change in task["setup"] + task["expected"]["changes"]}
    seen = "\n".join(message["content"] for message in episode.messages)
    for number, made in enumerate(task["solution"], 1):
        call = f"Call {number}, {made['name']},"
        for text in dict.fromkeys(strings(made["arguments"])):
            if (text in pack.entity_of or text in new) and not _stands_in(text, seen):
                message = f"{call} uses {text}, which no message or earlier result shows."
                yield Finding("grounding", id, message)
        result = episode.call(made["name"], made["arguments"])
        if not result.ok:
            yield Finding("solution", id, f"{call} fails: {result.error}")
        seen += "\n" + "\n".join(strings(result.value))
    if (grade := episode.grade()).reward != 1 or grade.progress != 1:
        yield Finding("solution", id, f"It scores {grade.reward}: {brief(grade.reasons)}")


def _stands_in(id: str, text: str) -> bool:
    start = text.find(id)
    while start >= 0:
        around = text[start - 1 : start] + text[start + len(id) : start + len(id) + 1]
        if not re.search(r"\w", around):
            return True
        start = text.find(id, start + 1)
    return False


def check_mutations(
    pack: Contents, loaded: Any, task: Json, donors: list[Json], counts: dict[str, int]
) -> Iterator[Finding]:
    id, mutator, player = task["id"], Mutator(pack, task), _Player(loaded, task)
    solved = player.play(task["solution"]).state_hash()
    for variant in [*mutator.right(), *mutator.wrong(donors)]:
        # Where the solution is paid with no look-ups, their lack is not what fails a wrong variant.
        episode = player.play(variant.calls, looks=variant.right or mutator.must_look)
        if variant.if_it_shows and episode.state_hash() == solved:
            continue
        counts["right variants" if variant.right else "wrong variants"] += 1
        grade = episode.grade()
        if variant.right and grade.reward != 1:
            message = f"A right variant ({variant.name}) fails: {brief(grade.reasons)}"
            yield Finding("mutations", id, message)
        elif not variant.right and grade.reward != 0:
            yield Finding("mutations", id, f"A wrong variant ({variant.name}) is paid.")
