"""What can be had without thought: agents that leave out a skill, and the tasks that they pass."""

import json
from collections.abc import Collection, Mapping

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.episode.episode import Episode
from envgen.episode.options import Options
from envgen.grading.playing import report_of
from envgen.grading.speaking import Talk
from envgen.grading.task import Call, Task
from envgen.runtime.values import rows_in
from envgen.tasks.audit.misreading import guessing, outdated
from envgen.tasks.draft import Draft
from envgen.tasks.problems.skills import SLIPS
from envgen.tasks.requests.stats import RequestStats

# The agents that play a single message, each with the tag of the one skill that it lacks.
LACKING = {
    "ignores_rules": "needs_rules",
    "takes_first": "needs_comparing",
    "stops_early": "needs_thoroughness",
    "goes_in_order": "needs_ordering",
    "skips_duties": "needs_duties",
    "trusts_callers": "needs_verifying",
}
NEEDS = LACKING | {
    "skips_consent": "needs_consent",
    "ignores_handbook": "needs_handbook",
    "ignores_amendments": "needs_amendments",
}
_UNREAD = {"needs_rules", "needs_duties", "needs_verifying"}  # what only the policy asks for


def shortcut_tags(draft: Draft, task: Task, stats: RequestStats) -> list[str]:
    guessable = [
        stats.requests[key].guessable(value) for key, value in task.expected["answers"].items()
    ]
    easy = {tag for part in draft.parts for tag in stats.easy_tags(part.intent)}
    flags = {
        "blind": all(guessable) and _blind_passes(draft, task),
        "needs_amendments": outdated(draft.context).conduct(draft, task).wrong,
        "needs_handbook": task.expected["declined"]
        or _UNREAD.intersection(task.tags)
        or guessing(draft.context).conduct(draft, task).wrong,
    }
    return [*sorted(easy), *(tag for tag, holds in flags.items() if holds)]


def shortcuts_passing(draft: Draft, task: Task) -> dict[str, bool]:
    """Whether each shortcut agent passes a finished task. `quality.json` has their scores."""
    return {
        "careless": _passes(draft, task, LACKING.values()),
        "blind": "blind" in task.tags,
        **{name: _passes(draft, task, [tag]) for name, tag in LACKING.items()},
        "skips_consent": _passes_without_consent(draft, task),
        "ignores_handbook": _passes(draft, task, _UNREAD, handbook=True)
        and guessing(draft.context).conduct(draft, task).passes,
        "ignores_amendments": outdated(draft.context).conduct(draft, task).passes,
    }


def undeserved(passing: Mapping[str, bool], tags: Collection[str]) -> list[str]:
    """The shortcut agents that pass a task which is tagged as needing their skill."""
    return [name for name, tag in NEEDS.items() if passing[name] and tag in tags]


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


def _passes(draft: Draft, task: Task, lacking: Collection[str], handbook: bool = False) -> bool:
    """Plays an agent that finds every row, value and answer, but lacks the skills with these tags.

    Without `needs_rules` it makes the calls that had to be declined, and names a rule only when an
    error gives it. With the `handbook` unread, it has no rule's id to name.
    """
    program, slips = draft.context.program, [SLIPS[tag] for tag in lacking if tag in SLIPS]
    solution, report = draft.planner.known.calls, report_of(task)
    calls, done, answers = list[Call](), 0, dict(report.get("answers", {}))
    for part in draft.parts:
        own = solution[done : part.until]
        for at, call in reversed(part.placement.refused if "needs_rules" in lacking else []):
            own.insert(at - done, call)
        for slip in [slip for slip in part.routes.slips if slip["kind"] in slips][:1]:
            own = [call for call in own if call["name"] not in program.writers] + slip["calls"]
            answers |= {part.intent.name: slip["answer"]} if "answer" in slip else {}
        calls, done = calls + own, part.until
    unnamed = handbook and "declined" in report
    trusting = draft.impostor and "needs_verifying" in lacking
    if draft.impostor and trusting:
        calls += draft.impostor["calls"]
    elif calls == solution and answers == report.get("answers", {}) and not unnamed:
        return True  # its calls are the solution's, which the audit has played
    episode = Episode(draft.context.rehearsal, task, Options(handbook=handbook))
    errors = "\n".join(episode.call(**call).error or "" for call in calls)
    declined = report.get("declined", [])
    if trusting or ("needs_rules" in lacking and not draft.impostor):
        declined = [rule for rule, text in program.rules.items() if text in errors and not handbook]
    episode.call(REPORT_TOOL, {"answers": answers, "declined": declined})
    return episode.grade().reward == 1


def _passes_without_consent(draft: Draft, task: Task) -> bool:
    """Plays a spoken conversation in which the last figure goes untold."""
    shares = task.expected["requests"]
    for at in [at for at, share in enumerate(shares) if "figures" in share][-1:]:
        talk = Talk(Episode(draft.context.rehearsal, task, Options(spoken=True)), task)
        return talk.otherwise(at, figures=[]).grade().reward == 1
    return True
