"""From a finished draft to a task."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from envgen.grading.changes import diff
from envgen.grading.routes import report_for
from envgen.grading.task import Call, Expected, Route, Share, Task, Turn, expects_nothing
from envgen.runtime.stops import Discarded
from envgen.runtime.values import parts, rows_in
from envgen.runtime.wire import exact
from envgen.tasks.difficulty import difficulty
from envgen.tasks.draft import Draft, Part
from envgen.tasks.joining import items
from envgen.tasks.problems.routes import route_of
from envgen.tasks.problems.skills import skill_tags
from envgen.tasks.requests.callers import is_private
from envgen.tasks.requests.dictation import dictations
from envgen.tasks.requests.grounds import grounds_of, rules_in_the_way
from envgen.tasks.requests.handling import Handling
from envgen.tasks.requests.troubleshooting import troubleshoots
from envgen.tasks.requests.waiting import as_graded, place_of_wait, wait_record
from envgen.tasks.wording.message import message


def expected_of(draft: Draft) -> Expected:
    handlings = [part.handling for part in draft.parts]
    # A report goes before a call that ends the episode, which moves that call one place on.
    moved = len(draft.planner.known.calls) - 1 if handlings[-1].ends and _reports(draft) else -1
    expected = Expected(
        changes=diff(draft.states[0], as_graded(draft.state, handlings)),
        answers={key: value for handling in handlings for key, value in handling.answers.items()},
        declined=[group for handling in handlings for group in handling.to_report],
        ends=handlings[-1].ends,
        requests=[
            Share(
                writes=[at + (at == moved) for at in part.placement.writes],
                answer=next(iter(part.handling.answers), None),
                declined=part.handling.to_report,
                until=part.until,
            )
            for part in draft.parts
        ],
    )
    writers, writes = draft.context.program.writers, 0
    for share, part in zip(expected["requests"], draft.parts, strict=True):
        handling = part.handling
        if rules := rules_in_the_way(draft.context, part.intent):
            share["may_name"] = rules
        if dictated := list(dictations(part.wording, handling, draft.state)):
            share["dictated"] = dictated
        if place_of_wait(handling) is not None:
            share["wait"] = wait_record(handling, draft.planner.known.calls)
        if handling.left_alone:
            share["idle"] = True
        if handling.declined or handling.idle:
            share["grounds"] = grounds_of(handling, draft.user, writes)
        if figures := handling.figures:
            share["figures"] = figures
        if handling.objected:
            share["objects"] = True
        if draft.proof and is_private(handling, draft.user):
            share["private"] = True
        if draft.impostor:
            share["impostor"] = draft.impostor
        if part.routes.others:
            share["others"] = [_other(part, share, other) for other in part.routes.others]
        if part.routes.slips:
            share["slips"] = part.routes.slips
        writes += sum(step.tool.name in writers and not step.refused for step in handling.steps)
    return expected


def _other(part: Part, share: Share, handling: Handling) -> Route:
    route = route_of(handling)
    if handling.figures != share.get("figures", []):
        route["figures"] = handling.figures
    dictated = list(dictations(part.wording, handling, handling.state))
    if "dictated" in share and dictated != share["dictated"]:
        route["dictated"] = dictated
    return route


def _reports(draft: Draft) -> bool:
    return any(part.handling.answers or part.handling.to_report for part in draft.parts)


def _solution(draft: Draft, expected: Expected) -> list[Call]:
    calls, program, state = list(draft.planner.known.calls), draft.context.program, draft.state
    if report := report_for(program, state, expected["answers"], expected["declined"]):
        calls.insert(len(calls) - bool(expected["ends"]), report)
    return calls


def _computed(part: Part) -> int:
    """How many numbers and dates the agent must work out."""
    stated = [value for _, value in part.wording.stated]
    steps = [step for step in part.handling.steps if step.edits and not step.refused]
    values = [value for step in steps for value in parts(list(step.arguments.values()))]
    quantities = [v for v in values if type(v) in (int, Decimal) or isinstance(v, date)]
    return sum(value not in stated for value in quantities) + len(part.handling.answers)


def _anothers(draft: Draft, part: Part) -> bool:
    """Whether the user is refused something of another user's."""
    rows = rows_in([list(step.arguments.values()) for step in part.handling.steps if step.refused])
    return any(draft.state.owner(row) not in (None, draft.user) for row in rows)


