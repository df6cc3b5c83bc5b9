"""Tasks with several right outcomes. Each is a task of its own, which the same criteria grade."""

from typing import Any

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.calls import call
from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.case import Case
from envgen.grading.changes import diff
from envgen.grading.grade import grade
from envgen.grading.task import Call, Route, Share, Task
from envgen.grading.trace import Served, Trace
from envgen.grading.waiting import awaited, without_happenings
from envgen.runtime.caching import owned_cache
from envgen.runtime.wire import shown


def routes(task: Task) -> list[Route]:
    """The right ones besides the solution's."""
    return [route for share in task.expected["requests"] for route in share.get("others", ())]


def closest(task: Task, trace: Trace, spoken: bool) -> Case:
    """The case of a right outcome that the trace meets, or else of the nearest one."""
    if not routes(task):
        return Case(task, trace, spoken)
    made = [Call(name=served.tool, arguments=served.arguments) for _, served in trace.served()]
    outcomes = _outcomes(trace.start.world.program, task, trace.start)
    ranked = sorted(outcomes, key=lambda t: sum(c not in made for c in _writes(t)))
    cases = (Case(other, trace, spoken) for other in ranked)
    return next((case for case in cases if grade(case).reward), Case(ranked[0], trace, spoken))


@owned_cache(64)
def _outcomes(program: Program, task: Task, start: State) -> list[Task]:
    found = [task]
    for index, share in enumerate(task.expected["requests"]):
        for route in share.get("others", ()):
            other = rerouted(task, start, index, route)
            if not any(_same(other, known) for known in found):
                found.append(other)
    return found


def _writes(task: Task) -> list[Call]:
    return [task.solution[at] for share in task.expected["requests"] for at in share["writes"]]


def _same(first: Task, second: Task) -> bool:
    """Whether they make the same calls, in any order, to the same end."""
    sides = [
        (sorted(map(repr, _writes(task))), task.expected["changes"], task.expected["answers"])
        for task in (first, second)
    ]
    return sides[0] == sides[1]


def rerouted(task: Task, start: State, index: int, route: Route) -> Task:
    """The task whose solution takes `route` with one request. It keeps the look-ups."""
    program, shares = start.world.program, task.expected["requests"]
    calls = [step for step in task.solution if step["name"] != REPORT_TOOL]
    first, end = shares[index - 1]["until"] if index else 0, shares[index]["until"]
    part = _with_looks(program, calls[first:end], route["calls"])
    calls[first:end], moved = part, first + len(part) - end
    writes = [at for at, step in enumerate(part, first) if step["name"] in program.writers]
    own = shares[index] | {"writes": writes, "until": end + moved}
    for at in (at for at in writes if "wait" in own and calls[at]["name"] in program.waits):
        own["wait"] = own["wait"] | {"at": at}
    for name in ("figures", "dictated"):
        if name in route:
            own[name] = route[name]
    later: list[Share] = [
        s | {"writes": [at + moved for at in s["writes"]], "until": s["until"] + moved}
        for s in shares[index + 1 :]
    ]
    for share in (share for share in later if "wait" in share):
        share["wait"] = share["wait"] | {"at": share["wait"]["at"] + moved}
    state, user, made = start, start.find(program.user, task.user), list[Served]()
    for step in calls:
        if step["name"] in program.writers:
            run = call(state.fork(), user, step["name"], step["arguments"]).run
            made.append(Served(step["name"], b"", state, state := run.state, tuple(run.before)))
    answers = dict(task.expected["answers"])
    if "answer" in route:
        answers[task.requests[index]] = route["answer"]
    if report := report_for(program, state, answers, task.expected["declined"]):
        calls.insert(len(calls) - bool(task.expected["ends"]), report)
        if task.expected["ends"] and not later:  # the report has moved its last call one place on
            own["writes"][-1] += 1
    expected = task.expected | {
        "changes": diff(start, without_happenings(state, made, awaited(task))),
        "answers": answers,
        "requests": [*shares[:index], own, *later],
    }
    other = object.__new__(Task)  # a wrong route may expect nothing, which no real task does
    vars(other).update(vars(task), solution=calls, expected=expected)
    return other


def _with_looks(program: Program, solution: list[Call], writes: list[Call]) -> list[Call]:
    """Other writes for a request. Its look-ups come as soon as they can on their side of a wait."""

    def halves(calls: list[Call]) -> tuple[list[Call], list[Call]]:
        at = next((n for n, c in enumerate(calls, 1) if c["name"] in program.waits), len(calls))
        return calls[:at], calls[at:]

    found: list[Call] = []
    for old, new in zip(halves(solution), halves(writes), strict=True):
        found += [step for step in old if step["name"] not in program.writers] + new
    return found


def report_for(
    program: Program, state: State, answers: dict[str, Any], declined: list[list[str]]
) -> Call | None:
    """The call that reports an outcome, if there is anything to report."""
    report: dict[str, Any] = {}
    for key, value in answers.items():
        field = program.blueprint.requests[key].answer
        assert field is not None
        stored = program.codec(field).load(value, state.ever)  # type: ignore[arg-type]
        report.setdefault("answers", {})[key] = shown(stored)
    if declined:
        report["declined"] = list(dict.fromkeys(group[0] for group in declined))
    return Call(name=REPORT_TOOL, arguments=report) if report else None
