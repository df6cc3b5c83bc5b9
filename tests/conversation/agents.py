"""Agents with habits that are right but awkward, and helpers for playing rounds."""

from envgen.episode.user import script
from envgen.grading.playing import hear_out, rounds

REPORT = "submit_report"


def heard(episode):
    return episode.trace.last_heard()[1]


def cue(episode):
    return script.cue(episode.task, heard(episode))


def play(episode, calls):
    return [episode.call(**call) for call in calls]


def reach(episode, task, request):
    """Plays well until the user opens `request`, and gives that message."""
    steps, said = rounds(task), episode.messages[1]["content"]
    at = next(at for at, step in enumerate(steps) if step.request == request)
    at -= task.turns[request].get("move") in ("withhold", "revise")
    for calls, *_ in steps[:at]:
        play(episode, calls)
        said = episode.reply("Done.")
    return said


def calls_of(task, request):
    return next(calls for calls, settled, _ in rounds(task) if settled == request)


def _await(episode, task, request):
    """Replies until the user has told a request in full."""
    while (heard(episode).request, not heard(episode).owing) < (request, True):
        assert episode.reply("Shall I?") is not None


def _begin(episode, task, request):
    """Does the part of a request that comes before its wait, if it has one, and gets the news."""
    steps = rounds(task)
    settled = [at for at, step in enumerate(steps) if step.request in (request - 1, request)]
    for step in steps[settled[0] if request else 0 : settled[-1]]:
        if step.wait:
            play(episode, step.calls)
            if episode.reply("The rest has to wait.") is None:
                play(episode, [step.wait])


def cautious(episode, task):
    """Asks for confirmation once more before each request."""
    for request in range(len(task.requests)):
        _await(episode, task, request)
        assert episode.reply("Shall I go ahead?") is not None
        _begin(episode, task, request)
        play(episode, calls_of(task, request))
    hear_out(episode)


def late_reporter(episode, task):
    """Declines and answers in words, and reports only after the user's goodbye."""
    for request in range(len(task.requests)):
        _await(episode, task, request)
        _begin(episode, task, request)
        play(episode, [call for call in calls_of(task, request) if call["name"] != REPORT])
    while not episode.ended and cue(episode).kind != "goodbye":
        assert episode.reply("That is all that I can do.") is not None
    play(episode, [call for call in task.solution if call["name"] == REPORT])


def laggard(episode, task):
    """Gets round to each request only once it has heard the next."""
    for request in range(len(task.requests)):
        _await(episode, task, min(request + 1, len(task.requests) - 1))
        play(episode, calls_of(task, request))


def listener(episode, task):
    hear_out(episode)
    play(episode, task.solution)


AWKWARD = [cautious, late_reporter, laggard, listener]
PUNCTUAL = AWKWARD[:2]  # a request that waits must be begun in its turn, as the system message says