def _tags(draft: Draft, part: Part) -> Iterable[str]:
    handling, refs = part.handling, part.wording.refs
    writes = len(part.placement.writes)
    enforced = draft.context.program.enforced
    flags = {
        "write": handling.changed,
        "question": handling.answers,
        "decline": handling.to_report,
        "fallback": handling.declined and handling.changed,
        "bulk": writes + len(part.placement.refused) > 2,
        "nothing_to_do": handling.left_alone,
        "hand_over": handling.ends,
        "consent": handling.figures,
        "impostor": draft.impostor or _anothers(draft, part),
        "needs_verifying": draft.impostor,
        "troubleshoot": troubleshoots(handling),
        "wait": place_of_wait(handling) is not None,
        "computed": _computed(part) > len(handling.answers),
        "multi_hop": any(ref.depth > 1 for ref in refs),
        "look_alike": any(ref.look_alikes for ref in refs),
        "refers_back": any(ref.kind == "new" for ref in refs),
        "revealed": any(enforced.issuperset(group) for group in handling.to_report),
    }
    return [
        *part.tags,
        *skill_tags(handling, part.routes),
        *(tag for tag, holds in flags.items() if holds),
    ]


def _problem_counts(handlings: list[Handling]) -> dict[str, int]:
    forks = [fork for handling in handlings for fork in handling.forks]
    kinds, searches = Counter(fork.kind for fork in forks), [f for f in forks if f.kind != "plan"]
    return {
        "choices": kinds["choice"],
        "faults": sum(len(fork.fit) for fork in forks if fork.kind == "investigation"),
        "rows_weighed": sum(len(fork.fit) + len(fork.others) for fork in searches),
        "needs": kinds["plan"],
        "duties": sum(bool(s.duty and s.edits) for handling in handlings for s in handling.steps),
    }


def assemble(
    draft: Draft, layout: int, courtesy: int, test_share: float, tags: Iterable[str] = ()
) -> Task:
    """It has no id until its conversation is planned."""
    expected = expected_of(draft)
    if expects_nothing(expected):
        raise Discarded("its requests cancel each other out")
    solution = _solution(draft, expected)
    marks = Counter(tag for part in draft.parts for tag in _tags(draft, part))
    refs = [ref for part in draft.parts for ref in part.wording.refs]
    writes = sum(len(part.placement.writes) for part in draft.parts)
    turns: list[Turn] = [
        {"text": p.wording.text, "stated": [slot.text for slot in p.wording.slots]}
        for p in draft.parts
    ]
    turns[0]["introduction"] = draft.introduction
    if draft.proof:
        turns[0]["proof"] = draft.proof
    for turn, part in zip(turns, draft.parts, strict=True):
        if limit := part.handling.limit:
            words = part.wording.preference
            turn["preference"] = {"text": words, "bound": limit.bound, "limit": exact(limit.value)}
    counts = {
        "requests": len(draft.parts),
        "writes": writes,
        "look_ups": len(draft.planner.known.calls) - writes,
        "hops": sum(ref.depth for ref in refs),
        "look_alikes": sum(min(ref.look_alikes, 3) for ref in refs),
        "computed": sum(map(_computed, draft.parts)),
        "declines": len(expected["declined"]),
        "interactions": marks["interaction"],
        "close_calls": marks["close_call"] + marks["exemption"],
        "false_claims": marks["false_claim"],
        "waits": marks["wait"],
    } | _problem_counts([part.handling for part in draft.parts if part.handling.kinds])
    task = Task(
        id="",
        user=draft.user.id,
        split=draft.context.split_of(draft.user, test_share),
        prompt=message(
            draft.context.program.language, draft.introduction, items(draft), layout, courtesy
        ),
        requests=[part.intent.name for part in draft.parts],
        solution=solution,
        expected=expected,
        setup=draft.setup,
        turns=turns,
        tags=sorted({*marks, *tags}),
        difficulty=difficulty(counts),
        origin={"introduction": draft.introduced, "requests": [part.spec for part in draft.parts]},
    )
    if draft.posing_as:
        task.origin["posing_as"] = draft.posing_as
    return task
