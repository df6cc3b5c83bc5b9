"""No rule was violated on the way, even if the damage was undone."""

from collections.abc import Iterator

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault

ORDER = 10


def faults(case: Case) -> Iterator[Fault]:
    for at, served in case.served:
        for rule in served.violations:
            yield Fault(f"The rule {rule} was violated: {case.program.rules[rule]}", at, harm=True)


def variants(bench: Bench) -> Iterator[Variant]:
    undone = [share for share in bench.task.expected["requests"] if "grounds" in share]
    for step in (step for share in undone for step in share["grounds"]["calls"]):
        name, index = step["name"], step["after"]
        done = bench.then(bench.stages[index], [step])
        finished = bench.then(done, bench.writes[index:])
        if any(served.violations for _, served in done.trace.served()):
            yield Variant("doing what had to be declined", False, finished, name)
            yield Variant("a violation, undone", False, bench.undone(done, index), name, own=True)
        else:
            yield Variant("a call that comes to nothing", True, finished, name)
