"""Judges, who may have a task dropped and never touch a reward."""

import json
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pydantic import BaseModel

from envgen.errors import EnvgenError
from envgen.grading.case import describe
from envgen.grading.task import Task
from envgen.llm.client import Client
from envgen.llm.errors import ModelError, ModelUnavailable
from envgen.llm.reply import Message
from envgen.llm.structured import read_json, schema_of
from envgen.pack.pack import Pack
from envgen.rollout.loop import answer
from envgen.rollout.record import COMPLETE, Rollout, digest
from envgen.rollout.runner import HOPELESS
from envgen.rollout.store import Judgement, Store
from envgen.templates import Templates

_PROMPTS = Templates(__file__)
AGREEING, AGREEMENT = 3, 0.75  # the fewest rollouts, and the least share, that make a suspect
_TRIES = 2
_TURNS = 40


class Opinion(BaseModel):
    reason: str
    sound: bool


class Suspicion(NamedTuple):
    agreeing: int
    reasons: list[str]


def suspicion(rollouts: Sequence[Rollout]) -> Suspicion | None:
    """The wrong outcome on which rollouts agree. Giving up or being cut off is no outcome."""
    scored = [r for r in rollouts if r.reward is not None]
    wrong = [
        r
        for r in scored
        if not r.reward and r.stop in COMPLETE and any(s.get("ok") for s in r.steps)
    ]
    outcomes = [digest([r.changes, sorted(r.reasons)]) for r in wrong]
    for outcome, count in Counter(outcomes).most_common(1):
        if count >= max(AGREEING, AGREEMENT * len(scored)):
            return Suspicion(count, wrong[outcomes.index(outcome)].reasons)
    return None


@dataclass(frozen=True)
class Judges:
    """Opinions are stored as they come. A judge who fails or makes no sense abstains."""

    pack: Pack
    client: Client
    store: Store
    failures: list[str] = field(default_factory=list)  # the server's, since it last answered

    async def clarity(self, task: Task, votes: int) -> Judgement | None:
        """An opinion of the majority, or None if there is none. Voting ends once there is."""
        cast: list[Judgement] = []
        for vote in range(votes):
            opinion = await self._opinion(task, "clarity", str(vote), self._vote)
            if opinion is not None:
                cast.append(opinion)
                if sum(other.sound == opinion.sound for other in cast) > votes / 2:
                    return opinion
        return None

    async def examine(self, task: Task, suspect: Suspicion) -> Judgement | None:
        async def inquiry(task: Task, key: str) -> Opinion | None:
            return await self._inquire(task, suspect)

        return await self._opinion(task, "suspect", digest(sorted(suspect.reasons)), inquiry)

    async def _opinion(
        self,
        task: Task,
        question: str,
        key: str,
        ask: Callable[[Task, str], Awaitable[Opinion | None]],
    ) -> Judgement | None:
        identity = task.id, question, self.client.settings.endpoint("judge").model, key
        for stored in self.store.judgements(task.id):
            if stored[:4] == identity:
                return stored
        try:
            opinion = await ask(task, key)
        except ModelUnavailable:
            raise
        except ModelError as error:
            self.failures.append(str(error))
            if len(self.failures) >= HOPELESS:
                raise EnvgenError(f"{HOPELESS} judges failed in a row. {error}") from None
            return None
        self.failures.clear()
        if opinion is None:
            return None
        reason = opinion.reason[:1000].encode(errors="replace").decode()
        self.store.add_judgement(judgement := Judgement(*identity, opinion.sound, reason))
        return judgement

    async def _vote(self, task: Task, key: str) -> Opinion | None:
        episode = self.pack.start(task)
        tools = "\n".join(json.dumps(t["function"], ensure_ascii=False) for t in episode.tools)
        system = episode.messages[0]["content"]
        messages = _PROMPTS.chat("clarity", system=system, tools=tools, prompt=task.prompt)
        for attempt in range(_TRIES):
            reply = await self.client.chat(
                "judge", messages, schema=schema_of(Opinion), seed=int(key) * _TRIES + attempt
            )
            with suppress(ValueError):
                return read_json(reply.text, Opinion)
        return None

    async def _inquire(self, task: Task, suspect: Suspicion) -> Opinion | None:
        episode, expected = self.pack.start(task), task.expected
        tools = [tool for tool in episode.tools if episode.read_only(tool["function"]["name"])]
        outcome = [describe(change) for change in expected["changes"]] or ["no change"]
        outcome += [f"answer {k}: {json.dumps(v)}" for k, v in expected["answers"].items()]
        outcome += [f"decline under {' or '.join(group)}" for group in expected["declined"]]
        outcome += [f"call {expected['ends']}"] if expected["ends"] else []
        messages: list[Message] = _PROMPTS.chat(
            "suspect",
            system=episode.messages[0]["content"],
            prompt=task.prompt,
            expected="\n".join(outcome),
            differences="\n".join(suspect.reasons),
        )
        tries = 0
        for _ in range(_TURNS):
            reply = await self.client.chat("judge", messages, tools=tools)
            messages.append(reply.message)
            for call in reply.calls:
                barred = None if episode.read_only(call.name) else "You may only read."
                messages.append(answer(episode.fork(), replace(call, error=call.error or barred)))
            if not reply.calls:
                try:
                    return read_json(reply.text, Opinion)
                except ValueError as error:
                    if (tries := tries + 1) == _TRIES:
                        break
                    messages.append({"role": "user", "content": f"{error}\nReply with the JSON."})
        return None
