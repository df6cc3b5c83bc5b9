"""An agent that does everything right, but by the numbers of a blueprint that it has learnt."""

from unittest.mock import patch

from envgen.blueprint.parse import parse
from envgen.blueprint.varying import followed
from envgen.engine.program import Program
from envgen.runtime.stops import Stop
from envgen.tasks.audit.verify import redraft
from envgen.tasks.context import Context
from envgen.tasks.requests.handling import handle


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
        parts, episode = redraft(self.context, task).parts, self.pack.start(task)
        writes, answers, declined = [], {}, []
        state = episode.trace.start
        for call in task.solution:  # it is given every look-up that the start allows
            if episode.read_only(call["name"]) and call["name"] != "submit_report":
                episode.call(**call)
        for part in parts:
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
            state, answers = handling.state, answers | handling.answers
            declined += [group[0] for group in handling.to_report]
        episode.call("submit_report", {"answers": answers, "declined": declined})
        return (writes, answers), episode.grade().reward
