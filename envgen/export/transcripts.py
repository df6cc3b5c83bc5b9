"""Whole episodes as chats, in the form that chat templates render cleanly.

Arguments are objects, because templates would quote JSON text a second time. Content is never
null, because some print it as "None".
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

from envgen.episode.episode import Episode
from envgen.episode.options import Options
from envgen.episode.user.news import due
from envgen.errors import EnvgenError
from envgen.export.adapters.stepping import Message, result_text
from envgen.export.formats import Example
from envgen.export.narration import WORDS, BriefNarrator, Narrator
from envgen.grading.playing import Forkable
from envgen.grading.speaking import Make, Talk
from envgen.grading.task import Task
from envgen.grading.trace import Called, Result, Said
from envgen.pack.pack import Pack
from envgen.rollout.topology import curated
from envgen.tasks.audit.reference_agent import follow


def from_solution(pack: Pack, task: Task, options: Options) -> Example:
    """The reference agent's episode. Should the user misread its fuller words, it uses fewer."""
    for talk in (_Narrated, Talk) if pack._environment.program.language.english else (Talk,):
        episode = pack.start(task, **asdict(options))
        if options.spoken:
            follow(episode, episode.task or task, talk)
        else:
            played = task if options.dialogue else replace(task, turns=[])
            follow(_Worded(episode, task), played, local=episode)
        if episode.grade().reward == 1:
            return Example(task, options, _chat(episode), episode.tools, "solution")
    raise EnvgenError(
        f"The solution of task {task.id} fails under {json.dumps(asdict(options))}. "
        f"Run `envgen verify {pack.path}`."
    )


class _Narrated(Talk):
    def __init__(self, episode: Episode, task: Task, make: Make) -> None:
        self.narrator = Narrator(episode, task)
        super().__init__(episode, task, make)

    def pick(self, kind: str, episode: Forkable) -> str:
        if kind == "detail":
            return self.narrator.ask(episode.trace.last_heard()[1].request)
        if kind in ("identity", "proof", "consent", "stands", "goodbye"):
            return str(self.narrator.random.choice(WORDS[kind]))
        return super().pick(kind, episode)

    def must_wait(self, episode: Forkable) -> str:
        return self.narrator.must_wait(episode.trace.last_heard()[1].request)

    def account(self, request: int, episode: Forkable | None) -> str:
        if episode:
            return self.narrator.account(request)
        brief = super().account(request, None)
        return self.narrator.say("confirmed") if brief == self.words["firmly"]["done"] else brief


class _Worded:
    """An episode whose user does not listen, so each reply can be replaced by one that fits."""

    def __init__(self, episode: Episode, task: Task) -> None:
        english = episode.trace.state.world.program.language.english
        self.episode, self.task = episode, task
        self.narrator = (Narrator if english else BriefNarrator)(episode, task)
        self.tools, self.over = episode.tools, False

    def call(self, name: str, arguments: Any = None) -> Result:
        return self.episode.call(name, arguments)

    def reply(self, text: str) -> str | None:
        said = None if self.over else self.episode.reply(self.words())
        self.over = said is None
        return said

    def words(self) -> str:
        narrator, trace, count = self.narrator, self.episode.trace, len(self.task.requests)
        if not (self.episode.options.dialogue and self.task.turns) and not self.said():
            numbers = [f"{n}. " if count > 1 else "" for n in range(1, count + 1)]
            return "\n".join(number + narrator.account(at) for at, number in enumerate(numbers))
        at, heard = trace.last_heard()
        if heard.memory.kind in ("goodbye", "push_back"):
            return narrator.say("goodbye" if heard.memory.kind == "goodbye" else "stands")
        if not heard.owing and due(self.task, trace, heard.request):
            return narrator.must_wait(heard.request)
        if not heard.owing:
            return narrator.account(heard.request)
        if self.task.turns[heard.request]["move"] == "withhold":
            return narrator.ask(heard.request)
        calls = [entry for entry in trace.entries[at:] if type(entry) is Called]
        return narrator.say("done", did=narrator.did(calls))

    def said(self) -> bool:
        return any(type(e) is Said and e.by == "agent" for e in self.episode.trace.entries)


def _chat(episode: Episode) -> list[Message]:
    messages, number = episode.messages[:1], 0
    for entry in episode.trace.entries:
        if type(entry) is Said:
            role = "user" if entry.by == "user" else "assistant"
            messages.append({"role": role, "content": entry.text})
        elif type(entry) is Called:
            id, number = f"call{number:05}", number + 1  # Mistral takes nine letters or digits
            function = {"name": entry.name, "arguments": entry.arguments}
            asked = {"id": id, "type": "function", "function": function}
            result = result_text(entry.result)
            messages += [
                {"role": "assistant", "content": "", "tool_calls": [asked]},
                {"role": "tool", "tool_call_id": id, "name": entry.name, "content": result},
            ]
    return messages


def from_rollouts(pack: Pack, wanted: Callable[[Options], bool]) -> Iterator[Example]:
    for task, messages, model, options in curated(pack, wanted):
        tools = pack.start(task, **asdict(options)).tools
        yield Example(task, options, list(_for_templates(messages)), tools, "rollout", model)


def _for_templates(messages: list[Message]) -> Iterator[Message]:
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
