"""What may follow a request with several right outcomes: only what goes the same way after each."""

from collections.abc import Sequence
from typing import Any

from envgen.runtime.run import Query
from envgen.runtime.stops import Discarded
from envgen.runtime.values import Row, Table
from envgen.tasks.requests.handling import Handling
from envgen.tasks.wording.mentions import Ref


def left_open(handlings: Sequence[Handling]) -> set[Any]:
    """The facts in which some right outcomes differ, and the tables whose rows may."""
    states, found = [handling.state for handling in handlings], set[Any]()
    rows = {row for h in handlings for step in h.steps for row in step.outcome.run.before}
    for row in rows if len(states) > 1 else ():
        versions = [state.values(row) for state in states]
        if None in versions:
            found |= {row.table, *((row, at) for at in range(len(row.base)))}
            continue
        for at in range(len(row.base)):
            if any(state.get(row, at) != states[0].get(row, at) for state in states):
                found |= {(row, at), (row.table, at)}
    return found


def check_independent(unsettled: set[Any], later: Handling, refs: list[Ref]) -> None:
    """Raises `Discarded` if a later request's handling, or its mentions, touch what is open."""
    touched: set[Any] = set()
    reads = [need.read for need in later.all_needs]
    for step in (*later.steps, *later.futile, *later.objected):
        reads += step.traced
        touched.update(row.table for row, old in step.outcome.run.before.items() if old is None)
        touched.update((r, at) for r in step.outcome.run.before for at in range(len(r.base)))
    for read in reads:
        if isinstance(read, Query):
            touched |= {read.table, *((read.table, at) for at, _ in read.terms)}
        else:
            touched.add(read)
    mentioned: set[Table] = set()
    refs = list(refs)
    for ref in refs:
        refs += ref.nested
        if ref.kind not in ("id", "me"):
            mentioned.add(ref.value.table)
            mentioned.update(r.table if isinstance(r, Query) else r[0].table for r in ref.reads)
    tables = {each if isinstance(each, Table) else each[0] for each in unsettled}
    if touched & unsettled or mentioned & {t for t in tables if not isinstance(t, Row)}:
        raise Discarded("it depends on which right way an earlier request went")
