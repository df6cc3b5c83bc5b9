"""Words that the user dictated are stored, though other notes are not graded."""

from collections.abc import Iterator
from typing import Any

from envgen.grading.bench import Bench, Variant
from envgen.grading.canonical import canonical_changes, holds_words
from envgen.grading.case import Case, Fault, brief
from envgen.grading.task import Call, Change, Dictated
from envgen.runtime.wire import exact

ORDER = 45


def faults(case: Case) -> Iterator[Fault]:
    for index, share in enumerate(case.expected["requests"]):
        for dictated in share.get("dictated", ()):
            entity, field, text = dictated["entity"], dictated["field"], dictated["text"]
            stored = list(_stored(case, dictated))  # a missing row is a fault of the state
            if stored and not any(holds_words(value, text) for value in stored):
                reason = f"The {field} of the {entity} is {brief(stored[0])}, not {brief(text)}."
                yield Fault(reason, request=index)


def _stored(case: Case, dictated: Dictated) -> Iterator[Any]:
    """The field in each row that could be the one meant. A new row goes by its content."""
    table, state, ids = (
        case.program.entities[dictated["entity"]],
        case.trace.state,
        [dictated["id"]],
    )
    for entity, id, content in _created(case, case.expected["changes"]):
        if (entity, id) == (table.name, dictated["id"]):
            ids = [new[1] for new in _created(case, case.changes) if new[::2] == (entity, content)]
    for id in ids:
        if row := state.find(table, id):
            yield exact(state.get(row, table.wires.index(dictated["field"])))


def _created(case: Case, changes: list[Change]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    new = [change for change in changes if change["op"] == "create"]
    names = {(change["entity"], change["id"]): "new" for change in new}
    for change in new:
        (plain,) = canonical_changes(case.program, [change], names)
        yield change["entity"], change["id"], plain["fields"]


def variants(bench: Bench) -> Iterator[Variant]:
    for share in bench.task.expected["requests"]:
        for text in dict.fromkeys(dictated["text"] for dictated in share.get("dictated", ())):
            other = "0" if holds_words("Whatever.", text) else "Whatever."
            loose = text.swapcase() if text.isascii() else text
            for kind, right, words in (
                ("other words than were dictated", False, other),
                ("dictated words in another case", True, loose),
            ):
                writes = [_reworded(call, text, words) for call in bench.writes]
                yield Variant(kind, right, bench.then(bench.stages[0], writes))


def _reworded(call: Call, text: str, words: str) -> Call:
    arguments = {name: words if v == text else v for name, v in call["arguments"].items()}
    return Call(name=call["name"], arguments=arguments)
