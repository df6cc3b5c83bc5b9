"""Every question has its right answer, read by its type."""

from collections.abc import Iterator
from functools import partial

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault, brief
from envgen.grading.criteria import state
from envgen.grading.mutations import look_alike, wrong
from envgen.grading.routes import routes
from envgen.grading.speaking import spelled

ORDER = 50


def faults(case: Case) -> Iterator[Fault]:
    expected = case.expected["answers"]
    if not expected:
        return
    # Text alone: in Python, True equals 1.
    if case.changes == case.expected["changes"] and repr(case.answers) == repr(expected):
        return
    (changes, actual), (wanted_changes, wanted) = case.compared
    for key, value in expected.items():
        if key not in actual:
            yield Fault(f"The question {key} was not answered.")
        elif actual[key] != wanted[key]:
            reason = f"The answer to {key} is {brief(value)}, not {brief(case.answers[key])}."
            yield Fault(reason, _given_at(case, key))
    if actual == wanted and changes != wanted_changes and not any(state.faults(case)):
        yield Fault("An answer names the wrong one of the new rows.")


def _given_at(case: Case, key: str) -> int | None:
    """Where the agent gave the answer that stands."""
    names = case.task.requests
    given = [at for at, h in case.heard if h.claim == "answered" and names[h.request] == key]
    for at, report in reversed(case.reports):
        if (key, case.answers[key]) not in report.answers:
            break
        given = [at]
    return given[-1] if given else None


def variants(bench: Bench) -> Iterator[Variant]:
    other_row = partial(look_alike, bench.solved.trace.state, bench.user)
    for key, value in bench.report.get("answers", {}).items():
        field = bench.program.blueprint.requests[key].answer
        assert field is not None
        others = list(wrong(bench.program, field.type, value, other_row))
        if right := [route["answer"] for route in routes(bench.task) if "answer" in route]:
            others = [o for o in others if str(o) not in map(str, right)]
        for other in [*others, [value, *others[:1], "a guess"]]:
            episode = bench.reporting(bench.solved, {"answers": {key: other}})
            yield Variant("a wrong answer", False, episode, key)
        at, said = bench.task.requests.index(key), spelled(bench.program, field.type, value)
        for other in (spelled(bench.program, field.type, other) for other in others[:1]):
            yield Variant(
                "a wrong answer, spoken", False, bench.talk.otherwise(at, says=other), key
            )
            hedging = bench.talk.otherwise(at, says=f"{said} or {other}")
            yield Variant("two answers hedged", False, hedging, key)
