"""Variants are made of the solution's writes alone. After a wait, they need its look-ups too."""

from typing import Any, Self

from envgen.grading.case import Case
from envgen.grading.grade import Grade
from envgen.grading.playing import Forkable, play
from envgen.grading.task import Call, Task
from envgen.grading.trace import Result, Trace
from envgen.grading.waiting import wait_of


def watchful(episode: Forkable, task: Task) -> Forkable:
    """The episode, in which every wait is followed by the solution's look at what came of it."""
    if (found := wait_of(task)) is None:
        return episode
    program, (request, wait) = episode.trace.state.world.program, found
    later = task.solution[wait["at"] : task.expected["requests"][request]["until"]]
    readers = program.tools.keys() - program.writers
    return _Watchful(episode, [call for call in later if call["name"] in readers])


class _Watchful:
    def __init__(self, episode: Forkable, looks: list[Call]) -> None:
        self.episode, self.looks, self.trace = episode, looks, episode.trace

    @property
    def tools(self) -> list[dict[str, Any]]:
        return self.episode.tools

    def call(self, name: str, arguments: Any = None) -> Result:
        result = self.episode.call(name, arguments)
        if result.ok and name in self.trace.state.world.program.waits:
            play(self.episode, self.looks)
        self.trace = self.episode.trace
        return result

    def reply(self, text: str) -> str | None:
        said = self.episode.reply(text)
        self.trace = self.episode.trace
        return said

    def fork(self, trace: Trace | None = None) -> Self:
        return type(self)(self.episode.fork(trace), self.looks)

    def case(self) -> Case:
        return self.episode.case()

    def grade(self) -> Grade:
        return self.episode.grade()
