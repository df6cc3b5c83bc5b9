"""Which requests that wait make fair tasks, and what is graded of the wait."""

from collections.abc import Iterable, Sequence

from envgen.blueprint.effects import ROWS
from envgen.engine.state import State
from envgen.grading.changes import diff
from envgen.grading.task import Call, Wait
from envgen.grading.trace import Served
from envgen.grading.waiting import happenings_of, marks, moves_clock, without_happenings
from envgen.runtime.integrity import check_changes
from envgen.runtime.run import Query, Read
from envgen.runtime.stops import Crash, Discarded
from envgen.tasks.requests.handling import Handling, HandlingStep


def place_of_wait(handling: Handling) -> int | None:
    return next((at for at, step in enumerate(handling.steps) if step.tool.news), None)


def served(steps: Iterable[HandlingStep]) -> list[Served]:
    """The calls that go through, as an episode's trace would have them."""
    return [
        Served(s.tool.name, b"", s.before, s.outcome.run.state, tuple(s.outcome.run.before))
        for s in steps
        if not s.refused
    ]


def as_graded(state: State, handlings: Sequence[Handling]) -> State:
    """The state that some requests lead to, less what is not the agent's doing."""
    steps = [step for handling in handlings for step in handling.steps]
    wanted = next((step.tool.name for step in steps if step.tool.news), None)
    return without_happenings(state, served(steps), wanted) if wanted else state


def check_waiting(earlier: Sequence[str], request: str, handling: Handling) -> None:
    """Raises `Discarded`. Joining goes by kinds of request, lest a place give a refusal away."""
    program = handling.state.world.program
    if not program.waits:
        return
    # Its words would have been chosen for the day on which the conversation began.
    if earlier and moves_clock(program, earlier[-1]):
        raise Discarded("it follows a request that may move the clock")
    if happenings_of(program, request) and any(happenings_of(program, name) for name in earlier):
        raise Discarded("it may wait, as may an earlier request")
    steps, at = handling.steps, place_of_wait(handling)
    if any(step.tool.news for step in handling.futile):
        raise Discarded("it waits, and then nothing has changed")
    if at is None:
        return
    if any(step.tool.news for step in steps[at + 1 :]):
        raise Discarded("it waits more than once")
    # A user can see that something was begun, and could not tell "not today" from a refusal.
    if not marks(served(steps[:at])):
        raise Discarded("it waits before it has changed anything")
    if any(step.tool.user for step in steps):
        raise Discarded("it both waits and uses the user's tools")
    if handling.objected or any(step.outcome.run.consents for step in steps[at:]):
        raise Discarded("it waits, and a figure that needs consent comes later or is turned down")
    if not diff(steps[0].before, as_graded(handling.state, [handling])):
        raise Discarded("it waits, and ends as it began")
    # An agent that saw a refusal coming would rightly not wait for it.
    if not ((wait := wait_record(handling))["after"] or wait["rows"] or handling.ends):
        raise Discarded("it waits, and then neither changes anything nor looks at what came of it")
    try:  # the clock bears on the rows of a setup, which `check` has not seen
        check_changes(
            handling.state, dict.fromkeys(handling.state.changed if steps[at].tool.hours else ())
        )
    except Crash as crash:
        raise Discarded(f"after the wait: {crash}") from None


def check_alike(handling: Handling, others: Sequence[Handling]) -> None:
    """Raises `Discarded` unless one record of the wait holds for every right way."""

    def form(one: Handling) -> object:
        at = place_of_wait(one)
        return at is not None and (one.steps[at].call, wait_record(one))

    if others and handling.state.world.program.waits:
        wanted = form(handling)
        if any(form(other) != wanted for other in others):
            raise Discarded("it waits, and not alike in each of its right ways")


def wait_record(handling: Handling, solution: Sequence[Call] = ()) -> Wait:
    """Without a `solution` it has no place."""
    steps, at = handling.steps, place_of_wait(handling)
    assert at is not None
    happening, later = steps[at].tool, steps[at + 1 :]
    written = handling.state.world.program.analysis.total(happening.name).writes

    def tells(read: Read) -> bool:
        if isinstance(read, Query):
            names = [ROWS, *(read.table.fields[place].name for place, _ in read.terms)]
            return any((read.table.name, name) in written for name in names)
        return (read[0].table.name, read[0].table.fields[read[1]].name) in written

    # What a new day does to a rule's facts may go without saying. Another party's word does not.
    reads = [_reads(step, checks=not happening.hours) for step in later] + [handling.reads]
    telling = [[read for read in some if tells(read)] for some in reads]
    first = next((number for number, some in enumerate(telling) if some), len(later))
    size = handling.state.world.size
    rows = dict.fromkeys(
        (read.table.name, None)
        if isinstance(read, Query)
        else (read[0].table.name, read[0].id if read[0].seq < size else None)
        for some in telling
        for read in some
    )
    return Wait(
        at=solution.index(steps[at].call) if solution else -1,
        before=sorted(marks(served(s for s in steps[:at] if not s.duty))),  # a duty may be late
        after=sorted(marks(served(later)).elements()),
        rows=[list(row) for row in rows],
        decided=sorted(marks(served(later[first:])).elements()),
    )


def _reads(step: HandlingStep, checks: bool) -> list[Read]:
    """What an agent has to know for a step, or learns by it."""
    if step.tool.name not in step.before.world.program.writers:
        return step.reads + step.traced
    return [need.read for need in step.needs if need.hard] if checks else step.reads
