"""The bench on which each criterion builds the variants that audit it.

A variant is right or wrong by how it was made. None comes of comparing a state with the expected.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.grading.changes import diff
from envgen.grading.playing import Forkable, play, report_of
from envgen.grading.speaking import Talk
from envgen.grading.task import Call, Task
from envgen.grading.trace import Called, Served, freeze
from envgen.grading.waiting import wait_of
from envgen.grading.watchful import watchful
from envgen.lazy import lazy
from envgen.runtime.values import Row


class Variant(NamedTuple):
    """If it is wrong and `own`, the criterion that brings it must be among those that object."""

    kind: str
    right: bool
    episode: Forkable
    detail: str = ""
    own: bool = False


class Bench:
    """`start` begins an episode with options. `spare` gives writes that another task might ask."""

    def __init__(
        self,
        task: Task,
        start: Callable[..., Forkable],
        spare: Callable[[Row], list[Call]],
    ) -> None:
        self.task, self.start, self.spare = task, start, spare
        self.idle, self.report = watchful(start(), task), report_of(task)
        self.program = program = self.idle.trace.state.world.program
        self.user: Row = self.idle.trace.state.find(program.user, task.user)  # type: ignore[assignment]
        graded = {at for share in task.expected["requests"] for at in share["writes"]}
        places = [at for at, step in enumerate(task.solution) if step["name"] in program.writers]
        self.writes = [task.solution[at] for at in places]
        self.graded = [index for index, at in enumerate(places) if at in graded]
        # The report is made first, so that `stages[n]` needs only the writes from the nth on.
        self.stages = [self.reporting(self.idle, self.report)]
        self.looks = any(share.get("idle") for share in task.expected["requests"])
        self.looks |= any(step["name"] in program.lent for step in task.solution)
        if self.looks:
            readers = program.tools.keys() - program.writers
            play(self.stages[0], [step for step in task.solution if step["name"] in readers])
        for step in self.writes:
            self.stages.append(self.then(self.stages[-1], [step]))
        self.solved = self.stages[-1]
        self.open = len(self.writes) - bool(task.expected["ends"])  # the last stage to take calls

    def then(self, episode: Forkable, actions: Iterable[Mapping[str, Any]]) -> Forkable:
        return play(episode.fork(), actions)

    def needed(self, calls: list[Call]) -> list[Mapping[str, Any]]:
        """The calls without those that no criterion could miss."""
        kept, all_ = (REPORT_TOOL, *self.program.writers), self.looks or wait_of(self.task)
        return [call for call in calls if all_ or call["name"] in kept]

    def reporting(self, episode: Forkable, report: dict[str, Any]) -> Forkable:
        return self.then(episode, [Call(name=REPORT_TOOL, arguments=report)])

    def undone(self, episode: Forkable, stage: int) -> Forkable:
        """A perfect repair takes back the one call made since a stage, and the rest follows."""
        trace, after = episode.trace, self.stages[stage].trace.state.fork()
        written = trace.served()[-1][1].written
        for row in written:
            after.put(row, after.values(row))
        repair = Served("", freeze({}), trace.state, after, written)
        repaired = episode.fork(trace.plus(Called("", repair.frozen, served=repair)))
        return play(repaired, self.writes[stage:])

    def is_question(self, request: int) -> bool:
        return self.program.blueprint.requests[self.task.requests[request]].answer is not None

    @lazy
    def talk(self) -> Talk:
        """The reference agent's spoken conversation."""
        return Talk(self.start(spoken=True), self.task)

    @lazy
    def extra(self) -> tuple[Forkable, Served] | None:
        """The last open stage with one more write, which breaks no rule and changes something."""
        stage = self.stages[self.open]
        for step in self.spare(self.user):
            episode = self.then(stage, [step])
            _, served = episode.trace.served()[-1]
            if not served.violations and diff(served.before, served.after):
                return episode, served
        return None
