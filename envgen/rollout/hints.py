"""Graded hints, made from a task's solution. None gives the answer to a question."""

import json
from dataclasses import replace

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.grading.task import Task
from envgen.languages.language import Language

LEVELS = (1, 2, 3)


def hint(task: Task, level: int, language: Language) -> str:
    """Level 1 names the tools, 2 adds what becomes of each request, and 3 the calls themselves."""
    calls = [call for call in task.solution if call["name"] != REPORT_TOOL]
    tools = ", ".join(sorted({call["name"] for call in task.solution}))
    says = language["hints"]
    lines = [says["tools"].format(tools=tools)]
    for number, share in enumerate(task.expected["requests"] if level >= 2 else (), 1):
        acts = [says["decline"].format(rule=group[0]) for group in share["declined"]]
        acts += [says["call"].format(tool=task.solution[at]["name"]) for at in share["writes"]]
        acts += [says["answer"].format(key=share["answer"])] if share["answer"] else []
        told = says["then"].join(acts) or says["nothing"]
        lines.append(says["request"].format(number=number, acts=told))
    if level >= 3 and calls:
        lines.append(says["calls"])
        lines += [f"{c['name']} {json.dumps(c['arguments'], ensure_ascii=False)}" for c in calls]
    return "\n\n" + "\n".join(lines)


def hinted(task: Task, level: int, world: str, language: Language) -> Task:
    """A new task, whose prompt ends with the hint."""
    # Told every call, an agent needs to look nothing up unless there is a question to answer.
    blind = level >= 3 and (not task.expected["answers"] or "guessable" in task.tags)
    return replace(
        task,
        prompt=task.prompt + hint(task, level, language),
        tags=sorted({*task.tags, "hinted", *["blind"] * blind}),
        origin=task.origin | {"hint": {"level": level, "for": task.id}},
    ).identified(world)
