"""The handbook's articles that decide a task, and those that an agent was shown."""

from typing import Any

from envgen.episode.handbook.handbook import Handbook
from envgen.episode.tools.handbook import Seen
from envgen.grading.task import Task
from envgen.grading.trace import Trace


def in_force(handbook: Handbook) -> dict[str, Any]:
    """The agent's desk, and each rule's articles, the one that states it first."""
    shown = [handbook.shown(article) for chain in handbook.in_force.values() for article in chain]
    return {"office": handbook.desk.office, "brand": handbook.desk.brand, "articles": shown}


def deciding(handbook: Handbook, task: Task) -> list[str]:
    """The rules that forbid a request, then those of the task's tools, then the general ones."""
    forbidding, others = [], []
    for request, share in zip(task.requests, task.expected["requests"], strict=True):
        forbidding += [rule for group in share["declined"] for rule in group]
        calls = [task.solution[at] for at in share["writes"]]
        calls += share["grounds"]["calls"] if "grounds" in share else []
        used = {call["name"] for call in calls}
        for tool, rules in handbook.concerning(request).items():
            others += rules if tool in used or share.get("objects") else []
    return list(dict.fromkeys([*forbidding, *others, *handbook.general()]))


def found(handbook: Handbook, trace: Trace) -> list[str]:
    """The ids of the articles in force that a search or a reading showed."""
    seen = {id for note in trace.notes(Seen) for id in note.ids}
    return [a.id for chain in handbook.in_force.values() for a in chain if a.id in seen]
