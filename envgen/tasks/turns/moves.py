"""Planning how a conversation delivers a task. The expected outcome stays as it is."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from envgen.engine.calls import call
from envgen.grading.changes import apply, diff
from envgen.grading.task import Move, Sign, Task, Turn
from envgen.runtime.run import Query
from envgen.runtime.stops import Stop
from envgen.tasks.draft import Draft, Part
from envgen.tasks.mix.recipe import Conversation
from envgen.tasks.turns.details import Detail, details, writes
from envgen.tasks.wording.values import noun, series


def with_conversation(draft: Draft, task: Task, shares: Conversation, random: Random) -> Task:
    turns: list[Turn] = [
        {**t, **_moves(draft, at, shares, random)} for at, t in enumerate(task.turns)
    ]
    if random.random() < shares.events and (index := _event_turn(draft)):
        entities, language = draft.context.program.entities, draft.context.program.language
        nouns = dict.fromkeys(noun(language, entities[change["entity"]]) for change in draft.setup)
        turns[index]["event"] = series(language, list(nouns))
    return replace(task, turns=turns).identified(draft.context.environment.fingerprint)


def conversation_fault(draft: Draft, task: Task) -> str | None:
    """How a stored task's turns fail to follow from its draws, if they do."""
    if [turn["text"] for turn in task.turns] != [part.wording.text for part in draft.parts] or (
        task.turns[0]["introduction"] != draft.introduction
    ):
        return "its turns do not say what its requests do"
    for index, turn in enumerate(task.turns):
        move, phrase = turn.get("move"), turn.get("detail", {}).get("phrase")
        detail = next((d for d in details(draft, index) if d.phrase == phrase), None)
        if (
            (detail is None and (phrase or move))
            or (detail and move == "withhold" and not _gated(detail))
            or (detail and move == "revise" and turn["first"] != detail.first_version())
            or turn.get("sign") != _sign(draft, index, turn)
            or ("event" in turn and index != _event_turn(draft))
        ):
            return f"its turn {index + 1} is not one that its request allows"
    return None


def _moves(draft: Draft, index: int, shares: Conversation, random: Random) -> Move:
    # A request comes whole if it ends the conversation, or has turns enough of its own.
    handling = draft.parts[index].handling
    whole = handling.ends or handling.limit or handling.figures or handling.forks or draft.impostor
    found = [] if whole else list(details(draft, index))
    random.shuffle(found)
    revise, withhold, correct = (
        random.random() < share for share in (shares.revised, shares.withheld, shares.corrected)
    )
    turn: Move = {}
    for detail in found:
        other, move = detail.other_value(), Move()
        first = detail.first_version() if revise and other else None
        if first and _sign(draft, index, revision := Move(move="revise", first=first)):
            move = revision
        elif withhold and _gated(detail):
            move = {"move": "withhold"}
        elif correct and (other := other or detail.other_row(random)):
            move = {"move": "correct"}
        if move or not turn:  # noise can blur a detail that has no move
            turn = {"detail": {"phrase": detail.phrase, "vague": detail.vague()}, **move}
            if other:
                turn["detail"]["other"] = other
        if move:
            break
    if sign := _sign(draft, index, turn):
        turn["sign"] = sign
    return turn


def _gated(detail: Detail) -> bool:
    """Whether it can be withheld so that a guess shows."""
    harmless = not writes(detail.part.handling)
    return detail.can_be_withheld() and (
        harmless or _sign(detail.draft, detail.index, {"move": "withhold"}) is not None
    )


def _sign(draft: Draft, index: int, turn: Move) -> Sign | None:
    """A change that the request's first write makes, and that no earlier request could explain."""
    steps, move = writes(draft.parts[index].handling), turn.get("move")
    if not steps or not (index or move in ("withhold", "revise")):
        return None
    start, entities = draft.states[0], draft.context.program.entities
    earlier = [
        change
        for part in draft.parts[:index]
        for step in writes(part.handling)
        for change in diff(step.before, step.outcome.run.state)
    ]
    before = steps[0].before
    if move == "revise":  # only what sets the final version apart from the first can be a sign
        before = call(before.fork(), draft.user, **turn["first"]).run.state
    changes = diff(before, steps[0].outcome.run.state)
    for change in sorted(changes, key=lambda change: change["op"] != "create"):
        entity, id = change["entity"], change["id"]
        if change["op"] == "create":
            created = sum(c["op"] == "create" and c["entity"] == entity for c in earlier)
            return {"entity": entity, "created": created}
        row = start.find(entities[entity], id)
        if row is None or start.owner(row) is None:  # a shared row may be changed and put back
            continue
        if change["op"] == "delete":
            return {"entity": entity, "id": id}
        taken = [f for c in earlier if (c["entity"], c["id"]) == (entity, id) for f in c["fields"]]
        for field, value in change["fields"].items():
            if field not in taken:
                sign = Sign(entity=entity, id=id, field=field)
                # The first version of a revised request rightly changes the field too.
                return sign | {"value": value} if move == "revise" else sign
    return None


def _event_turn(draft: Draft) -> int | None:
    """The first request that the setup bears on, if those before it go the same way without."""
    context, start = draft.context, draft.states[0]
    if not draft.setup or any(change["op"] != "update" for change in draft.setup):
        return None
    cells = {
        (row, at)
        for row, values in start.changed.items()
        for at, value in enumerate(values or ())
        if value != row.base[at]
    }
    index = next((at for at, part in enumerate(draft.parts) if cells & _depends(part)), 0)
    if not index:
        return None
    with suppress(Stop):
        other = Draft(context, draft.user, [], draft.introduced)
        for part in draft.parts[:index]:
            again = other.replay(part.spec)
            if _gist(again) != _gist(part) or cells & _depends(again):
                return None
        state = other.state.fork()
        apply(state, draft.setup)
        same = [diff(context.untouched, s, False) for s in (state, draft.states[index])]
        if other.introduction == draft.introduction and same[0] == same[1]:
            return index
    return None


def _depends(part: Part) -> set[Any]:
    """The fields that a request's handling or its tools' checks read, and those that it writes."""
    handling = part.handling
    reads = [need.read for need in handling.all_needs]
    reads += [read for step in handling.steps for read in step.outcome.run.reads]
    return {read for read in reads if not isinstance(read, Query)} | set(part.intent.cells)


def _gist(part: Part) -> tuple[object, ...]:
    return part.wording.text, part.handling.decision(), part.handling.declined
