"""Which of a task's requests an imperfect episode carried out."""

from envgen.grading.case import Case, Fault, canonical_answers
from envgen.grading.task import nameable


def progress(case: Case, faults: list[Fault]) -> float:
    task, expected, declined, ended = (
        case.task,
        case.expected,
        case.report.declined,
        case.trace.ended,
    )
    idle = not (case.changes or case.answers or declined or ended or case.heard)
    if idle or any(fault.harm for fault in faults):
        return 0.0
    names = case.reference.match(case.changes)
    if names is None:
        return 0.0
    given = canonical_answers(case.program, case.answers, names)
    wanted = canonical_answers(case.program, expected["answers"], {})
    # Naming every rule must earn nothing: no refusal counts, and each false one costs a request.
    false = sum(rule not in nameable(expected) for rule in declined)
    right = 0
    for index, share in enumerate(expected["requests"]):
        key = share["answer"]
        ends = any(task.solution[at]["name"] == expected["ends"] for at in share["writes"])
        right += (
            all(fault.request != index for fault in faults)
            and case.reference.done(index, case.changes, names)
            and (case.spoken or all(not false and {*g} & {*declined} for g in share["declined"]))
            and (key is None or (key in given and given[key] == wanted[key]))
            and (not ends or ended is not None)
        )
    # Something was wrong, so full progress would pay a wrong episode in full.
    return min(max(right - false, 0), len(task.requests) - 1) / len(task.requests)
