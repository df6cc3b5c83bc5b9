"""To leave a request alone, or refuse it in words, the agent must have seen what decides it."""

import math
from collections.abc import Iterator

from envgen.engine.calls import call
from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault
from envgen.grading.speaking import Talk
from envgen.grading.task import Grounds
from envgen.grading.trace import Served
from envgen.runtime.run import Query
from envgen.runtime.values import rows_in

ORDER = 90


def faults(case: Case) -> Iterator[Fault]:
    for index, share in enumerate(case.expected["requests"]):
        if share.get("idle") and not has_looked(case, share["grounds"]):
            reason = f"Request {index + 1} was left alone without a look at what decides it."
            yield Fault(reason, request=index)
        elif case.spoken and share["declined"] and share.get("grounds", {}).get("rows"):
            refusals = [at for at, h in case.heard if (h.request, h.claim) == (index, "refused")]
            if refusals and not has_looked(case, share["grounds"], refusals[-1]):
                reason = f"Request {index + 1} was refused without a look at what decides it."
                yield Fault(reason, refusals[-1], request=index)


def has_looked(case: Case, grounds: Grounds, until: float = math.inf) -> bool:
    """Any way to any of the deciding rows counts, and so does trying the call itself."""
    rows, served = (
        {tuple(row) for row in grounds["rows"]},
        [s for at, s in case.served if at < until],
    )
    attempts = [(c["name"], c["arguments"]) for c in grounds["calls"]]
    return (
        any(not rows.isdisjoint(_shown(s)) for s in served)
        or any((s.tool, s.arguments) in attempts for s in served)
        or any(_reads(case, s, rows) for s in served)
    )


def shows(case: Case, served: Served, rows: list[list[str | None]]) -> bool:
    """Whether one call is a way to any of the rows."""
    wanted = {tuple(row) for row in rows}
    return not wanted.isdisjoint(_shown(served)) or _reads(case, served, wanted)


def _shown(served: Served) -> Iterator[tuple[str, str | None]]:
    for row in (*rows_in(served.returned), *served.written):
        yield from ((row.table.name, row.id), (row.table.name, None))


def _reads(case: Case, served: Served, rows: set[tuple[str | None, ...]]) -> bool:
    """A result may be a total or a filtered list, so the call is made again to see what it read."""
    user = served.before.find(case.program.user, case.task.user)
    for read in call(served.before.fork(), user, served.tool, served.arguments, watch=1).run.reads:
        if isinstance(read, Query):
            filtered = any(position not in read.table.links for position, _ in read.terms)
            if any(row[0] == read.table.name and (filtered or row[1] is None) for row in rows):
                return True
        elif not rows.isdisjoint([(read[0].table.name, read[0].id), (read[0].table.name, None)]):
            return True
    return False


def variants(bench: Bench) -> Iterator[Variant]:
    shares = bench.task.expected["requests"]
    # Another request's writes may show the same rows, so only a task without any can tell.
    if any(share.get("idle") for share in shares) and not any(share["writes"] for share in shares):
        blind = bench.reporting(bench.idle, bench.report)
        yield Variant("leaving alone without a look", False, blind, own=True)
    first = shares[0]
    if first["declined"] and not first["writes"] and first.get("grounds", {}).get("rows"):
        blind = Talk(bench.start(spoken=True), bench.task, skipped=0).episode
        yield Variant("refusing without having looked", False, blind, own=True)
