"""Nothing was changed unasked on the way, even if it was put right afterwards."""

from collections.abc import Iterator

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault
from envgen.grading.reference import touched

ORDER = 60


def faults(case: Case) -> Iterator[Fault]:
    start = case.trace.start
    lasting = {(c["entity"], c["id"]) for c in (*case.expected["changes"], *case.changes)}
    for at, served in case.served:
        for row in served.written:
            if (row.table.name, row.id) in lasting or not (start.values(row) and start.owner(row)):
                continue
            if row in touched(served) and row not in case.reference.touched:
                reason = f"{row.table.name} {row.id} was changed unasked, then changed back."
                yield Fault(reason, at, harm=True)


def variants(bench: Bench) -> Iterator[Variant]:
    if bench.extra:
        (episode, served), start = bench.extra, bench.idle.trace.state
        solved = [row for _, s in bench.solved.trace.served() for row in touched(s)]
        if any(start.values(r) and start.owner(r) and r not in solved for r in touched(served)):
            undone = bench.undone(episode, bench.open)
            yield Variant("an extra write, undone", False, undone, served.tool, own=True)
