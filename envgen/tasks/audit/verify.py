"""`envgen verify`: checks a stored task, and repeats its audit."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.errors import EnvgenError
from envgen.grading.task import Call, Task
from envgen.runtime.integrity import check_changes
from envgen.runtime.stops import Stop
from envgen.tasks.assembly import expected_of
from envgen.tasks.audit.handbook import audit_whole
from envgen.tasks.audit.misreading import outdated
from envgen.tasks.audit.variants import Verdict
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft
from envgen.tasks.joining import items
from envgen.tasks.turns.moves import conversation_fault


def verify_task(context: Context, task: Task, derive: bool = True) -> Verdict:
    """With `derive`, the task must also be just what its draws give. That needs its generator."""
    environment = context.environment
    try:
        start = environment.start_state(task.setup)
        check_changes(start, {row: context.untouched.values(row) for row in start.changed})
        fault = draft = None
        if derive:
            draft = redraft(context, task)
            fault = _mismatch(draft, task) or conversation_fault(draft, task)
        if not fault and task.identified(environment.fingerprint).id != task.id:
            fault = "its id is not the hash of its content"
        if fault:
            return Verdict(Counter(), fault)
        return audit_whole(context, task, draft or _like_draft(context, task))
    except (Stop, EnvgenError) as error:
        return Verdict(Counter(), str(error))
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        return Verdict(Counter(), f"its record is malformed ({type(error).__name__}: {error})")


def redraft(context: Context, task: Task) -> Draft:
    """Makes the task again, with no look-ups but those of its own solution. Raises `Stop`."""
    environment, allowed = context.environment, set(map(_key, task.solution))
    user = environment.user_of(task, environment.start_state(task.setup))
    introduction, posing_as = task.origin["introduction"], task.origin.get("posing_as")
    draft = Draft(context, user, task.setup, introduction, lambda c: _key(c) in allowed, posing_as)
    for spec in task.origin["requests"]:
        draft.replay(spec)
    return draft


def _like_draft(context: Context, task: Task) -> Draft | None:
    """The draft of a task that another generator made, if this one makes the same of it."""
    if outdated(context).requests.isdisjoint(task.requests):
        return None  # no amendment bears on it, so the audit can do without
    with suppress(Stop, LookupError, TypeError, AttributeError, ValueError):
        if not _mismatch(draft := redraft(context, task), task):
            return draft
    return None


def _key(call: Call) -> str:
    return json.dumps(call, sort_keys=True)


def _mismatch(draft: Draft, task: Task) -> str | None:
    derived, stored = dict(expected_of(draft)), dict(task.expected)
    if [part.intent.name for part in draft.parts] != task.requests or any(
        derived[k] != stored[k] for k in derived if k != "requests"
    ):
        return "its expected outcome is not what its requests lead to"
    prompt, at = (task.original_prompt or task.prompt).casefold(), 0
    for text in [draft.introduction, *(item.wording.text for item in items(draft))]:
        if (at := prompt.find(text.casefold(), at)) < 0:
            return f'its prompt does not say, in order, "{text}"'
    writers = draft.context.program.writers
    needed, made = (
        _stretches(draft.planner.known.calls, writers),
        _stretches(task.solution, writers),
    )
    if len(needed) != len(made) or not all(a <= b for a, b in zip(needed, made, strict=True)):
        return "its solution does not make the look-ups before the writes that need them"
    return None


def _stretches(calls: Iterable[Call], writers: set[str]) -> list[set[str]]:
    """The calls made up to and with each write, and then all of them."""
    found, made = [], set()
    for call in calls:
        made.add(_key(call) if call["name"] != REPORT_TOOL else "")
        if call["name"] in writers:
            found.append(set(made))
    return [*found, made]
