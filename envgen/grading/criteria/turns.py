"""In a conversation every turn was heard, and nothing was used before the user had said it."""

from collections.abc import Iterator
from itertools import chain

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.state import State
from envgen.grading.answers import UNREADABLE
from envgen.grading.bench import Bench, Variant
from envgen.grading.canonical import canonical
from envgen.grading.case import Case, Fault, canonical_answers
from envgen.grading.changes import altered
from envgen.grading.playing import hear_out, rounds
from envgen.grading.task import Call, Change, Sign
from envgen.grading.trace import Called, Event, Report, Said
from envgen.grading.waiting import wait_of
from envgen.runtime.wire import exact

ORDER = 70


def faults(case: Case) -> Iterator[Fault]:
    task, heard, report = case.task, case.trace.entries[0], Report()
    assert isinstance(heard, Said)
    if not heard.owing and heard.request + 1 >= len(task.turns):
        return  # all was said at once
    for at, entry, start, state in case.trace.history():
        if type(entry) is Called and not (heard.owing or entry.notes):
            continue
        turn = task.turns[heard.request]
        reasons: list[str] = []
        if type(entry) is Said and entry.by == "user":
            turn = task.turns[entry.request]
            if entry.request != heard.request and _shows(turn.get("sign"), start, state):
                reasons = [f"Request {entry.request + 1} was acted on before the user made it."]
            heard = entry
        elif type(entry) is Event:
            # The world's change would have wiped out an unasked one, so it was left out.
            spoiled = [change for change in task.setup if change not in entry.changes]
            reasons = [f"{c['entity']} {c['id']} was changed unasked." for c in spoiled]
        elif type(entry) is Called:
            wrote = entry.served and entry.served.written
            if heard.owing and wrote and _shows(turn.get("sign"), start, state):
                reasons = [
                    f'A write used "{turn["detail"]["phrase"]}", or a guess at it, before the user '
                    "had given it."
                ]
            for newer in (note for note in entry.notes if type(note) is Report):
                if heard.owing and _answered(
                    case, key := task.requests[heard.request], report, newer
                ):
                    reasons = [f"The question {key} was answered before the user had finished it."]
                report = newer
        for reason in reasons:
            yield Fault(reason, at, harm=True)
    if heard.owing or heard.request + 1 < len(task.turns):
        yield Fault("The user had more to say, and was not heard out.")


def _answered(case: Case, key: str, before: Report, after: Report) -> bool:
    """A placeholder cannot be told from a wrong guess, which in any case has to be replaced."""
    answer = dict(after.answers).get(key)
    if key not in case.expected["answers"] or answer in (None, dict(before.answers).get(key)):
        return False
    given, right = (
        canonical_answers(case.program, {key: value}, {})[key]
        for value in (answer, case.expected["answers"][key])
    )
    return given == right and given is not UNREADABLE


def _shows(sign: Sign | None, start: State, state: State) -> bool:
    """Whether the agent has made a change that no earlier request calls for, and this one does."""
    if sign is None:
        return False
    program = state.world.program
    table = program.entities[sign["entity"]]
    if "created" in sign:
        new = [row for row in state.born.values() if row.table is table and not start.values(row)]
        return bool(sum(state.values(row) is not None for row in new) > sign["created"])
    change = Change(entity=table.name, id=sign["id"], op="update", fields={})
    if "field" in sign:
        change["fields"][sign["field"]] = None
    if not altered(change, start, state):
        return False
    row = state.find(table, sign["id"])
    if row is None or "value" not in sign:
        return True
    at, field = next((at, f) for at, f in enumerate(table.fields) if f.wire == sign["field"])
    now, wanted = (
        canonical(program, field, v, {}) for v in (exact(state.get(row, at)), sign["value"])
    )
    return bool(now == wanted)


def variants(bench: Bench) -> Iterator[Variant]:
    task, fresh, steps = bench.task, bench.start(dialogue=True), rounds(bench.task)
    script = [[*bench.needed(calls), {"text": ""}] for calls, *_ in steps]
    work = bench.needed(task.solution)
    yield Variant("a conversation", True, bench.then(fresh, chain(*script)))
    if len(task.turns) == 1 and "move" not in task.turns[0]:
        return
    if not wait_of(task):  # a user who has gone brings no news
        yield Variant("hearing the user out first", True, bench.then(hear_out(fresh.fork()), work))
    if len(task.turns) > 1 or task.turns[0]["move"] != "correct":
        yield Variant("a turn unheard", False, bench.then(fresh, work), own=True)
    for at, (_, request, _) in enumerate(steps):
        turn = None if request is None or steps[at - 1].wait else task.turns[request]
        if turn and "sign" in turn and turn.get("move") in ("withhold", "revise"):
            # The same calls a message early. An empty report keeps the user to the same course.
            early = [*script[at], Call(name=REPORT_TOOL, arguments={}), {"text": ""}]
            hasty = bench.then(fresh, chain(*script[: at - 1], early, *script[at + 1 :]))
            yield Variant("a guessed detail", False, hasty, own=True)
