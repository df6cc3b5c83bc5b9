"""The ways in which blueprint code ends early, and what an agent is told of them."""

from collections.abc import Iterable

from envgen.errors import suggest


class Stop(Exception):
    """Ends blueprint code early. `line` is where, once it has left the blueprint."""

    line = 0


class Refused(Stop):
    """The service turns a call down."""


class Discarded(Stop):
    """A draw leads to no task; the message is the cause."""


class Crash(Stop):
    """The blueprint is at fault."""


class Skipped(Crash):
    """Code that was reported as outside the subset has been reached."""


def no_such_tool(name: object, tools: Iterable[str]) -> Refused:
    shown = ascii(name)[:80].strip("'")
    return Refused(f'There is no tool "{shown}". {suggest(shown, tools)}')


def failure(cause: object) -> str:
    return f"The service could not process this call, and nothing was changed: {cause}."
