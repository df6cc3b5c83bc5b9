"""Whole episodes as chats, in the form that chat templates render cleanly.

Arguments are objects, because templates would quote JSON text a second time. Content is never
null, because some print it as "None".
"""

import json
from collections.abc import Iterator
from typing import Any

from envgen.errors import EnvgenError
from envgen.export.formats import Example
from envgen.grading.playing import play
from envgen.grading.task import Task
from envgen.grading.trace import Called
from envgen.pack.pack import Pack
from envgen.rollout.loop import result_text
from envgen.rollout.topology import curated


def from_solutions(pack: Pack) -> Iterator[Example]:
    for task in pack.tasks:
        episode = play(pack.start(task), task.solution)
        messages = episode.messages
        results = [entry.result for entry in episode.trace.entries if type(entry) is Called]
        for number, (call, result) in enumerate(zip(task.solution, results, strict=True)):
            id = f"call{number:05}"  # Mistral's templates take nine letters or digits
            asked = {"id": id, "type": "function", "function": dict(call)}
            messages += [
                {"role": "assistant", "content": "", "tool_calls": [asked]},
                {
                    "role": "tool",
                    "tool_call_id": id,
                    "name": call["name"],
                    "content": result_text(result),
                },
            ]
        if episode.grade().reward != 1:
            raise EnvgenError(
                f"The solution of task {task.id} fails. Run `envgen verify {pack.path}`."
            )
        messages.append({"role": "assistant", "content": _closing(pack, task)})
        yield Example(task, messages, "solution")


def from_rollouts(pack: Pack) -> Iterator[Example]:
    for task, messages, model in curated(pack):
        yield Example(task, list(_for_templates(messages)), "rollout", model)


def _for_templates(messages: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """OpenAI's messages, without the fields that only their provider could read."""
    names: dict[str, str] = {}
    for message in messages:
        plain = {"role": message["role"], "content": message["content"] or ""}
        if thoughts := message.get("reasoning_content") or message.get("reasoning"):
            plain["reasoning_content"] = thoughts
        for call in message.get("tool_calls", []):
            name = names[call["id"]] = call["function"]["name"]
            function = {"name": name, "arguments": json.loads(call["function"]["arguments"])}
            asked = {"id": call["id"], "type": "function", "function": function}
            plain.setdefault("tool_calls", []).append(asked)
        if id := message.get("tool_call_id"):
            plain |= {"tool_call_id": id, "name": names[id]}
        yield plain


def _closing(pack: Pack, task: Task) -> str:
    """A solution has no words for the user, so these come from its outcome."""
    expected, rules = task.expected, pack._environment.program.rules
    lines = []
    if expected["changes"]:
        lines.append("I have done what the policy allows." if expected["declined"] else "Done.")
    for key, value in expected["answers"].items():
        lines.append(f"{key.replace('_', ' ').capitalize()}: {_spoken(value)}.")
    for broken in expected["declined"]:
        lines.append(f"I had to decline a request because of this rule: {rules[broken[0]]}")
    for number, share in enumerate(expected["requests"], 1):
        if share.get("idle"):
            which = f"request {number}" if len(task.requests) > 1 else "your request"
            lines.append(f"I checked the records for {which}, and have left things as they are.")
    if expected["ends"]:
        lines.append("That ends our conversation.")
    return "\n".join(lines)


def _spoken(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{key.replace('_', ' ')} {_spoken(item)}" for key, item in value.items()]
    if isinstance(value, list):
        return ", ".join(map(_spoken, value)) or "none"
    return "none" if value is None else str(value)
