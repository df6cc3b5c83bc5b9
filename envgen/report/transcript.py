"""A stored chat, with what its replayed trace and the criteria say of each step."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from envgen.episode.tools.noise import Noise
from envgen.grading.case import Fault
from envgen.grading.changes import diff
from envgen.grading.task import Task
from envgen.grading.trace import Called, Did, Event, Heard, Said, Trace
from envgen.llm.reply import Message
from envgen.report import outcome
from envgen.report.texts import Texts
from envgen.rollout.loop import result_text
from envgen.rollout.record import Rollout, digest
from envgen.templates import phrases

Entry = dict[str, Any]


def solution(task: Task, trace: Trace | None, texts: Texts) -> Iterator[Entry]:
    """The solution's calls. Given the trace that they leave, they have their results."""
    for call, called in zip_longest(task.solution, trace.entries[1:] if trace else ()):
        entry = {"tool": call["name"], "arguments": texts.add(call["arguments"])}
        if type(called) is Called and not texts.full:
            entry["result"] = texts.add(result_text(called.result))
            entry |= _effects(called)
        yield entry


class Transcript:
    """The chat has more than the trace: reasoning, unreadable calls, text that went with calls."""

    def __init__(self, rollout: Rollout, trace: Trace, texts: Texts) -> None:
        self.entries: list[Entry] = []
        self._trace, self._texts = trace, texts
        self._numbers: dict[int, int] = {}  # an entry's, by its position in the trace
        self._steps = list(zip((at for at, _ in trace.actions()), rollout.steps, strict=True))[::-1]
        self._lines = [
            at for at, e in enumerate(trace.entries) if type(e) is Said and e.by == "user"
        ][::-1]
        waiting: list[Message] = []
        for message in rollout.messages:
            if message["role"] == "tool" and waiting:
                self._call(waiting.pop(0)["function"], message["content"])
            else:
                waiting = list(message.get("tool_calls") or [])
                self._message(message, bool(waiting))
        self._annotate()

    def step_of(self, fault: Fault) -> int | None:
        """The entry that caused a fault. An omission is put where its request was left behind."""
        if fault.at is not None:
            return self._numbers.get(fault.at)
        reply = None
        for at, entry in enumerate(self._trace.entries) if fault.request is not None else ():
            if type(entry) is Said and entry.by == "agent":
                reply = self._numbers.get(at)
            elif type(entry) is Said and entry.request > (fault.request or 0):
                return reply
        return None

    def _add(self, entry: Entry, at: int | None = None) -> None:
        if at is not None:
            self._numbers[at] = len(self.entries)
        self.entries.append(entry)

    def _message(self, message: Message, with_calls: bool) -> None:
        role, content = message["role"], message.get("content") or ""
        if thought := message.get("reasoning_content") or message.get("reasoning"):
            self._add({"role": "reasoning", "text": self._texts.add(thought)})
        if with_calls and not content:
            return
        entry = {"role": role, "text": self._texts.add(content, whole=role == "system")}
        if role == "user" and self._lines:
            self._add(entry, self._lines.pop())
        elif role != "assistant":
            self._add(entry)
        elif not with_calls and self._steps and "text" in self._steps[-1][1]:
            self._add(entry, self._steps.pop()[0])
        else:
            self._add(entry | {"unsaid": True})

    def _call(self, function: Message, result: str) -> None:
        add = self._texts.add
        name = function["name"]
        entry = {"tool": name, "arguments": add(function["arguments"]), "result": add(result)}
        made = bool(self._steps) and self._steps[-1][1].get("result") == digest(result)
        self._add(entry, self._steps.pop()[0] if made else None)

    def _annotate(self) -> None:
        writes: set[str] = set()
        reply = None
        for at, happened in enumerate(self._trace.entries):
            if type(happened) is Said and happened.by == "agent":
                reply = self._numbers.get(at)
            elif type(happened) in (Heard, Did, Event) and reply is not None:
                self._numbers[at] = reply  # these go with the words that led to them
            if at not in self._numbers:
                continue
            entry = self.entries[self._numbers[at]]
            if type(happened) is Called:
                entry |= _effects(happened)
                if (served := happened.served) and served.tool != happened.name:
                    arguments = self._texts.add(served.arguments)
                    entry |= {"tool": served.tool, "arguments": arguments, "via": happened.name}
                if served and served.written:
                    mark = digest([served.tool, served.arguments])
                    entry |= {"repeat": True} if mark in writes else {}
                    writes.add(mark)
            elif type(happened) is Heard:
                claim = phrases(__file__)["heard"].get(happened.claim, happened.claim)
                heard = [happened.request, claim.format(value=outcome.spelled(happened.value))]
                entry.setdefault("heard", []).append(heard)
            elif type(happened) is Did:
                did = [happened.served.tool, self._texts.add(happened.served.arguments)]
                waited = happened.served.tool in self._trace.state.world.program.waits
                entry.setdefault("did", []).append([*did, True] if waited else did)
            elif type(happened) is Event and happened.changes:
                entry["event"] = outcome.changed(happened.changes, self._trace.opening)


def _effects(call: Called) -> Entry:
    found: Entry = {}
    for note in call.notes:
        if type(note) is Noise and note.kind:
            found["noise"] = note.kind
    if (served := call.served) and served.written:
        found["changes"] = outcome.changed(diff(served.before, served.after), served.before)
    return found
