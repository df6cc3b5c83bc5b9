"""What can be had without thought: agents that leave out a skill, and the tasks that they pass."""

import json

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.episode.episode import Episode
from envgen.grading.task import Task
from envgen.runtime.values import rows_in
from envgen.tasks.draft import Draft
from envgen.tasks.requests.stats import RequestStats


def shortcut_tags(draft: Draft, task: Task, stats: RequestStats) -> list[str]:
    guessable = [
        stats.requests[key].guessable(value) for key, value in task.expected["answers"].items()
    ]
    declined = [part.intent.name for part in draft.parts if part.handling.declined]
    flags = {
        "guessable": any(guessable),
        "telltale": any(stats.requests[name].telltale for name in declined),
        "blind": all(guessable) and _blind_passes(draft, task),
    }
    return [tag for tag, holds in flags.items() if holds]


def shortcuts_passing(draft: Draft, task: Task) -> dict[str, bool]:
    """Whether each shortcut agent passes a finished task. `quality.json` has their scores."""
    return {"blind": "blind" in task.tags, "careless": _careless_passes(draft, task)}


def _blind_passes(draft: Draft, task: Task) -> bool:
    """Plays an agent that looks nothing up, and guesses every rule and every value right.

    All that it cannot guess is an id, which must be in the messages or a write's result.
    """
    context = draft.context
    context.rehearsal.begin(task.setup)
    episode = Episode(context.rehearsal, task)
    seen = "\n".join(message["content"] for message in episode.messages)
    for part in draft.parts:
        for step in part.handling.steps + part.handling.futile:
            if not step.refused and not episode.read_only(step.tool.name):
                if not all(row.id in seen for row in rows_in(list(step.arguments.values()))):
                    return False
                seen += json.dumps(episode.call(**step.call).value, ensure_ascii=False)
    for call in task.solution:
        if call["name"] == REPORT_TOOL:
            episode.call(**call)
    return episode.grade().reward == 1


def _careless_passes(draft: Draft, task: Task) -> bool:
    """Plays an agent that finds every row, value and answer, but never checks a rule.

    It makes the calls that had to be declined, and names a rule only when an error gives it.
    """
    refused = [entry for part in draft.parts for entry in part.placement.refused]
    if draft.impostor:  # it trusts every caller
        return False
    if not refused:  # its calls are the solution's, which the audit has played
        return True
    rules = draft.context.program.rules
    calls = list(draft.planner.known.calls)
    for at, call in reversed(refused):
        calls.insert(at, call)
    episode = Episode(draft.context.rehearsal, task)
    errors = "\n".join(episode.call(**call).error or "" for call in calls)
    report = next((call["arguments"] for call in task.solution if call["name"] == REPORT_TOOL), {})
    named = [rule for rule, text in rules.items() if text in errors]
    episode.call(REPORT_TOOL, report | {"declined": named})
    return episode.grade().reward == 1
