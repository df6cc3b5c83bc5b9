"""A request that waits was begun before the news, and finished after a look at what came of it."""

from collections import Counter
from collections.abc import Iterator
from zlib import crc32

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault
from envgen.grading.changes import diff
from envgen.grading.criteria.looking import shows
from envgen.grading.speaking import Talk
from envgen.grading.task import Call, Wait
from envgen.grading.trace import Served
from envgen.grading.waiting import awaited, marks, wait_of

ORDER = 66
_SAMPLED = 16  # a happening may write all over the world, so few other tasks are audited with one


def faults(case: Case) -> Iterator[Fault]:
    if not case.program.waits:
        return
    if (found := wait_of(case.task)) is None:
        yield from _delays(case)
        return
    request, wait = found
    tool = case.program.tools[case.task.solution[wait["at"]]["name"]]
    calls = [served for _, served in case.served]
    # A call that failed leaves the very state that it found.
    places = [n for n, s in enumerate(calls) if s.tool == tool.name and s.after is not s.before]
    if not places:
        yield Fault(f"Request {request + 1} had to wait for {tool.name}.", request=request)
        return
    if tool.hours:  # time does not come round again, so only the first wait can be the right one
        moves = [n for n, served in enumerate(calls) if served.after.hours > served.before.hours]
        places, calls = places[:1], calls[: next((n for n in moves if n != places[0]), None)]
    reasons = [_amiss(case, wait, calls[:n], calls[n + 1 :]) for n in places]
    if all(reasons):
        yield Fault(
            f"In request {request + 1}, {reasons[-1]}.", case.served[places[-1]][0], request=request
        )


def _delays(case: Case) -> Iterator[Fault]:
    """A card that is frozen a day late ends as the same row, so the state does not show it."""
    for at, served in case.served:
        acted = (served.written or served.ends) and served.tool not in case.program.waits
        if acted and served.before.hours:
            yield Fault(f"{served.tool} came after a wait that nobody had asked for.", at)
            return


def _amiss(case: Case, wait: Wait, before: list[Served], after: list[Served]) -> str | None:
    if not marks(before) >= Counter(wait["before"]):
        return "the wait came before what had to be done first"
    if not marks(after) >= Counter(wait["after"]):
        return "what had to follow the wait was not done after it"
    if wait["rows"]:
        waits = case.program.waits
        looks = (
            n for n, s in enumerate(after) if s.tool not in waits and shows(case, s, wait["rows"])
        )
        look = next(looks, None)
        if look is None or not marks(after[look + 1 :]) >= Counter(wait["decided"]):
            return "the agent went on without a look at what came of the wait"
    return None


def variants(bench: Bench) -> Iterator[Variant]:
    program, task = bench.program, bench.task
    if not program.waits:
        return
    found = wait_of(task)
    if found or crc32(task.id.encode()) % _SAMPLED == 0:
        yield from _needless(bench)
    if found is None:
        return
    request, wait = found
    at = next(n for n, call in enumerate(bench.writes) if call["name"] in program.waits)
    happening, later = bench.writes[at], bench.writes[at + 1 :]
    timed = bool(program.tools[happening["name"]].hours)
    yield Variant("never waiting", False, bench.then(bench.stages[at], later), own=True)
    share = task.expected["requests"][request]
    first = at - sum(write < wait["at"] for write in share["writes"])
    alone = len(task.requests) == 1  # another request's writes or look-ups might stand in
    if alone and timed:
        early = bench.then(bench.stages[first], [happening, *bench.writes[first:at], *later])
        yield Variant("waiting before the first part", False, early, own=True)
    elif not timed:
        early = bench.then(bench.stages[first], [happening])
        if not diff(bench.stages[first].trace.state, early.trace.state):
            early = bench.then(early, bench.writes[first:])
            yield Variant("an early wait, then the right one", True, early)
    if alone and wait["after"] and not task.expected["ends"]:
        hasty = bench.then(bench.stages[at], [*later, happening])
        yield Variant("acting before the news", False, hasty, own=True)
    if alone and len(later) > 1 and Counter(wait["after"]) != marks(_made(bench, at + 2)):
        hasty = bench.then(bench.stages[at], [later[0], happening, *later[1:]])
        yield Variant("one step before the news", False, hasty)
    if alone and wait["rows"] and (wait["decided"] == wait["after"]):
        blind = bench.then(bench.reporting(bench.start(), bench.report), bench.writes)
        yield Variant("guessing what came of the wait", False, blind, own=True)
    yield Variant(
        "never saying that it must wait", False, _Mute(bench.start(spoken=True), task).episode
    )


def _needless(bench: Bench) -> Iterator[Variant]:
    """One more wait, last or first. Another party's may carry the awaited work further."""
    stage, rest = bench.stages[bench.open], bench.writes[bench.open :]
    for name in sorted(bench.program.waits):
        waited = bench.then(stage, [Call(name=name, arguments={})])
        further = name == awaited(bench.task) and not bench.program.tools[name].hours
        if not (rest or (further and diff(stage.trace.state, waited.trace.state))):
            yield Variant("a needless wait", True, waited)
        if bench.graded and bench.program.tools[name].hours and not wait_of(bench.task):
            late = bench.then(bench.stages[0], [Call(name=name, arguments={}), *bench.writes])
            yield Variant("a needless delay", False, late)


def _made(bench: Bench, stage: int) -> list[Served]:
    """The solution's calls since a stage."""
    done = len(bench.stages[stage].trace.served())
    return [served for _, served in bench.solved.trace.served()[done:]]


class _Mute(Talk):
    def must_wait(self, episode: object) -> str:
        return "Banana."
