"""No conversation: the whole task comes in one message."""

from envgen.episode.environment import Environment
from envgen.episode.options import Options
from envgen.episode.user.chatter import muddled
from envgen.grading.task import Task
from envgen.grading.trace import Entry, Said, Trace

ORDER = 100
PROMPTS = ("system",)


def applies(options: Options) -> bool:
    return True


def opening(environment: Environment, task: Task, options: Options) -> Trace:
    start, text = environment.start_state(task.setup), task.prompt
    if options.noise:
        random = options.random(task.id, "prompt")
        text = muddled(environment.program.language, text, task.turns, options.noise, random)
    return Trace(start, start, start, (Said("user", text, len(task.requests) - 1),))


def respond(task: Task, options: Options, trace: Trace) -> list[Entry]:
    return []
