"""Chats and calls as the page shows them."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from envgen.episode.episode import Episode
from envgen.grading.playing import play
from envgen.grading.task import Task
from envgen.grading.trace import Called
from envgen.llm.reply import Message
from envgen.rollout.loop import result_text

MAX_TEXT = 8_000
MAX_TEXTS = 20_000_000
Entry = dict[str, Any]


class Texts:
    """Each text once, since tasks and rollouts share system messages and most results."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._size = 0

    @property
    def full(self) -> bool:
        return self._size >= MAX_TEXTS

    def add(self, text: str, whole: bool = False) -> int:
        if len(text) > MAX_TEXT and not whole:
            half = MAX_TEXT // 2
            text = f"{text[:half]}\n[{len(text) - MAX_TEXT:,} characters left out]\n{text[-half:]}"
        if text not in self.numbers:
            self.numbers[text] = len(self.numbers)
            self._size += len(text)
        self._size += 30  # about what the entry that refers to it takes
        return self.numbers[text]


def solution(task: Task, episode: Episode, texts: Texts, played: bool) -> Iterator[Entry]:
    """The solution's calls. If `played`, they are made on `episode` and have their results."""
    made = play(episode, task.solution if played else []).trace.entries[1:]
    for call, called in zip_longest(task.solution, made):
        entry = {"tool": call["name"], "arguments": texts.add(_text(call["arguments"]))}
        if type(called) is Called and not texts.full:
            entry["result"] = texts.add(result_text(called.result))
        yield entry


def transcript(messages: list[Message], task: Task, writers: set[str], texts: Texts) -> list[Entry]:
    """A call's result is part of its entry. A write that the solution lacks is marked."""
    entries: list[Entry] = []
    waiting: list[Entry] = []
    for message in messages:
        role, content = message["role"], _text(message.get("content") or "")
        if role == "tool" and waiting:
            waiting.pop(0)["result"] = texts.add(content)
            continue
        if thought := message.get("reasoning_content") or message.get("reasoning"):
            entries.append({"role": "reasoning", "text": texts.add(_text(thought))})
        calls = message.get("tool_calls") or []
        if content or not calls:
            entries.append({"role": role, "text": texts.add(content, whole=role == "system")})
        waiting = []
        for call in calls:
            name, arguments = call["function"]["name"], _text(call["function"]["arguments"])
            entry = {"tool": name, "arguments": texts.add(arguments)}
            if (
                name in writers
                and {"name": name, "arguments": _read(arguments)} not in task.solution
            ):
                entry["departs"] = True
            waiting.append(entry)
        entries += waiting
    return entries


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _read(arguments: str) -> Any:
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return None
