"""An agent that does everything right, but by the numbers of a blueprint that it has learnt."""

from unittest.mock import patch

from envgen.blueprint.parse import parse
from envgen.blueprint.varying import followed
from envgen.engine.program import Program
from envgen.runtime.stops import Stop
from envgen.tasks.audit.verify import redraft
from envgen.tasks.context import Context
from envgen.tasks.requests.handling import handle


def look(episode, task):
    """It is given the solution's look-ups."""
    for call in task.solution:
        if episode.read_only(call["name"]) and call["name"] != "submit_report":
            episode.call(**call)


class Memoriser:
    """It hears the same requests as a task's solver, and handles them with `learnt`'s constants."""

    def __init__(self, pack, learnt):
        self.pack, self.context = pack, Context(pack._environment)
        self.program, other = self.context.program, Program(parse(learnt, "learnt.py"))
        self.numbers = {
            name: other.constant(name)
            for name, node in other.blueprint.constants.items()
            if name in other.blueprint.varying or followed(other.blueprint, [node.value])
        }

    def play(self, task):
        """Its writes and answers, and its reward; None if its numbers lead it to no procedure."""
        draft, episode = redraft(self.context, task), self.pack.start(task)
        writes, answers, declined = [], {}, []
        look(episode, task)
        for part, state in zip(draft.parts, draft.states, strict=False):
            try:
                with patch.dict(self.program._names, self.numbers):
                    handling = handle(part.intent.drawn, state, may_idle=True)
            except Stop:
                return None
            for step in handling.steps:
                if not step.refused:
                    episode.call(**step.call)
                    if step.tool.name in self.program.writers:
                        writes.append(step.call)
                    if step.tool.name in self.program.waits:
                        look(episode, task)
            answers |= handling.answers
            declined += [group[0] for group in handling.to_report]
        episode.call("submit_report", {"answers": answers, "declined": declined})
        return (writes, answers), episode.grade().reward
