"""A user who goes away while a request waits, and comes back when there is news."""

from typing import NamedTuple

from envgen.blueprint.model import Tool
from envgen.engine.calls import call
from envgen.episode.policy import told_time
from envgen.grading.task import Task
from envgen.grading.trace import Called, Did, Said, Served, Trace, freeze
from envgen.grading.waiting import awaited, happenings_of


class News(NamedTuple):
    """`words` say that it has happened and what the time is, and never what came of it."""

    happened: Did
    words: str


def progress_of(trace: Trace, request: int) -> list[bool]:
    """For each stretch of a request, before and after its wait, whether the agent wrote in it."""
    wrote, current, waits = [False], 0, trace.state.world.program.waits
    for entry in trace.entries:
        if type(entry) is Said and entry.by == "user":
            current = entry.request
        elif current == request and type(entry) is Called and entry.served:
            wrote[-1] |= bool(entry.served.written)
        elif current == request and type(entry) is Did and entry.served.tool in waits:
            wrote.append(False)
    return wrote


def due(task: Task, trace: Trace, request: int) -> Tool | None:
    """What the user now waits for: the agent has written something, whether rightly or not."""
    program, share = trace.state.world.program, task.expected["requests"][request]
    kinds = happenings_of(program, task.requests[request])
    if not kinds or trace.ended or progress_of(trace, request) != [True]:
        return None
    if "wait" in share:
        return program.tools[awaited(task) or ""]
    # If the request had to be refused, to have no news would tell the agent so.
    return None if share["writes"] else kinds[0]


def come_back(tool: Tool, trace: Trace) -> News:
    before, language = trace.state, trace.state.world.program.language
    outcome = call(before.fork(), None, tool.name, {})
    after = before if outcome.stop else outcome.run.state
    served = Served(tool.name, freeze({}), before, after, tuple(outcome.run.before))
    time = language["user"]["time"].format(now=told_time(language, after.now))
    return News(Did(served), language.join(tool.news, time if tool.hours else None))
