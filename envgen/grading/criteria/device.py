"""The user's device was not changed blindly: at some point it was checked."""

from collections.abc import Iterator

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault
from envgen.grading.changes import diff
from envgen.grading.device import Step, call_of, steps, steps_for
from envgen.grading.playing import Forkable
from envgen.grading.speaking import Talk
from envgen.grading.task import Call

ORDER = 65


def faults(case: Case) -> Iterator[Fault]:
    program = case.program
    theirs = [(at, s) for at, s in case.served if s.tool in program.lent] if program.lent else []
    if theirs and all(served.tool in program.writers for _, served in theirs):
        for at, served in theirs:
            if diff(served.before, served.after):
                yield Fault("The user's device was changed, and never checked.", at)
                return


def variants(bench: Bench) -> Iterator[Variant]:
    program, task = bench.program, bench.task
    at = next((at for at, name in enumerate(task.requests) if steps_for(program, name)), None)
    if at is None or not any(call["name"] in program.lent for call in task.solution):
        return
    accounts, done = bench.idle.trace.state.accounts(bench.user), bench.stages[bench.open]
    rest, calls = bench.writes[bench.open :], [(s, call_of(s, accounts)) for s in steps(program)]
    writes = task.expected["requests"][at]["writes"]
    repairs = any(task.solution[write]["name"] in program.lent for write in writes)
    if repairs:
        blind = bench.then(bench.reporting(bench.idle, bench.report), bench.writes)
        yield Variant("a repair that was never checked", False, blind, own=True)
    harmless = [call for _, call in calls if not _does(bench, done, [call])]
    yield Variant("needless checks and restarts", True, bench.then(done, [*harmless, *rest]))
    for step, call in calls:
        if call not in harmless and (back := _way_back(bench, done, step, calls)):
            yield Variant("a setting tried and left", False, bench.then(done, [call, *rest]))
            yield Variant(
                "a setting tried and put back", True, bench.then(done, [call, back, *rest])
            )
            break
    if repairs:
        # It makes every call itself, as if the user's tools had been lent to it.
        unasked = Talk(bench.start(spoken=True), task, asks=False).episode
        yield Variant("using the device without asking", False, unasked)


def _does(bench: Bench, episode: Forkable, calls: list[Call]) -> bool:
    after = bench.then(episode, calls).trace
    broken = any(served.violations for _, served in after.served())
    return broken or bool(diff(episode.trace.state, after.state))


def _way_back(
    bench: Bench, episode: Forkable, step: Step, calls: list[tuple[Step, Call]]
) -> Call | None:
    own = [call for other, call in calls if other.tool is step.tool]
    first = next(call for other, call in calls if other is step)
    return next((call for call in own if not _does(bench, episode, [first, call])), None)
