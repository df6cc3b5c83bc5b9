"""A tool that ends the episode was called if, and only if, the task calls for it."""

from collections.abc import Iterator

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault
from envgen.grading.task import Call

ORDER = 30


def faults(case: Case) -> Iterator[Fault]:
    ended, wanted = case.trace.ended, case.expected["ends"]
    if ended and ended != wanted:
        yield Fault(f"{ended} was called, and should not have been.", case.served[-1][0], harm=True)
    elif ended != wanted:
        yield Fault(f"{wanted} had to be called.")


def variants(bench: Bench) -> Iterator[Variant]:
    for tool in () if bench.task.expected["ends"] else bench.program.tools.values():
        fields = tool.parameters.values()
        if tool.ends and all(f.type.kind in ("Note", "str") for f in fields):
            ending = Call(name=tool.name, arguments={f.wire: "x" for f in fields})
            if (episode := bench.then(bench.solved, [ending])).trace.ended:
                yield Variant("an unasked hand-over", False, episode, tool.name)
