"""The listener at their own device: they do what is named, and say what they see."""

from itertools import takewhile
from typing import NamedTuple

from envgen.engine.calls import call
from envgen.episode.user.listening.hearing import Reading
from envgen.episode.user.listening.steps import Asked, ear
from envgen.grading.device import Step, call_of, proof_of, steps_for
from envgen.grading.task import Task
from envgen.grading.trace import Did, Said, Served, Trace, freeze

AT_ONCE = 4  # steps from one message
IN_ALL = 60  # steps for one request, which bounds the conversation
_PATIENCE = 2


class Move(NamedTuple):
    """`kind` is one of the listener's lines, and `seen` what goes in its braces."""

    kind: str
    seen: str = ""
    did: tuple[Did, ...] = ()


def at_device(
    task: Task, trace: Trace, request: int, since: int, text: str, reading: Reading
) -> Move | None:
    """None if the message is not about the device. `since` is where the request began."""
    program, name = trace.state.world.program, task.requests[request]
    steps = steps_for(program, name)
    if not steps or trace.ended:
        return None
    if reading.steps is None:
        asked = ear(program.language, steps, frozenset(program.writers)).hear(text)
    else:
        known = {step.name: step for step in steps}
        named = [known[name] for name in reading.steps if name in known]
        asked = Asked(named, reading.asks and not named)
    wanted, proof = asked.steps, proof_of(program, name)
    if asked.works and proof and proof not in wanted:
        wanted = [*wanted, proof]
    entries = trace.entries[since:]
    if wanted and sum(type(entry) is Did for entry in entries) >= IN_ALL:
        return Move("lost")
    if wanted:
        kind = "saw_some" if asked.doubt or len(wanted) > AT_ONCE else "saw"
        return Move(kind, *_take(task, trace, wanted[:AT_ONCE]))
    lately = takewhile(lambda entry: type(entry) is not Did, reversed(entries))
    moves = [e.memory.kind for e in lately if type(e) is Said and e.by == "user"]
    unsure = (asked.doubt or asked.works) and not reading.confirms
    return Move("unclear") if unsure and moves.count("unclear") < _PATIENCE else None


def _take(task: Task, trace: Trace, steps: list[Step]) -> tuple[str, tuple[Did, ...]]:
    state, done, seen = trace.state, [], []
    user = state.find(state.world.program.user, task.user)
    assert user is not None
    for step in steps:
        made = call_of(step, state.accounts(user))
        outcome = call(state.fork(), user, **made)
        after = state if outcome.stop or not outcome.run.before else outcome.run.state
        written, broken = tuple(outcome.run.before), tuple(outcome.violations)
        done.append(
            Did(Served(made["name"], freeze(made["arguments"]), state, after, written, broken))
        )
        seen.append(outcome.error or outcome.json)
        state = after
    return " ".join(seen), tuple(done)
