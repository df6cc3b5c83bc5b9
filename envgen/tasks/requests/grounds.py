"""The grounds for leaving a request undone: the calls that it comes to, and the deciding rows."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from envgen.engine.draws import Dice
from envgen.episode.environment import Environment
from envgen.grading.task import Attempt, Grounds, Task
from envgen.runtime.run import Query, Read
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row
from envgen.tasks.requests.coherence import Intent
from envgen.tasks.requests.failures import rules_behind
from envgen.tasks.requests.handling import Handling, HandlingStep, draw, handle

if TYPE_CHECKING:  # opening a pack needs this module, and none of the generator's libraries
    from envgen.tasks.context import Context


def grounds_of(handling: Handling, user: Row, writes: int) -> Grounds:
    """`writes` is how many the earlier requests make."""
    writers, calls, reads = handling.state.world.program.writers, [], []
    for step in handling.steps:
        if step.refused:
            calls.append(Attempt(**step.call, after=writes))
            reads += _deciding(step)
        writes += step.tool.name in writers and not step.refused
    if not handling.idle:
        runs = [step.outcome.run for step in handling.steps if step.refused]
        each = [run.reads[c.start : c.end] for run in runs for c in run.checks if not c.held]
        # Any one broken rule is reason enough, so each gives rows of its own.
        found = [tuple(row) for some in (reads, *each) for row in _rows(handling, some, user)]
        return Grounds(calls=calls, rows=[list(row) for row in dict.fromkeys(found)])
    calls = [Attempt(**step.call, after=writes) for step in handling.futile]
    rows = _rows(handling, [need.read for need in handling.all_needs], user)
    last = _rows(handling, handling.reads[-1:], user)  # it decides, even if it is a reference
    return Grounds(calls=calls, rows=rows + [row for row in last if row not in rows])


def _deciding(step: HandlingStep) -> list[Read]:
    run = step.outcome.run
    failed = [check for check in run.checks if not check.held]
    return [read for c in failed for read in run.reads[c.start : c.end] or run.reads[: c.end]]


def _rows(handling: Handling, reads: list[Read], user: Row) -> list[list[str | None]]:
    """Those whose values were read. A row that only leads to another says nothing by itself."""
    links = [r for r in reads if not isinstance(r, Query) and r[1] in r[0].table.links]
    values = [read for read in reads if read not in links]
    found: dict[tuple[str, str | None], None] = {}
    for read in values or links:
        if isinstance(read, Query):
            found[read.table.name, None] = None
        elif read[0] is not user or read is (values or links)[-1]:
            # A new row's id may differ, and whose a row is also shows by its absence from a list.
            mine = handling.state.owner(read[0]) in (user, None)
            fixed = values and mine and read[0].seq < handling.state.world.size
            found[read[0].table.name, read[0].id if fixed else None] = None
    return [list(row) for row in found]


def rules_in_the_way(context: "Context", intent: Intent) -> list[str]:
    """The rules that an agent need not name for a request, but would not be wrong to."""
    handling = intent.handling
    if not handling.idle:
        unwanted = [rule for step in handling.objected for rule, _ in step.outcome.run.consents]
        return sorted({rule for group in [*handling.waived, unwanted] for rule in group})
    others = [handling]
    for number in range(len(handling.tests)):
        with suppress(Stop):
            others.append(handle(intent.drawn, intent.state, may_idle=True, inverted=number))
    rules = {rule for other in others for rule in other.broken}
    rules.update(rule for step in handling.objected for rule, _ in step.outcome.run.consents)
    for step in (step for other in others for step in other.futile):
        rules.update(rules_behind(step.before, intent.drawn.user, step.tool, step.arguments))
    if all(
        other.idle and not (other.futile or other.objected) for other in others
    ):  # no call was found to try
        rules.update(context.traits[intent.name].rules)
    return sorted(rules | context.guidance)


def with_grounds(environment: Environment, task: Task) -> Task:
    """A task of format 1 has none, so they are worked out from its draws. No wording is needed."""
    shares, program = list(task.expected["requests"]), environment.program
    if not any(share["declined"] and "grounds" not in share for share in shares):
        return task
    state, writes = environment.start_state(task.setup), 0
    user = environment.user_of(task, state)
    with suppress(Stop, LookupError):
        for index, spec in enumerate(task.origin["requests"]):
            script, dice = program.scripts[spec["request"]], Dice(None, spec["draws"])
            handling = handle(draw(script, state, user, dice, traced=False), state)
            if handling.declined != shares[index]["declined"]:
                break
            if handling.declined:
                shares[index] = shares[index] | {"grounds": grounds_of(handling, user, writes)}
            writes += sum(s.tool.name in program.writers and not s.refused for s in handling.steps)
            state = handling.state
    return replace(task, expected=task.expected | {"requests": shares})
