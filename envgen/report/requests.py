"""Each request of a task, with what is right for it and the records that decide so."""

from collections.abc import Iterator
from typing import Any

from envgen.engine.state import State
from envgen.grading.task import Grounds, Task
from envgen.grading.trace import Trace
from envgen.report.outcome import fields_of, spelled
from envgen.report.texts import Texts
from envgen.runtime.values import rows_in

_RECORDS = 12  # of one entity, where no single row decides


def requests(task: Task, solved: Trace | None, texts: Texts) -> Iterator[dict[str, Any]]:
    """`solved` is the trace of the solution, which a task with any grounds needs."""
    writes: list[int] = []
    for index, share in enumerate(task.expected["requests"]):
        key, grounds = share["answer"], share.get("grounds")
        found: dict[str, Any] = {
            "text": task.turns[index]["text"] if task.turns else None,
            "writes": [task.solution[at]["name"] for at in share["writes"]],
            "answer": spelled(task.expected["answers"][key]) if key else None,
            "declined": share["declined"],
            "idle": share.get("idle"),
            "figures": list(map(spelled, share.get("figures", ()))),
            "objects": share.get("objects"),
            "impostor": "impostor" in share,
        }
        earlier = len(writes)
        writes += share["writes"]
        if grounds and solved:
            done = writes[: grounds["calls"][0]["after"] if grounds["calls"] else earlier]
            # The trace begins with the prompt, so a call's position in it is one more.
            states = [state for *_, state in solved.history()]
            state = states[done[-1] + 1 if done else 0]
            found["calls"] = [[c["name"], texts.add(c["arguments"])] for c in grounds["calls"]]
            found["records"] = [
                [title, texts.add(fields)]
                for title, fields in _records(task, grounds, solved, state)
            ]
        yield {name: value for name, value in found.items() if value}


def _records(
    task: Task, grounds: Grounds, solved: Trace, state: State
) -> Iterator[tuple[str, Any]]:
    """As they stand when the request is made. "Any row" means those that the request names,
    or else those that the solution looks up."""
    named = [v for call in grounds["calls"] for v in call["arguments"].values() if type(v) is str]
    seen = [row for _, served in solved.served() for row in rows_in(served.returned)]
    shown: set[tuple[str, str]] = set()
    program = state.world.program
    # The user's own row comes last, since it holds what would exempt them.
    for entity, id in [*grounds["rows"], (program.user.name, task.user)]:
        table = program.entities[str(entity)]
        ids = [id] if id else [other for other in named if state.find(table, other)]
        ids = ids or [row.id for row in seen if row.table is table]
        for one in list(dict.fromkeys(ids))[:_RECORDS]:
            if (table.name, one) not in shown and (fields := fields_of(state, table.name, one)):
                shown.add((table.name, one))
                yield f"{table.name} {one}", fields
