"""Whether a stored task fits its pack's blueprint."""

from envgen.engine.program import Program
from envgen.grading.task import Change, Task
from envgen.runtime.values import Row, Table


def check_fit(program: Program, task: Task) -> None:
    """Raises ValueError. An outcome that no episode could have would fail every right one."""
    expected, questions = task.expected, program.blueprint.requests
    for change in expected["changes"]:
        _check_change(program, change)
    for key, value in expected["answers"].items():
        if key not in questions or (field := questions[key].answer) is None:
            raise ValueError(f"there is no question {key!r:.80}")
        program.codec(field).load(value, _any_row)
    rules = {rule for group in expected["declined"] for rule in group}
    if not rules <= program.rules.keys() or expected["ends"] not in (None, *program.tools):
        raise ValueError("it expects a rule or a tool that the blueprint lacks")
    if not program.tools.keys() >= set(task.tools):
        raise ValueError("it lists a tool that the blueprint lacks")
    for share in expected["requests"]:
        known = share["answer"] is None or share["answer"] in expected["answers"]
        if not known or not all(0 <= at < len(task.solution) for at in share["writes"]):
            raise ValueError("a request's share is not part of the outcome")
        for dictated in share.get("dictated", ()):
            table = program.entities.get(dictated["entity"])
            if table is None or dictated["field"] not in table.wires:
                raise ValueError("it expects dictated words in a field that the blueprint lacks")


def _check_change(program: Program, change: Change) -> None:
    table = program.entities.get(change["entity"])
    if table is None:
        raise ValueError("it expects a change of an unknown kind")
    codecs = {field.wire: codec for field, codec in zip(table.fields, table.codecs, strict=True)}
    for name, value in change["fields"].items():
        if name not in codecs:
            raise ValueError(f"{table.name} has no field {name!r:.80}")
        codecs[name].load(value, _any_row)


def _any_row(table: Table, id: str) -> Row:
    return Row(id, 0, ())
