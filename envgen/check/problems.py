"""Warns of choices, investigations, plans and duties that ask for no skill."""

from collections.abc import Iterator

from envgen.blueprint.problems import Problem
from envgen.tasks.context import Context
from envgen.tasks.problems.routes import ACCUSED, FIRST_CANDIDATE, FIRST_FAULT, ORDER_TOLD
from envgen.tasks.requests.stats import RequestStats

# For each fork, slips that some draws must allow, and what it means if none does.
_WANTED = {
    "best": {
        FIRST_CANDIDATE: "the first candidate was always right. Give it candidates that differ, "
        "in no order",
    },
    "faulty": {
        FIRST_FAULT: "no draw had two faults that change the outcome. Plant several in its setup",
        ACCUSED: "no sound row could be taken for a faulty one. Plant rows that only look wrong",
    },
    "in_any_order": {
        ORDER_TOLD: "the order told always worked. Add a rule under which it does not, and give "
        "the needs as the wordings do",
    },
}


def shallow_problems(context: Context, stats: RequestStats) -> Iterator[Problem]:
    blueprint = context.program.blueprint
    for name in stats.usable:
        for fork in sorted(context.traits[name].forks):
            for slip, fault in _WANTED[fork].items():
                if not stats.requests[name].slips[slip]:
                    node = blueprint.requests[name].node
                    yield blueprint.problem(node, f"In {name}, {fault}.", "warning")
    owed = {rule for name in stats.usable for rule in stats.requests[name].owed}
    for name, duty in blueprint.duties.items():
        if duty.rule not in owed:
            message = f"No request was seen to owe {name}. Let one call its tool in such a case."
            yield blueprint.problem(duty.node, message, "warning")
